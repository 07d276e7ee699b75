"""The Neighbourhood Cleaning Rule."""

from typing import ClassVar

import numpy as np

from experiments.filters.base import Filter, Rows
from experiments.filters.neighbours import nearest


class NCL(Filter):
    """Delete majority rows that are outvoted, or that lie beside a minority row (Laurikkala, 2001).

    This is the rule that imbalanced-learn had in 2020, when the filter paper used it. Since 0.12
    its `NeighbourhoodCleaningRule` deletes fewer rows.
    """

    _limits: ClassVar = {"n_neighbors": (1, np.inf)}

    def __init__(self, *, n_neighbors: int = 3) -> None:
        self.n_neighbors = n_neighbors

    def _resample(self, rows: Rows) -> Rows:
        rare = rows.y == rows.minority
        neighbours = nearest(rows.X, self.n_neighbors)
        suspect = rare[neighbours].mean(axis=1) > 0.5
        if 2 * rows.fewest < len(rows):
            suspect[neighbours[rare]] = True
        return rows.take(rare | ~suspect)
