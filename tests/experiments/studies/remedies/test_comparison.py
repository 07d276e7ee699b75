import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from experiments.studies.remedies.comparison import (
    CEILING,
    FILTERED,
    OURS,
    UNTREATED,
    choose,
    recovery,
)


def table(scores, releases=1):
    """`scores` holds, for each method and variant, one value per project."""
    return pd.DataFrame(
        {"method": method, "variant": variant, "family": p, "dataset": f"{p}-{r}", "mcc": value}
        for (method, variant), values in scores.items()
        for p, value in enumerate(values)
        for r in range(releases)
    )


def test_a_filter_that_shines_on_one_project_alone_is_not_chosen_for_it():
    means = table({(FILTERED, "steady"): [0.3, 0.3, 0.3], (FILTERED, "lucky"): [0.9, 0.2, 0.2]})
    assert list(choose(means, "mcc")["variant"]) == ["steady", "lucky", "lucky"]


@given(st.integers(0, 1000), st.integers(2, 5))
def test_a_projects_own_scores_never_move_its_choice(seed, projects):
    random = np.random.default_rng(seed)
    means = table({(FILTERED, variant): random.random(projects) for variant in "abcd"}, releases=2)
    moved = means.assign(mcc=means["mcc"].mask(means["family"] == 0, 9 * random.random(len(means))))
    before, after = (choose(rows, "mcc").query("family == 0")["variant"] for rows in (means, moved))
    assert list(before) == list(after)


def test_a_lone_project_gets_the_fixed_variant_and_not_its_best():
    means = table({(UNTREATED, "RF"): [0.9], (UNTREATED, "BagNB"): [0.1]})
    assert list(choose(means, "mcc")["variant"]) == ["BagNB"]


def gap(ours, ceiling=0.5, releases=1):
    scores = {UNTREATED: 0.3, CEILING: ceiling, OURS: ours}
    spread = {(method, ""): np.broadcast_to(v, len(ours)) for method, v in scores.items()}
    return recovery(table(spread, releases), "mcc", seed=0)


def test_the_share_is_measured_from_no_treatment_to_clean_labels():
    shares = gap([0.35] * 5)["mcc_share"]
    assert shares.to_dict() == pytest.approx({UNTREATED: 0, OURS: 0.25, CEILING: 1})


def test_more_releases_of_the_same_projects_do_not_narrow_the_interval():
    ours = [0.3, 0.3, 0.3, 0.5, 0.5, 0.5]
    # The share is a binomial count of six draws: 0 and 6 each have a chance of 1.6%.
    for releases in (1, 3):
        found = gap(ours, releases=releases).loc[OURS, ["mcc_share_low", "mcc_share_high"]]
        assert list(found) == pytest.approx([1 / 6, 5 / 6])


def test_no_share_without_a_gap_and_no_interval_without_enough_evidence():
    assert gap([0.4] * 5, ceiling=0.2)["mcc_share"].isna().all()
    assert gap([0.4] * 4)["mcc_share_low"].isna().all()
    doubtful = gap([0.4] * 5, ceiling=[0.1, 0.1, 0.5, 0.5, 0.5]).loc[OURS]
    assert doubtful["mcc_share"] == pytest.approx(2.5)
    assert doubtful[["mcc_share_low", "mcc_share_high"]].isna().all()
