"""The filter paper's statistics: trimmed means, Hedges' g, Wilcoxon and Benjamini-Hochberg."""

import math

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy import stats

ALPHA = 0.01
_SIZES = ((0.2, "negligible"), (0.5, "small"), (0.8, "medium"), (math.inf, "large"))


def trimmed_mean(values: ArrayLike) -> float:
    """The mean without the lowest and the highest 5%. Missing values are left out."""
    known = np.asarray(values, dtype=float)
    known = known[~np.isnan(known)]
    return float(stats.trim_mean(known, 0.05)) if known.size else math.nan


def hedges_g(first: ArrayLike, second: ArrayLike) -> float:
    """The difference of two equally long samples' means, in pooled standard deviations."""
    one, other = np.asarray(first, dtype=float), np.asarray(second, dtype=float)
    if len(one) < 2:
        return math.nan
    gap = float(one.mean() - other.mean())
    if not np.ptp(one) and not np.ptp(other):
        return math.nan if gap else 0.0
    spread = math.sqrt((one.var(ddof=1) + other.var(ddof=1)) / 2)
    return gap / spread * (1 - 3 / (8 * len(one) - 9))


def effect_size(g: float) -> str:
    return next((word for limit, word in _SIZES if abs(g) < limit), "undefined")


def wilcoxon(differences: ArrayLike) -> float:
    """The two-sided signed-rank p-value. Zeros are dropped; with nothing else it is 1."""
    values = np.asarray(differences, dtype=float)
    values = values[(values != 0) & ~np.isnan(values)]
    return float(stats.wilcoxon(values).pvalue) if values.size else 1.0


def benjamini_hochberg(p_values: ArrayLike) -> NDArray[np.float64]:
    """One family's p-values, adjusted for the false discovery rate."""
    return np.asarray(stats.false_discovery_control(np.asarray(p_values, dtype=float)))
