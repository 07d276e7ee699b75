"""Is a model better than chance: our permutation test, and the paper's bootstrap t-test."""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from experiments.studies.statistics import LEVEL

_RESAMPLES = 1999


class Permuted(NamedTuple):
    p: float
    permutations: int  # as many as were needed
    null_mean: float


def permutation_test(observed: float, permuted: Callable[[int], float], most: int) -> Permuted:
    """Besag and Clifford's sequential test (Biometrika 78, 1991), for a statistic that is large.

    It stops once so many permutations have matched `observed` that all `most` could not make it
    significant. The verdict is the full test's, and the p-value stays valid at every level.
    """
    enough = max(10, math.floor(LEVEL * (most + 1)) + 1)
    null: list[float] = []
    matched = 0
    while len(null) < most and matched < enough:
        null.append(permuted(len(null)))
        matched += null[-1] >= observed
    p = matched / len(null) if matched == enough else (matched + 1) / (most + 1)
    return Permuted(p, len(null), float(np.mean(null)))


def bootstrap_t_test(differences: ArrayLike, seed: int) -> float:
    """The two-sided p-value for a mean of zero, from resampled t statistics. NaNs are left out."""
    values = np.asarray(differences, float)
    values = values[~np.isnan(values)]
    if values.size < 2 or not np.ptp(values):
        return math.nan
    resampled = np.random.default_rng(seed).choice(
        values - values.mean(), (_RESAMPLES, values.size)
    )
    # |t*| >= |t|, multiplied out so that a resample without spread needs no special case.
    matched = abs(resampled.mean(axis=1)) * values.std() >= abs(values.mean()) * resampled.std(
        axis=1
    )
    return float((matched.sum() + 1) / (_RESAMPLES + 1))
