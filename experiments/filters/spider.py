"""SPIDER2: selective preprocessing of imbalanced data."""

from dataclasses import replace
from typing import ClassVar

import numpy as np

from experiments.datasets import Indices
from experiments.filters.base import Filter, Rows
from experiments.filters.neighbours import nearest


class SPIDER2(Filter):
    """Relabel unsafe majority rows, then copy unsafe minority rows (Napierała et al., 2010).

    A row is safe when most of its neighbours share its label. With `relabel=False` unsafe majority
    rows are deleted. `strong` amplification looks at two more neighbours.
    """

    _limits: ClassVar = {"n_neighbors": (1, np.inf)}

    def __init__(self, *, n_neighbors: int = 3, relabel: bool = True, strong: bool = True) -> None:
        self.n_neighbors = n_neighbors
        self.relabel = relabel
        self.strong = strong

    def _resample(self, rows: Rows) -> Rows:
        k, minority = self.n_neighbors, rows.minority
        neighbours = nearest(rows.X, k + 2)
        unsafe = (rows.y != minority) & (_opposition(rows.y, neighbours[:, :k]) >= 0)
        if self.relabel:
            rows = self._guard(rows, replace(rows, y=np.where(unsafe, minority, rows.y)))
        else:
            rows = self._guard(rows, rows.take(~unsafe))
            neighbours = nearest(rows.X, k + 2)
        near, wide = _opposition(rows.y, neighbours[:, :k]), _opposition(rows.y, neighbours)
        counted = np.where(wide >= 0, wide, near) if self.strong else near
        copies = np.where((rows.y == minority) & (near >= 0), counted + 1, 0)
        every = np.arange(len(rows))
        return rows.take(np.concatenate([every, np.repeat(every, copies)]))


def _opposition(y: Indices, neighbours: Indices) -> Indices:
    """Each row's neighbours with the other label, less those with its own. Below 0 is safe."""
    return np.asarray(np.where(y[neighbours] == y[:, None], -1, 1).sum(axis=1))
