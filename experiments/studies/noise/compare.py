"""Comparing two treatments of the same models on the same folds."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from experiments.engine.folds import FOLDS
from experiments.engine.study import Results
from experiments.models.measures import METRICS, with_aprc
from experiments.reporting.tables import counted, listing, number
from experiments.studies import statistics
from experiments.studies.statistics import FEWEST_PROJECTS, LEVEL, margin, trimmed_mean

MODEL = ["dataset", "balancer", "classifier"]
ALL = "all together"
WITHOUT = " without sweeping commits"  # ends the name of a part, and of its treatments
LEFT_OUT = "mcc_left_out"
_FOLD = ["repeat", "fold"]


@dataclass(frozen=True)
class Comparison:
    """`delta` is the first treatment's score less the second's. Where `by` has several values,
    `releases` and `table` also have rows for ALL."""

    by: str
    pairs: pd.DataFrame  # a row for each model, dataset and metric
    releases: pd.DataFrame  # for each value of `by`, dataset and metric
    table: pd.DataFrame  # for each value of `by` and metric

    @property
    def summary(self) -> pd.DataFrame:
        return self.table[self.table[self.by] != ALL].reset_index(drop=True)

    @property
    def mcc(self) -> pd.DataFrame:
        """The summary's MCC rows, the largest delta first."""
        rows = self.summary.query("metric == 'mcc'").set_index(self.by)
        return rows.sort_values("delta", ascending=False, kind="stable")

    @property
    def overall(self) -> "pd.Series[Any]":
        """The MCC row of everything together."""
        return self.table.query("metric == 'mcc'").iloc[-1]

    @property
    def tested(self) -> bool:
        return bool(self.overall["projects"] >= FEWEST_PROJECTS)

    @property
    def scope(self) -> str:
        releases, projects = self.pairs["dataset"].nunique(), self.overall["projects"]
        few = "" if self.tested else " (too few to speak for others)"
        return f"{counted(releases, 'release')} of {counted(projects, 'project')}{few}"

    def clear(self, sign: int) -> str:
        """The names whose MCC delta clearly has this sign."""
        mcc = self.mcc[::sign]
        return listing(mcc.index[mcc["clear"] & (sign * mcc["delta"] > 0)])


def scored_parts(results: Results) -> dict[str, pd.DataFrame]:
    """The parts that hold models' scores, with APRC as the settings define it."""
    parts = results.parts.items()
    return {name: with_aprc(part, results.settings.area) for name, part in parts if "mcc" in part}


def all_scores(parts: dict[str, pd.DataFrame]) -> pd.DataFrame:
    """What scores.csv holds."""
    named = (
        part.assign(treatment=part["treatment"] + WITHOUT * name.endswith(WITHOUT))
        for name, part in parts.items()
    )
    return pd.concat(named, ignore_index=True).drop(columns=LEFT_OUT, errors="ignore")


def pairs(first: pd.DataFrame, second: pd.DataFrame, *keys: str) -> pd.DataFrame:
    """Each model's mean score under `first` and `second` on the folds that both scored.

    There is one row per model and metric. `keys`, which are columns of `first`, split them further.
    """
    return _means(_matched(first, second, *keys), *keys)


def compare(first: pd.DataFrame, second: pd.DataFrame, by: str) -> Comparison:
    """Deltas with their intervals, for each value of `first[by]` and for all together."""
    folds = _matched(first, second, by)
    paired = every = _means(folds, by)
    if paired[by].nunique() > 1:
        folds, every = (pd.concat([f, f.assign(**{by: ALL})]) for f in (folds, paired))
    keys = [by, "metric", "project", "dataset"]
    deltas = every.groupby(keys, sort=False)["delta"].agg(trimmed_mean)
    releases = deltas.to_frame().join(_errors(folds, keys)).reset_index()
    reach = margin(releases["error"], releases["freedom"])
    releases = releases.assign(low=releases["delta"] - reach, high=releases["delta"] + reach)
    of_releases = releases.groupby(["metric", by])
    table = pd.DataFrame(
        {by: name, "metric": metric}
        | _estimate(group, of_releases.get_group((metric, name)), every[by].nunique())
        for metric, rows in every.groupby("metric", sort=False)
        for name, group in rows.groupby(by, sort=False)
    )
    for column in ("p", "pooled_p"):
        table[column] = table.groupby("metric")[column].transform(statistics.benjamini_hochberg)
    table["clear"] = ~(table["p"] > LEVEL) & ((table["low"] > 0) | (table["high"] < 0))
    return Comparison(by, paired, releases, table)


