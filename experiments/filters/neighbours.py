"""Nearest neighbours with an exact rule for ties, which software metrics are full of."""

import numpy as np
from numpy.typing import NDArray
from scipy.spatial.distance import cdist
from sklearn.neighbors import NearestNeighbors

from experiments.datasets import Indices

_SPARE = 4
_CELLS_AT_ONCE = 2**21


def nearest(
    X: NDArray[np.float64], k: int, rows: Indices | None = None, among: Indices | None = None
) -> Indices:
    """For each of `rows`, its k nearest other rows of `among`, nearest first; or all there are.

    Distance is Euclidean, a duplicate is a neighbour, and equal distances go to the lower index.
    Both arguments default to every row; `among` is sorted and includes `rows`.
    """
    rows = np.arange(len(X)) if rows is None else rows
    among = np.arange(len(X)) if among is None else among
    k = min(k, len(among) - 1)
    if not k or not len(rows):
        return np.empty((len(rows), k), dtype=np.int64)
    # The library's search is fast but rounds, so its order is trusted only across clear gaps.
    pool, count = X[among], min(k + 1 + _SPARE, len(among))
    search = NearestNeighbors(n_neighbors=count, algorithm="brute").fit(pool)
    candidates = among[search.kneighbors(X[rows], return_distance=False)]
    distances = np.column_stack([_squares(X[rows] - X[column]) for column in candidates.T])
    horizon = distances.max(axis=1) - 1e-12 * _squares(pool).max()
    distances[candidates == rows[:, None]] = np.inf
    order = np.lexsort((candidates, distances))[:, :k]
    found: Indices = np.take_along_axis(candidates, order, axis=1)
    unsure = np.flatnonzero(np.take_along_axis(distances, order, axis=1)[:, -1] >= horizon)
    step = max(1, _CELLS_AT_ONCE // len(among))
    for start in range(0, len(unsure), step):
        block = unsure[start : start + step]
        exact = cdist(X[rows[block]], pool, "sqeuclidean")
        exact[rows[block, None] == among] = np.inf
        found[block] = among[np.argsort(exact, axis=1, kind="stable")[:, :k]]
    return found


def _squares(vectors: NDArray[np.float64]) -> NDArray[np.float64]:
    return np.asarray(np.einsum("ij,ij->i", vectors, vectors))
