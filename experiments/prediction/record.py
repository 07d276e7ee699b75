"""How the same procedure did at earlier releases, beside simple rules."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from experiments.models.measures import effort, score
from experiments.prediction.features import Features
from experiments.prediction.forecast import Forecast
from experiments.prediction.model import standardised_logs
from experiments.prediction.points import Point
from experiments.prediction.training import Snapshot, Snapshots
from labeling.datasets.past import Past
from miner.common.times import from_epoch

RECORD_COLUMNS = (
    *("project", "release", "date", "labels", "trained_on", "files", "defective", "expected"),
    *("ranking", "top_10", "average_precision", "recall_20"),
)
RANKINGS = {
    "risk": "This ranking",
    "five_logs": "Size, changes and fixes",
    "fixes": "Earlier fixes alone",
    "size": "Size alone",
}
_LEAST_RELEASES, _HALF_YEARS = 2, 10


def trials(snapshots: Snapshots) -> list[Snapshot]:
    """The earlier releases whose outcome is known, or else recent half-years, with their labels."""

    def decided(points: Sequence[Point]) -> list[Snapshot]:
        return [best for best in map(snapshots.best, points) if best and best.bugs]

    releases = decided(snapshots.releases)
    if len(releases) >= _LEAST_RELEASES:
        return releases
    return max(releases, decided(snapshots.half_years[-_HALF_YEARS:]), key=len)


def record(
    features: Features, outcomes: Sequence[Snapshot], made: dict[Point, Forecast]
) -> pd.DataFrame:
    """A row for each trial and ranking."""
    rows: list[dict[str, Any]] = []
    points = [outcome.point for outcome in outcomes]
    for outcome, before in zip(outcomes, [None, *points], strict=False):
        if forecast := made.get(outcome.point):
            rows += _rows(features.past, forecast, outcome, before)
    return pd.DataFrame(rows, columns=list(RECORD_COLUMNS))


def summary(rows: pd.DataFrame) -> pd.DataFrame:
    """For each ranking: its shares of all the defective files, and its mean average precision."""
    by_ranking, shares = rows.groupby("ranking", sort=False), ["top_10", "recall_20"]
    found = rows[shares].mul(rows["defective"], axis=0).groupby(rows["ranking"], sort=False).sum()
    pooled = found.div(by_ranking["defective"].sum(), axis=0)
    return pooled.assign(average_precision=by_ranking["average_precision"].mean())


def sentence(rows: pd.DataFrame) -> str:
    if rows.empty:
        return "There is no record yet: it needs six months of fixes after an earlier commit."
    top, count = summary(rows)["top_10"], rows["release"].nunique()
    return (
        f"In {count} earlier {'ranking' if count == 1 else 'rankings'}, the top 10% held "
        f"{top['risk']:.0%} of the files later found defective. By size alone they held "
        f"{top['size']:.0%}, by earlier fixes {top['fixes']:.0%}, and by a plain sum of "
        f"size, recent changes and fixes {top['five_logs']:.0%}."
    )


def _rows(
    past: Past, forecast: Forecast, outcome: Snapshot, before: Point | None
) -> Iterator[dict[str, Any]]:
    table, point = forecast.table, forecast.point
    defective, lines = table.index.isin(outcome.defective), table["lines"].clip(lower=1)
    if defective.all() or not defective.any():
        return
    changes = past.changes(point.commit)
    is_new = ~past.behind(before.commit)[changes["commit"]] if before else True
    recent = changes.loc[changes["is_edit"] & ~changes["is_merge"] & is_new, "file"].value_counts()
    counts = table[["lines", "changes_90", "changes_365", "fixes_365"]].assign(
        commits=table["file"].map(recent).fillna(0)
    )
    risk, baseline = forecast.model.risk(table), standardised_logs(counts).sum(axis=1)
    # Each ranking, and its counterpart for a reader who pays by the line.
    rankings = {
        "risk": (risk, risk / lines),
        "five_logs": (baseline, (baseline - baseline.min()) / lines),
        "fixes": (table["fixes_365"], table["fixes_365"] / lines),
        "size": (lines, -lines),
    }
    for name, (ranking, per_line) in rankings.items():
        yield {
            "project": past.facts.project.key,
            "release": point.name,
            "date": from_epoch(round(point.moment * 86400))[:10],
            "labels": outcome.labels,
            "trained_on": forecast.basis,
            "files": len(table),
            "defective": int(defective.sum()),
            "expected": round(float(risk.sum()), 1),
            "ranking": name,
            "top_10": _top_share(defective, ranking),
            "average_precision": score(defective, defective, ranking)["average_precision"],
            "recall_20": effort(defective, per_line, lines)["recall_20"],
        }


def _top_share(defective: np.ndarray, ranking: ArrayLike) -> float:
    """The share of defective files in the first tenth. Files that tie share the places left."""
    ranks = pd.Series(np.asarray(ranking)).rank
    first, last = (ranks(method=method, ascending=False) for method in ("min", "max"))
    inside = ((np.ceil(len(defective) / 10) - first + 1) / (last - first + 1)).clip(0, 1)
    return float(inside[defective].mean())
