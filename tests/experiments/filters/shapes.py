"""Small training sets whose noise is plain to see."""

import numpy as np

from experiments.settings import choose_backend
from tests.experiments.samples import simulated


def quick(kind):
    sampler = kind()
    offered = {"random_state": 0, "backend": choose_backend(None), "n_estimators": 15}
    return sampler.set_params(**{k: v for k, v in offered.items() if k in sampler.get_params()})


def on_a_line(zeros, ones):
    return np.array([*zeros, *ones])[:, None], np.repeat([0, 1], [len(zeros), len(ones)])


def two_clusters():
    """Far apart, with rows 0 and 1 of the first and row 60 of the second mislabelled."""
    X = np.random.default_rng(0).normal(size=(100, 2)) + 20 * (np.arange(100) >= 60)[:, None]
    y = (np.arange(100) >= 60).astype(int)
    y[[0, 1, 60]] ^= 1
    return X, y


def plain_neighbours(X, k, row, among):
    others = (other for other in among if other != row)
    return sorted(others, key=lambda other: (((X[row] - X[other]) ** 2).sum(), other))[:k]


def assert_finds_planted_noise(kind):
    sampler = quick(kind)
    sampler.fit_resample(*two_clusters())
    deleted = set(range(100)) - set(sampler.sample_indices_)
    assert 60 in deleted and deleted & {0, 1} and len(deleted) <= 12
    assert kind.balances or deleted >= {0, 1}


def assert_same(ours, theirs):
    data = simulated()
    X, y = np.log1p(data.metrics), data.noisy.astype(int)
    for mine, expected in zip(ours.fit_resample(X, y), theirs.fit_resample(X, y), strict=True):
        np.testing.assert_array_equal(mine, expected)
