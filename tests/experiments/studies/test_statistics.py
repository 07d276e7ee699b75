import math

import numpy as np
import pandas as pd
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from sklearn import metrics

from experiments.models.measures import score
from experiments.studies import statistics
from experiments.studies.noise.compare import compare, mishaps, pairs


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


def table(treatment, values):
    """`values` is indexed by dataset, model and fold."""
    return pd.DataFrame(
        {"treatment": treatment, "dataset": f"d{d}", "balancer": "none", "classifier": f"c{c}"}
        | {"repeat": 1, "fold": fold, "mcc": value, "aprc": value, "note": ""}
        for (d, c, fold), value in np.ndenumerate(values)
    )


def test_many_models_on_three_datasets_are_three_observations():
    base = np.random.default_rng(0).random((3, 30, 2))
    gain = np.random.default_rng(1).uniform(0.05, 0.15, base.shape)
    row = compare(pairs(table("x", base + gain), table("noisy", base)), "treatment").iloc[0]
    assert row["delta"] == pytest.approx(0.1, abs=0.01) and row["pairs"] == 90
    assert row["p"] == pytest.approx(0.25) and row["pooled_p"] < 1e-10


def test_a_fold_that_cannot_be_scored_is_left_out_of_both_sides_and_counted():
    first = table("x", np.array([[[0.5, math.nan]]]))
    assert list(pairs(first, table("noisy", np.array([[[0.25, 0.9]]])))["delta"]) == [0.25, 0.25]
    assert "d0: 1 of its test folds held one class" in mishaps(first)[0]
