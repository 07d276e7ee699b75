"""Instance Hardness Threshold."""

from typing import Any

import numpy as np
from imblearn import under_sampling

from experiments.filters.base import Filter, Rows
from experiments.models.forests import held_out_support


class IHT(Filter):
    """Keep the majority rows that a forest finds easiest, down to the minority's count, plus ties.

    Instance Hardness Threshold (Smith et al., 2014). A `backend` makes it faster, as in `RFF`.
    """

    def __init__(self, *, backend: str | None = None, random_state: Any = None) -> None:
        self.backend = backend
        self.random_state = random_state

    def _resample(self, rows: Rows) -> Rows:
        if rows.fewest < 2:
            return self._skip(rows, "a class has only one row")
        seed, folds = self.random_state, min(5, rows.fewest)
        if not self.backend:
            return rows.kept_by(
                under_sampling.InstanceHardnessThreshold(cv=folds, random_state=seed)
            )
        support = held_out_support(self.backend, seed, rows.X, rows.y, 100, folds)
        common = rows.y != rows.minority
        return rows.take(
            ~common | (support >= np.quantile(support[common], 1 - rows.fewest / common.sum()))
        )
