"""The measures that need a ranking and no threshold."""

from itertools import permutations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics import matthews_corrcoef

from experiments.models.measures import effort, mcc_at_top


def test_a_worked_example():
    # In lines read and defects found: (10, 0), (20, 1), (50, 1), (100, 2), with an area of 110.
    # The best order gives 5 + 75 + 80 = 160, and the worst 25 + 15 = 40.
    found = effort([0, 1, 0, 1], [4, 3, 2, 1], [10, 10, 30, 50])
    assert found == pytest.approx({"recall_20": 0.5, "popt": 70 / 120, "ifa": 1})


def test_a_tie_goes_to_the_smaller_file_and_a_file_half_read_is_not_found():
    assert effort([1, 0], [1, 1], [30, 20])["ifa"] == 1
    assert effort([1, 0], [2, 1], [21, 79])["recall_20"] == 0


@given(st.lists(st.integers(0, 99), min_size=4, max_size=4), st.integers(1, 3))
def test_popt_spans_exactly_zero_to_one_over_all_orders(lines, defective):
    truth = np.arange(4) < defective
    values = [effort(truth, order, lines)["popt"] for order in permutations(range(4))]
    assert (min(values), max(values)) == pytest.approx((0, 1))


def test_the_top_shares_equal_scikit_learns_mcc_and_ties_count_as_chance():
    random = np.random.default_rng(0)
    ranking = random.permutation(200)
    truth = ranking + random.normal(0, 40, 200) > 160
    expected = matthews_corrcoef(truth, ranking >= 170)
    assert mcc_at_top(truth, ranking)["mcc_top_15"] == pytest.approx(expected)
    assert list(mcc_at_top(truth, np.ones(200)).values()) == pytest.approx([0] * 5)
