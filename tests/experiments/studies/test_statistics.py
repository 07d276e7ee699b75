import math

import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from scipy.stats import ttest_1samp
from sklearn import metrics

from experiments.models.measures import score
from experiments.studies import statistics


@given(st.lists(st.tuples(st.booleans(), st.booleans(), st.integers(0, 4)), min_size=2))
def test_scores_equal_scikit_learns_with_tied_ranks(rows):
    truth, predicted, ranking = zip(*rows, strict=True)
    assume(len(set(truth)) == 2)
    precision, recall, _ = metrics.precision_recall_curve(truth, ranking)
    assert score(truth, predicted, ranking) == pytest.approx(
        {
            "mcc": metrics.matthews_corrcoef(truth, predicted),
            "average_precision": metrics.average_precision_score(truth, ranking),
            "trapezoid": metrics.auc(recall, precision),
        }
    )


def test_trapezoids_flatter_a_model_that_knows_nothing():
    scores = score([True] + [False] * 9, [False] * 10, [0] * 10)
    assert scores == pytest.approx({"mcc": 0, "average_precision": 0.1, "trapezoid": 0.55})


def test_the_trimmed_mean_drops_a_twentieth_from_each_end():
    assert statistics.trimmed_mean([-1000, *[1] * 18, 500, math.nan]) == 1
    assert statistics.trimmed_mean([*[1] * 18, 20]) == 2


def test_hedges_g_is_pooled_not_paired():
    assert statistics.hedges_g([2, 4, 6], [1, 3, 5]) == pytest.approx(1 / 2 * (1 - 3 / 15))
    assert statistics.hedges_g([0.1] * 3, [0.1] * 3) == 0
    assert math.isnan(statistics.hedges_g([1, 1], [2, 2]))
    sizes = [statistics.effect_size(g) for g in (0.19, -0.2, 0.5, 0.8, math.nan)]
    assert sizes == ["negligible", "small", "medium", "large", "undefined"]


def test_wilcoxon_drops_zeros_and_benjamini_hochberg_keeps_order():
    assert statistics.wilcoxon([0, 0, 1, 2, 3, 4, 5]) == pytest.approx(2 / 32)
    assert statistics.wilcoxon([0, 0]) == 1
    adjusted = statistics.benjamini_hochberg([0.04, 0.01, 0.03, 0.9])
    assert list(adjusted) == pytest.approx([0.16 / 3, 0.04, 0.16 / 3, 0.9])


def test_a_project_counts_once_however_many_releases_it_has():
    means = [0.3, 0.1, 0.2, 0.05, 0.4, 0.15]
    found = statistics.by_project([*[means[0]] * 50, *means[1:], math.nan], [*"a" * 50, *"bcdefg"])
    assert (found.low, found.high) == pytest.approx(ttest_1samp(means, 0).confidence_interval())
    assert (found.delta, found.p, found.projects, found.sign) == (pytest.approx(0.2), 2 / 64, 6, 1)


def test_there_is_no_test_that_could_not_pass_and_no_interval_from_one_project():
    assert math.isnan(statistics.by_project([1, 2, 3, 4, 5], list("abcde")).p)
    alone = statistics.by_project([1, 2, 3], list("aaa"))
    assert math.isnan(alone.low) and alone.sign == 0
    assert list(statistics.benjamini_hochberg([math.nan, 0.02, 0.5]))[1:] == [0.04, 0.5]


def test_only_a_clear_gap_has_shares():
    projects = list("abc")
    assert statistics.share_of_gap([1, 1, 1], [3.9, 4, 4.1], projects) == pytest.approx(0.25)
    assert math.isnan(statistics.share_of_gap([1, 1, 1], [-0.2, 0.1, 0.4], projects))
    assert math.isnan(statistics.share_of_gap([1, 1, 1], [-3.9, -4, -4.1], projects))
