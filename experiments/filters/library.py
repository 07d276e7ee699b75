"""imbalanced-learn's own samplers, made safe for tiny classes and for classes of equal size.

Left to itself, the library takes label 0 as the minority on a tie, and deletes defective rows.
"""

from dataclasses import replace
from typing import Any

import numpy as np
from imblearn import over_sampling, under_sampling

from experiments.filters.base import SYNTHETIC, Filter, Rows
from experiments.models.forests import forest


def _kept_by(sampler: Any, rows: Rows) -> Rows:
    sampler.fit_resample(rows.X, rows.y)
    return rows.take(sampler.sample_indices_)


def _edited(rows: Rows, labels: list[int]) -> Rows:
    k = min(3, len(rows) - 1)
    editor = under_sampling.EditedNearestNeighbours(sampling_strategy=labels, n_neighbors=k)
    return _kept_by(editor, rows)


class ENN(Filter):
    """Delete majority rows with a minority row among their three neighbours (Wilson, 1972)."""

    def _resample(self, rows: Rows) -> Rows:
        return _edited(rows, [1 - rows.minority])


class Tomek(Filter):
    """Delete the majority row of two rows of unlike label that are each other's nearest."""

    def _resample(self, rows: Rows) -> Rows:
        return _kept_by(under_sampling.TomekLinks(sampling_strategy=[1 - rows.minority]), rows)


class _Seeded(Filter):
    def __init__(self, *, random_state: Any = None) -> None:
        self.random_state = random_state


class RUS(_Seeded):
    """Delete majority rows at random until the classes are equal."""

    def _resample(self, rows: Rows) -> Rows:
        return _kept_by(under_sampling.RandomUnderSampler(random_state=self.random_state), rows)


class SMOTE(_Seeded):
    """Add rows between neighbouring minority rows until the classes are equal (Chawla, 2002)."""

    def _resample(self, rows: Rows) -> Rows:
        if rows.fewest < 2:
            return self._skip(rows, "a class has only one row")
        k = min(5, rows.fewest - 1)
        sampler = over_sampling.SMOTE(k_neighbors=k, random_state=self.random_state)
        X, y = sampler.fit_resample(rows.X, rows.y)
        origin = np.append(rows.origin, np.full(len(y) - len(rows), SYNTHETIC))
        return replace(rows, X=X, y=y, origin=origin)


class SMOTEENN(_Seeded):
    """SMOTE, then ENN on both classes (Batista et al., 2004)."""

    def _resample(self, rows: Rows) -> Rows:
        balanced = SMOTE(random_state=self.random_state).apply(rows)
        return self._guard(balanced, _edited(balanced, [0, 1]))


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
        return _kept_by(sampler, rows)