def _matched(first: pd.DataFrame, second: pd.DataFrame, *keys: str) -> pd.DataFrame:
    scores = [name for name in (*METRICS, LEFT_OUT) if name in first and name in second]
    kept = list(dict.fromkeys([*keys, "project", *MODEL, *_FOLD, *scores]))
    both = first[kept].merge(
        second[[*MODEL, *_FOLD, *scores]], on=[*MODEL, *_FOLD], suffixes=("", "_"), validate="m:1"
    )
    return both.dropna(subset=["mcc", "mcc_"])


def _means(folds: pd.DataFrame, *keys: str) -> pd.DataFrame:
    models = folds.groupby(list(dict.fromkeys([*keys, "project", *MODEL])), sort=False)
    sides = {
        m: pd.DataFrame({"first": models[m].mean(), "second": models[f"{m}_"].mean()})
        for m in METRICS
    }
    stacked = pd.concat(sides, names=["metric"]).reset_index()
    return stacked.assign(delta=stacked["first"] - stacked["second"])


def _errors(folds: pd.DataFrame, keys: list[str]) -> pd.DataFrame:
    """The standard error of each release's delta, and its degrees of freedom.

    Both forms follow Nadeau and Bengio (Machine Learning 52, 2003): to the variance that the test
    files cause, they add that of the training files, in the ratio of their numbers.
    """
    within = [key for key in keys if key != "metric"]
    if LEFT_OUT in folds:  # one fold, trained on about as many files as it tests
        changes = pd.DataFrame(
            np.array(list(folds[LEFT_OUT]), float) - np.array(list(folds[f"{LEFT_OUT}_"]), float)
        )
        means = changes.groupby([pd.Index(folds[key]) for key in within]).mean()
        error = math.sqrt(2) * means.apply(statistics.jackknife_error, axis=1)
        errors = {"mcc": pd.DataFrame({"error": error, "freedom": means.shape[1] - 1})}
    else:
        errors = {}
        for metric in METRICS:
            deltas = folds.assign(delta=folds[metric] - folds[f"{metric}_"])
            each = deltas.groupby([*within, *_FOLD])["delta"].mean().groupby(within)
            # Repeats of one fold share their test files, and tell nothing of the error.
            count = each.size() * (1 if folds["fold"].max() > 1 else math.nan)
            error = each.std() * (1 / count + 1 / (FOLDS - 1)) ** 0.5
            errors[metric] = pd.DataFrame({"error": error, "freedom": count - 1})
    return pd.concat(errors, names=["metric"]).reorder_levels(keys)


def _estimate(paired: pd.DataFrame, releases: pd.DataFrame, rows: int) -> dict[str, Any]:
    found = statistics.by_project(paired["delta"], paired["project"], trimmed_mean)
    tested = found.projects >= FEWEST_PROJECTS
    if not tested:
        # A project's releases may share all their files, so their errors do not cancel.
        sums = [own.to_numpy().sum() for _, own in releases.groupby("project")["error"]]
        reach = float(margin(math.hypot(*sums) / len(releases), releases["freedom"].sum(), rows))
        found = found._replace(low=found.delta - reach, high=found.delta + reach)
    effect = statistics.hedges_g(paired["first"], paired["second"])
    return {
        "delta": found.delta,
        "effect": effect,
        "p": found.p,
        "pooled_p": statistics.wilcoxon(paired["delta"]) if tested else math.nan,
        "size": statistics.effect_size(effect) if tested else None,
        "pairs": len(paired),
        "low": found.low,
        "high": found.high,
        "projects": found.projects,
    }


def stated(row: "pd.Series[Any]") -> str:
    """A delta with its interval, and its test if there is one."""
    delta, low, high = (number(row[name]) for name in ("delta", "low", "high"))
    test = "" if math.isnan(row["p"]) else f"; p = {number(row['p'])}"
    return delta if math.isnan(row["low"]) else f"{delta} (between {low} and {high}{test})"


def judged(row: "pd.Series[Any]") -> str:
    """A delta with its interval and its verdict."""
    return f"{stated(row)}, which is {'clear' if row['clear'] else 'not clear'}"


def mishaps(scores: pd.DataFrame) -> list[str]:
    """Count what did not go by the book. scores.csv marks each case."""
    notes = []
    noted = scores[scores["note"].fillna("") != ""]
    for note, rows in (
        noted.assign(note=noted["note"].str.split("; ")).explode("note").groupby("note")
    ):
        where = listing(rows["dataset"].unique(), 3)
        notes.append(f"In {len(rows)} of {len(scores)} scores, on {where}, {note}. All are kept.")
    unscored = scores.loc[scores["aprc"].isna(), ["dataset", "repeat", "fold"]].drop_duplicates()
    for dataset, count in unscored["dataset"].value_counts().items():
        notes.append(
            f"{dataset}: {count} of its test folds held one class, and could not be scored."
        )
    return notes
