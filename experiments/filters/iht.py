"""Instance Hardness Threshold."""

from typing import Any

from imblearn import under_sampling

from experiments.filters.base import Filter, Rows
from experiments.models.forests import forest


class IHT(Filter):
    """Keep the majority rows that a forest finds easiest, down to the minority's count, plus ties.

    Instance Hardness Threshold (Smith et al., 2014).
    """

    def __init__(self, *, backend: str = "sklearn", random_state: Any = None) -> None:
        self.backend = backend
        self.random_state = random_state

    def _resample(self, rows: Rows) -> Rows:
        if rows.fewest < 2:
            return self._skip(rows, "a class has only one row")
        sampler = under_sampling.InstanceHardnessThreshold(
            estimator=None if self.backend == "sklearn" else forest(self.backend, 0),
            cv=min(5, rows.fewest),
            random_state=self.random_state,
        )
        return rows.kept_by(sampler)
