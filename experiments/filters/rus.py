"""Random under-sampling."""

from imblearn import under_sampling

from experiments.filters.base import Rows, SeededFilter


class RUS(SeededFilter):
    """Delete majority rows at random until the classes are equal."""

    def _resample(self, rows: Rows) -> Rows:
        return rows.kept_by(under_sampling.RandomUnderSampler(random_state=self.random_state))
