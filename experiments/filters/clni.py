"""Closest List Noise Identification."""

from typing import ClassVar

import numpy as np

from experiments.filters.base import Filter, Rows
from experiments.filters.neighbours import nearest

_MOST_ROUNDS = 100


class CLNI(Filter):
    """Delete rows whose neighbours disagree with them, in rounds (Kim et al., ICSE 2011).

    A row is flagged when at least `threshold` of its nearest unflagged rows have the other label.
    It stays flagged. Rounds end when `similarity` of the flagged rows were flagged before.
    """

    balances = False
    _limits: ClassVar = {"n_neighbors": (1, np.inf), "threshold": (0, 1), "similarity": (0, 1)}

    def __init__(
        self, *, n_neighbors: int = 5, threshold: float = 0.6, similarity: float = 0.99
    ) -> None:
        self.n_neighbors = n_neighbors
        self.threshold = threshold
        self.similarity = similarity

    def _resample(self, rows: Rows) -> Rows:
        noise = np.zeros(len(rows), dtype=bool)
        neighbours = nearest(rows.X, self.n_neighbors)
        for _ in range(_MOST_ROUNDS):
            disagreement = (rows.y[neighbours] != rows.y[:, None]).mean(axis=1)
            grown = noise | (disagreement >= self.threshold)
            if len(np.unique(rows.y[~grown])) < 2:
                return self._guard(rows.take(~noise), rows.take(~grown))
            settled = not grown.any() or noise.sum() / grown.sum() >= self.similarity
            noise = grown
            if settled:
                break
            # Only rows that lost a neighbour need a new search.
            stale = np.flatnonzero(~noise & noise[neighbours].any(axis=1))
            fresh = nearest(rows.X, self.n_neighbors, stale, np.flatnonzero(~noise))
            neighbours = neighbours[:, : fresh.shape[1]]
            neighbours[stale] = fresh
        return rows.take(~noise)
