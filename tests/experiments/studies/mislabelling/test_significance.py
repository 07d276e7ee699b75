import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import ttest_1samp

from experiments.studies.mislabelling.significance import bootstrap_t_test, permutation_test


@given(st.integers(0, 10_000), st.sampled_from([19, 99, 199, 219, 999]), st.floats(0.9, 1))
def test_stopping_early_never_changes_the_verdict(seed, most, observed):
    null = np.random.default_rng(seed).random(most)
    full = ((null >= observed).sum() + 1) / (most + 1)
    assert (permutation_test(observed, null.item, most).p <= 0.05) == (full <= 0.05)


@pytest.mark.parametrize("values", [1000, 5], ids=["distinct", "tied"])
def test_p_holds_its_level_at_every_level(values):
    draws = np.random.default_rng(0).integers(values, size=(4000, 200))
    p = np.array([permutation_test(row[-1], row.item, 199).p for row in draws])
    for level in (0.01, 0.05, 0.2, 0.5):
        assert (p <= level).mean() <= level + 3 * math.sqrt(level * (1 - level) / len(p))


def test_a_hopeless_test_stops_and_a_clear_one_never_gives_zero():
    assert permutation_test(0, lambda _: 1, 199)[:2] == (1, 11)
    assert permutation_test(1, lambda _: 0, 199)[:2] == (0.005, 199)


@pytest.mark.parametrize("shift", [0, 0.1, 0.2, -1])
def test_the_bootstrap_t_test_is_students_on_normal_data(shift):
    values = np.random.default_rng(1).normal(shift, size=200)
    expected = ttest_1samp(values, 0).pvalue
    assert bootstrap_t_test([*values, math.nan], 0) == pytest.approx(expected, abs=0.03)
