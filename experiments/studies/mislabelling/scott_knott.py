"""The classic Scott-Knott test (Biometrics 30, 1974), as R's ScottKnott package runs it."""

from collections.abc import Hashable, Mapping
from typing import TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.stats import chi2

Name = TypeVar("Name", bound=Hashable)


def scott_knott(groups: Mapping[Name, ArrayLike], alpha: float = 0.05) -> dict[Name, int]:
    """Rank groups of observations into clusters of distinct means. Rank 1 has the highest."""
    samples = {name: np.asarray(values, float) for name, values in groups.items()}
    freedom = sum(sample.size - 1 for sample in samples.values())
    if freedom <= 0 or not all(s.size and np.isfinite(s).all() for s in samples.values()):
        raise ValueError("Scott-Knott needs finite values in each group, and several in one.")
    error = sum(sample.var() * sample.size for sample in samples.values()) / freedom
    names = sorted(samples, key=lambda name: -samples[name].mean())
    means = np.array([samples[name].mean() for name in names])
    variances = np.array([error / samples[name].size for name in names])
    sizes = _clusters(means, variances, freedom, alpha)
    return dict(zip(names, np.repeat(np.arange(len(sizes)) + 1, sizes).tolist(), strict=True))


def _clusters(
    means: NDArray[np.float64], variances: NDArray[np.float64], freedom: int, alpha: float
) -> list[int]:
    """The size of each cluster of the descending `means`."""
    count = len(means)
    if means[0] == means[-1]:
        return [count]
    deviations = means - means.mean()
    left = np.arange(1, count)
    between = deviations.cumsum()[:-1] ** 2 * count / (left * (count - left))
    cut = int(np.isclose(between, between.max(), rtol=1e-12, atol=0).argmax()) + 1
    spread = ((deviations**2).sum() + freedom * variances.mean()) / (count + freedom)
    statistic = np.pi * between.max() / (2 * (np.pi - 2) * spread)
    if statistic <= chi2.isf(alpha, count / (np.pi - 2)):
        return [count]
    return [
        size
        for side in (slice(cut), slice(cut, None))
        for size in _clusters(means[side], variances[side], freedom, alpha)
    ]
