"""SMOTE-ENN."""

from experiments.filters.base import Rows, SeededFilter
from experiments.filters.enn import edited
from experiments.filters.smote import SMOTE


class SMOTEENN(SeededFilter):
    """SMOTE, then ENN on both classes (Batista et al., 2004)."""

    def _resample(self, rows: Rows) -> Rows:
        balanced = SMOTE(random_state=self.random_state).apply(rows)
        return self._guard(balanced, edited(balanced, [0, 1]))
