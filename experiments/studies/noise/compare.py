"""Comparing two treatments of the same models on the same folds, as the filter paper does."""

from collections.abc import Iterable, Mapping

import pandas as pd

from experiments.models.measures import METRICS
from experiments.studies import statistics

MODEL = ["dataset", "balancer", "classifier"]
Paper = Mapping[str, Mapping[str, tuple[float, float]]]

HOW_TO_READ = (
    "A pair is one model on one dataset, averaged over folds. Delta is the pairs' 5% trimmed mean "
    "and effect is Hedges' g. p is Wilcoxon's test on one mean per dataset, adjusted by "
    "Benjamini-Hochberg. The paper's pooled p treats all pairs as independent; they are not. "
    "APRC can depend on how the area is measured; --area chooses that."
)


def pairs(first: pd.DataFrame, second: pd.DataFrame, *keys: str) -> pd.DataFrame:
    """Each model's mean score under `first` and `second` on the folds that both scored.

    There is one row per treatment of `first`, model and metric. `keys` split them further.
    """
    fold, kept = ["repeat", "fold"], ["treatment", *MODEL, *keys]
    both = first[[*kept, *fold, *METRICS]].merge(
        second[[*MODEL, *fold, *METRICS]], on=[*MODEL, *fold], suffixes=("", "_"), validate="m:1"
    )
    means = both.drop(columns=fold).dropna().groupby(kept, sort=False).mean()
    sides = {m: pd.DataFrame({"first": means[m], "second": means[f"{m}_"]}) for m in METRICS}
    stacked = pd.concat(sides, names=["metric"]).reset_index()
    return stacked.assign(delta=stacked["first"] - stacked["second"])


def compare(paired: pd.DataFrame, by: str) -> pd.DataFrame:
    """Delta, effect size and significance for each value of `by` and each metric."""
    table = pd.DataFrame(
        {
            by: name,
            "metric": metric,
            "delta": statistics.trimmed_mean(group["delta"]),
            "effect": (g := statistics.hedges_g(group["first"], group["second"])),
            "p": statistics.wilcoxon(group.groupby("dataset")["delta"].mean()),
            "pooled_p": statistics.wilcoxon(group["delta"]),
            "size": statistics.effect_size(g),
            "pairs": len(group),
        }
        for (metric, name), group in paired.groupby(["metric", by], sort=False)
    )
    for column in ("p", "pooled_p"):
        table[column] = table.groupby("metric")[column].transform(statistics.benjamini_hochberg)
    return table


def shown(table: pd.DataFrame, paper: Paper | None = None) -> pd.DataFrame:
    """A comparison as the report prints it, with the paper's values if they are given."""
    printed = table.drop(columns="pairs").rename(columns={"pooled_p": "pooled p"})
    if paper:
        keys = zip(table.iloc[:, 0], table["metric"], strict=True)
        theirs = [paper.get(name, {}).get(metric, (None, None)) for name, metric in keys]
        printed[["paper delta", "paper effect"]] = pd.DataFrame(theirs, dtype=float)
    return printed.assign(metric=printed["metric"].map(METRICS))


def of_mcc(table: pd.DataFrame) -> pd.DataFrame:
    """The MCC rows of a comparison, indexed by what was compared."""
    return table[table["metric"] == "mcc"].set_index(table.columns[0])


def significant(rows: pd.DataFrame, datasets: int, claim: str) -> str:
    """A sentence naming the rows for which `claim` passes the test."""
    if 2 / 2**datasets >= statistics.LEVEL:
        return (
            f"Significance at {statistics.LEVEL} needs eight datasets, and this run has {datasets}."
        )
    names = rows.index[rows["p"] < statistics.LEVEL]
    return f"The {claim} is significant at {statistics.LEVEL} for {listing(names) or 'none'}."


def listing(names: Iterable[str]) -> str:
    *others, last = list(names) or [""]
    return f"{', '.join(others)} and {last}" if others else last


def signed(value: float) -> str:
    return f"{value:+z.3f}".replace("-", "−")


def mishaps(scores: pd.DataFrame) -> list[str]:
    """Count what did not go by the book. scores.csv marks each case."""
    notes = []
    noted = scores[scores["note"] != ""]
    for note, rows in (
        noted.assign(note=noted["note"].str.split("; ")).explode("note").groupby("note")
    ):
        names = rows["dataset"].unique()
        where = listing(names) if len(names) <= 3 else f"{len(names)} datasets"
        notes.append(f"In {len(rows)} of {len(scores)} scores, on {where}, {note}. All are kept.")
    unscored = scores.loc[scores["mcc"].isna(), ["dataset", "repeat", "fold"]].drop_duplicates()
    for dataset, count in unscored["dataset"].value_counts().items():
        notes.append(
            f"{dataset}: {count} of its test folds held one class, and could not be scored."
        )
    return notes
