"""Averages, effect sizes and tests. A project is one observation: its releases share files."""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray
from scipy import stats

LEVEL = 0.05
FEWEST_PROJECTS = 6  # with five, Wilcoxon's smallest p is 0.0625
_SIZES = ((0.2, "negligible"), (0.5, "small"), (0.8, "medium"), (math.inf, "large"))


class Estimate(NamedTuple):
    delta: float
    low: float  # of the 95% interval; NaN with one project
    high: float
    p: float  # NaN with too few projects for the test to reach significance
    projects: int

    @property
    def sign(self) -> int:
        """1 or -1 where the interval, and the test if there is one, leave out zero. Else 0."""
        return 0 if self.p > LEVEL else int(self.low > 0) - int(self.high < 0)


def by_project(
    differences: ArrayLike,
    projects: ArrayLike,
    average: Callable[[NDArray[np.float64]], float] | None = None,
) -> Estimate:
    """The mean of the projects' means, or `average` of all the differences. NaNs are left out.

    The interval comes from leaving out one project at a time (the jackknife), and p from
    Wilcoxon's test on the projects' means.
    """
    known = pd.Series(np.asarray(differences, float), np.asarray(projects)).dropna()
    means = known.groupby(level=0).mean()
    count = len(means)
    if not count:
        return Estimate(math.nan, math.nan, math.nan, math.nan, 0)
    observed = known if average else means
    values, owners = observed.to_numpy(), pd.factorize(observed.index)[0]
    of: Callable[[NDArray[np.float64]], float] = average or np.mean
    delta, reach = float(of(values)), math.nan
    if count > 1:
        error = jackknife_error([of(values[owners != project]) for project in range(count)])
        reach = float(margin(error, count - 1))
    p = wilcoxon(means) if count >= FEWEST_PROJECTS else math.nan
    return Estimate(delta, delta - reach, delta + reach, p, count)


def share_of_gap(gains: ArrayLike, gaps: ArrayLike, projects: ArrayLike) -> float:
    """The mean gain over the mean gap. NaN unless the gap is clearly above zero."""
    gap = by_project(gaps, projects)
    return by_project(gains, projects).delta / gap.delta if gap.sign > 0 else math.nan


def jackknife_error(left_out: ArrayLike) -> float:
    """The standard error of an estimate, from its values with each part of the data left out."""
    values = np.asarray(left_out, float)
    return math.sqrt((len(values) - 1) * values.var())


def margin(error: ArrayLike, freedom: ArrayLike, together: int = 1) -> NDArray[np.float64]:
    """Half of a 95% t interval, widened so that so many such intervals hold together."""
    critical = stats.t.isf(LEVEL / 2 / together, np.asarray(freedom, float))
    return np.asarray(critical * np.asarray(error, float))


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
    """One family's p-values, adjusted for the false discovery rate. NaN stays NaN."""
    adjusted = np.array(p_values, dtype=float)
    if (tested := ~np.isnan(adjusted)).any():
        adjusted[tested] = stats.false_discovery_control(adjusted[tested])
    return adjusted
