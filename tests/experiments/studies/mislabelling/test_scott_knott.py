import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from experiments.studies.mislabelling.scott_knott import scott_knott


def around(*means, spread=1.0):
    return {name: [mean - spread, mean, mean + spread] for name, mean in enumerate(means)}


def test_gives_the_ranks_of_the_r_package():
    assert scott_knott(around(10, 9.5, 7, 6.5, 3)) == {0: 1, 1: 1, 2: 2, 3: 2, 4: 3}


@pytest.mark.parametrize(("statistic", "ranks"), [(13.13, 3), (13.15, 1)])
def test_the_first_split_has_the_statistic_of_the_r_package(statistic, ranks):
    from scipy.stats import chi2

    alpha = chi2.sf(statistic, 5 / (np.pi - 2))  # R gives 13.1406
    assert max(scott_knott(around(10, 9.5, 7, 6.5, 3), alpha).values()) == ranks


def test_groups_without_spread_are_split_only_where_they_differ():
    assert scott_knott(around(0, 2, 0, spread=0)) == {1: 1, 0: 2, 2: 2}


@pytest.mark.parametrize("groups", [{"a": [1], "b": [2]}, {"a": [1, np.nan], "b": [2, 3]}])
def test_ranks_are_refused_without_an_error_estimate(groups):
    with pytest.raises(ValueError, match="finite values"):
        scott_knott(groups)


@given(st.lists(st.integers(-20, 20), min_size=1, max_size=9))
def test_a_higher_mean_never_ranks_lower_and_units_do_not_matter(means):
    groups = around(*means)
    ranks = scott_knott(groups)
    in_order = [ranks[name] for name in np.argsort(means)[::-1]]
    assert in_order == sorted(in_order)
    assert set(in_order) == set(range(1, in_order[-1] + 1))
    assert scott_knott({name: np.array(group) / 1024 for name, group in groups.items()}) == ranks
