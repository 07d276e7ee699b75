"""Tomek links."""

from imblearn import under_sampling

from experiments.filters.base import Filter, Rows


class Tomek(Filter):
    """Delete the majority row of two rows of unlike label that are each other's nearest."""

    def _resample(self, rows: Rows) -> Rows:
        return rows.kept_by(under_sampling.TomekLinks(sampling_strategy=[1 - rows.minority]))
