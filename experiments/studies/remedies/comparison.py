"""The methods, and choosing each one's variant and cut without a project's own answers."""

import pandas as pd

from experiments.models.measures import TOP_PERCENTS
from experiments.studies.statistics import trimmed_mean

UNTREATED, FILTERED, CEILING = "no treatment", "best filter", "clean labels"
CLEANLAB, WEIGHTS, BOOSTING = "cleanlab", "class weights", "gradient boosting"
SIZE, HISTORY, LABEL = "size alone", "size and history", "heuristic label"
NOISY_ELSEWHERE, CLEAN_ELSEWHERE = "other projects, noisy", "other projects, clean"
GIT_LABEL, GIT_MODELS = "git label", "models on git labels"
ALONE, OURS = "ours alone", "ours"
# No run makes these, but a results folder of format 2 holds their scores.
STORED_ONLY = _BLEND, _WITH_LABELS = "our blend", "ours with labels"
# These read the test files' own later fixes: they can label a past release, but predict nothing.
HINDSIGHT = (LABEL, GIT_LABEL, _WITH_LABELS)

# In the report's order, each with the variant that it uses when there is no other project to choose
# on. Those of the 32 models and the filters are the filter paper's winners.
FIXED_VARIANTS = {
    UNTREATED: "BagNB",
    FILTERED: "SMOTE-IPF + NB",
    CLEANLAB: "weighted LR",
    WEIGHTS: "LR",
    BOOSTING: "shallow, weighted",
    SIZE: "top 20%",
    HISTORY: "",
    NOISY_ELSEWHERE: "",
    CLEAN_ELSEWHERE: "",
    GIT_MODELS: "BagNB",
    ALONE: "",
    OURS: "",
    _BLEND: "",
    CEILING: "BagDT",
    **dict.fromkeys(HINDSIGHT, ""),
}
# The threshold rule that all methods share: flag a top share of the files. The first is the fixed.
CUTS = {f"mcc_top_{top}": f"top {top}%" for top in sorted(TOP_PERCENTS, key=lambda top: top != 15)}


def choose(scores: pd.DataFrame, columns: list[str]) -> pd.DataFrame:
    """For each family of projects, one method's variant and column that do best on the others.

    `scores` has a row for each variant and fold. Returns the chosen variants' rows, with the
    chosen `column` and its `value`.
    """
    means = scores.groupby(["family", "dataset", "variant"], sort=False)[columns].mean()
    kept: list[pd.DataFrame] = []
    for family, own in scores.groupby("family", sort=False):
        ranking = ranked(means.drop(family, level="family"))
        offered = list(own["variant"].unique())
        ranking = ranking[[variant in offered for variant, _ in ranking.index]]
        if len(ranking):
            variant, column = ranking.index[0]
        else:
            fixed = FIXED_VARIANTS[own["method"].iloc[0]]
            variant, column = fixed if fixed in offered else offered[0], columns[0]
        rows = own[own["variant"] == variant]
        kept.append(rows.assign(column=column, value=rows[column]))
    return pd.concat(kept)


def ranked(means: pd.DataFrame) -> "pd.Series[float]":
    """From datasets' means, each variant's and column's trimmed mean, the best first."""
    long = means.melt(var_name="column", ignore_index=False)
    overall = long.groupby(["variant", "column"], sort=False)["value"].agg(trimmed_mean)
    return overall.dropna().sort_values(ascending=False, kind="stable")
