"""How well raters agree, and what their sample says about all the issues."""

import math
from bisect import bisect_left
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

_TAIL = 0.025


class Estimate(NamedTuple):
    rate: float
    low: float
    high: float


def estimate_rate(votes: ArrayLike, population: int) -> Estimate:
    """The share of a population that is mislabelled, with its exact 95% interval.

    `votes` holds, for each issue of a simple random sample, the share of its raters who found it
    mislabelled. A disputed issue counts as right for the lower limit and wrong for the upper:
    leaving the hard cases out would bias the rate.
    """
    from scipy.stats import hypergeom

    shares = np.asarray(votes, float)
    if not shares.size:
        return Estimate(math.nan, 0.0, 1.0)

    # SciPy's hypergeometric tails are slow on long arrays, and both are monotonic in the total.
    def first(holds: Callable[[int], bool]) -> int:
        return bisect_left(range(population + 1), True, key=holds)

    surely, perhaps = int((shares == 1).sum()), int((shares > 0).sum())
    low = first(lambda total: hypergeom.sf(surely - 1, population, total, shares.size) > _TAIL)
    high = first(lambda total: hypergeom.cdf(perhaps, population, total, shares.size) <= _TAIL) - 1
    return Estimate(float(shares.mean()), low / population, high / population)


def combine(strata: Sequence[Estimate], sizes: Sequence[int]) -> Estimate:
    """The rate over all strata. Its limits add their distances in quadrature (MOVER)."""
    rates, lows, highs = np.array(strata).T
    weights = np.array(sizes) / sum(sizes)
    rate = float(weights @ rates)
    return Estimate(
        rate,
        rate - math.hypot(*weights * (rates - lows)),
        rate + math.hypot(*weights * (highs - rates)),
    )
