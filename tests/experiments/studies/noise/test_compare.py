import math

import numpy as np
import pandas as pd
import pytest
from scipy.stats import t

from experiments.studies.noise.compare import ALL, compare, mishaps, pairs


def table(values, releases=1):
    """`values` is indexed by dataset, model and fold. A project has so many releases."""
    return pd.DataFrame(
        {"project": f"p{d // releases}", "dataset": f"d{d}", "classifier": f"c{c}"}
        | {"treatment": "x", "balancer": "none", "repeat": 1, "fold": fold + 1}
        | {"mcc": value, "aprc": value, "note": ""}
        for (d, c, fold), value in np.ndenumerate(values)
    )


def gained(shape, releases, by="treatment"):
    base = np.random.default_rng(0).random(shape)
    gain = np.random.default_rng(1).uniform(0.05, 0.15, shape)
    return compare(table(base + gain, releases), table(base, releases), by)


def test_many_models_on_many_releases_of_nine_projects_are_nine_observations():
    row = gained((36, 8, 2), releases=4).overall
    assert row["delta"] == pytest.approx(0.1, abs=0.01) and row["pairs"] == 288
    assert row["p"] == 2 / 2**9 and row["clear"] and row["low"] < 0.1 < row["high"]


def test_few_projects_get_no_p_and_no_word_for_the_effect_however_many_releases():
    found = gained((20, 2, 5), releases=4, by="classifier")
    assert found.table[["p", "pooled_p", "size"]].isna().all(axis=None)
    assert set(found.summary["classifier"]) == {"c0", "c1"} and found.overall["classifier"] == ALL
    assert len(found.releases) == 20 * 3 * 2 and found.clear(1) and not found.clear(-1)


def test_a_releases_interval_is_the_corrected_resampled_t():
    deltas = np.array([0.1, 0.3, 0.2, 0.0, 0.4])
    row = compare(table([[deltas]]), table(np.zeros((1, 1, 5))), "treatment").releases.iloc[0]
    reach = t.ppf(0.975, 4) * math.sqrt((1 / 5 + 1 / 4) * 0.025)
    assert (row["low"], row["high"]) == pytest.approx((0.2 - reach, 0.2 + reach))


def test_copies_of_a_release_do_not_shrink_the_error():
    deltas = np.array([[[0.1, 0.3, 0.2, 0.0, 0.4]]] * 20)
    row = compare(table(deltas, 20), table(0 * deltas, 20), "treatment").overall
    assert row["high"] - row["delta"] > 1.96 * math.sqrt((1 / 5 + 1 / 4) * 0.025)


def test_repeats_of_a_single_fold_give_no_interval():
    repeats = pd.concat(table([[[0.2 + n / 1000]]]).assign(repeat=n) for n in range(5))
    row = compare(repeats, repeats.assign(mcc=0.0), "treatment").overall
    assert math.isnan(row["low"]) and not row["clear"]


def test_a_fold_that_cannot_be_scored_is_left_out_of_both_sides_and_counted():
    first = table([[[0.5, math.nan]]])
    assert list(pairs(first, table([[[0.25, 0.9]]]))["delta"]) == [0.25, 0.25]
    assert "d0: 1 of its test folds held one class" in mishaps(first)[0]
