"""Any imbalanced-learn sampler, with a filter's guards and its account of each row."""

from dataclasses import replace
from typing import Any

import numpy as np

from experiments.datasets import Indices
from experiments.filters.base import SYNTHETIC, Filter, Rows


def balances(sampler: Any) -> bool:
    """Whether it treats the classes differently, and so takes the balancer's place."""
    return bool(getattr(sampler, "balances", hasattr(sampler, "sampling_strategy")))


class Foreign(Filter):
    def __init__(self, *, sampler: Any) -> None:
        self.sampler = sampler

    def _resample(self, rows: Rows) -> Rows:
        values, labels = self.sampler.fit_resample(rows.X.copy(), rows.y.copy())
        X, y = np.asarray(values, dtype=np.float64), np.asarray(labels)
        if X.shape != (len(y), rows.X.shape[1]) or not np.isin(y, (0, 1)).all():
            raise ValueError("fit_resample must return the same columns, and labels of 0 or 1")
        if not np.isfinite(X).all():
            raise ValueError("fit_resample returned NaN or infinity")
        made = Rows.of(X, y)
        kept = np.asarray(getattr(self.sampler, "sample_indices_", ()), dtype=np.int64)
        if len(kept) != len(y) or not np.array_equal(rows.X[kept[kept >= 0]], X[kept >= 0]):
            kept = _matched(made, rows)
        origin = np.where(kept >= 0, rows.origin[kept], SYNTHETIC)
        return replace(made, origin=origin, notes=rows.notes)

    def _skip(self, rows: Rows, reason: str) -> Rows:
        return rows.noting(f"{type(self.sampler).__name__} skipped a step, as {reason}")


def _matched(made: Rows, given: Rows) -> Indices:
    """Where each row was, by its values. Equal rows are matched once each, own label first."""
    waiting: dict[tuple[bytes, int], list[int]] = {}
    for position in reversed(range(len(given))):
        waiting.setdefault((given.X[position].tobytes(), given.y[position]), []).append(position)
    found = np.full(len(made), SYNTHETIC)
    for flipped in (0, 1):
        for row in np.flatnonzero(found == SYNTHETIC):
            if places := waiting.get((made.X[row].tobytes(), made.y[row] ^ flipped)):
                found[row] = places.pop()
    return found
