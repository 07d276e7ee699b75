import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from experiments.engine.study import Results
from experiments.settings import Settings
from experiments.studies.remedies.comparison import (
    CEILING,
    FILTERED,
    LABEL,
    OURS,
    SIZE,
    UNTREATED,
    choose,
)
from experiments.studies.remedies.findings import report


def table(method, scores):
    """`scores` holds, for each variant, one value per project."""
    return pd.DataFrame(
        {"method": method, "variant": variant, "family": p, "dataset": f"{p}-1", "mcc": value}
        for variant, values in scores.items()
        for p, value in enumerate(values)
    )


def test_a_filter_that_shines_on_one_project_alone_is_not_chosen_for_it():
    scores = table(FILTERED, {"steady": [0.3, 0.3, 0.3], "lucky": [0.9, 0.2, 0.2]})
    assert list(choose(scores, ["mcc"])["variant"]) == ["steady", "lucky", "lucky"]


@given(st.integers(0, 1000), st.integers(2, 5))
def test_a_projects_own_scores_never_move_its_variant_or_cut(seed, projects):
    random = np.random.default_rng(seed)
    scores = table(FILTERED, {variant: random.random(projects) for variant in "abcd"})
    scores["top"] = random.random(len(scores))
    moved = scores.copy()
    moved.loc[moved["family"] == 0, ["mcc", "top"]] = 9 * random.random((4, 2))
    before, after = (choose(rows, ["mcc", "top"]).iloc[0] for rows in (scores, moved))
    assert list(before[["variant", "column"]]) == list(after[["variant", "column"]])


def test_a_lone_project_gets_the_fixed_variant_and_not_its_best():
    scores = table(UNTREATED, {"RF": [0.9], "BagNB": [0.1]})
    assert list(choose(scores, ["mcc"])["variant"]) == ["BagNB"]


def findings(projects, spread, own_cut=None, **levels):
    """Of simulated scores: each method's level, with noise in every fold."""
    random, names = np.random.default_rng(0), {"ours": OURS, "size": SIZE, "label": LABEL}
    levels = {UNTREATED: 0.3, CEILING: levels.pop("ceiling")} | {
        names[k]: levels[k] for k in levels
    }
    parts = {
        method: pd.DataFrame(
            {"project": p, "dataset": f"{p}-1", "repeat": 1, "fold": fold, "variant": ""}
            | {"mcc": (own_cut or {}).get(method, value), "average_precision": value}
            | ({} if method == LABEL else {"mcc_top_15": value})
            for p in "abcdefghi"[:projects]
            for fold in range(1, 6)
            for value in [level + random.normal(0, spread)]
        )
        for method, level in levels.items()
    }
    facts = {"families": {p: p for p in "abcdefghi"}, "alone": []}
    return report(Results(parts, facts, Settings(), False))


def test_the_answer_names_the_winner_under_the_shared_cut_and_no_label_can_win():
    found = findings(9, 0.001, {OURS: 0.48}, ceiling=0.5, ours=0.35, size=0.4, label=0.6)
    summary = found.summary.set_index("method")
    shares = summary["mcc_share"][[UNTREATED, OURS, SIZE, CEILING]]
    assert list(shares) == pytest.approx([0, 0.25, 0.5, 1], abs=0.01)
    assert summary.loc[OURS, "mcc_own_cut"] == pytest.approx(0.48)
    assert "The best remedy is “size alone”" in found.answer and "50% of the gap" in found.answer


@pytest.mark.parametrize("projects", [1, 9])
def test_no_share_is_given_of_a_gap_that_is_not_clear(projects):
    found = findings(projects, 0.1, ceiling=0.305, ours=0.3, size=0.3)
    assert found.summary["mcc_share"].isna().all() and "%" not in found.answer
    assert "not clear" in found.answer
