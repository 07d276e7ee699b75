"""Edited Nearest Neighbours."""

from imblearn import under_sampling

from experiments.filters.base import Filter, Rows


class ENN(Filter):
    """Delete majority rows with a minority row among their three neighbours (Wilson, 1972)."""

    def _resample(self, rows: Rows) -> Rows:
        return edited(rows, [1 - rows.minority])


def edited(rows: Rows, labels: list[int]) -> Rows:
    k = min(3, len(rows) - 1)
    editor = under_sampling.EditedNearestNeighbours(sampling_strategy=labels, n_neighbors=k)
    return rows.kept_by(editor)
