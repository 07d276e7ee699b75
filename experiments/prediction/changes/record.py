"""How the ratings did on a project's own past, beside ranking by lines added."""

from collections.abc import Collection, Iterator
from itertools import pairwise
from typing import Any

import numpy as np
import pandas as pd

from labeling.datasets.past import days
from labeling.judging.judge import Judge

RECORD_COLUMNS = (
    *("project", "percentiles", "changes", "brought_bugs", "share", "mean_risk"),
    *("auc", "auc_lines_added"),
)
_BANDS = (0, 50, 80, 95, 100)
_FOLLOW_UP = 730  # days
_LEAST = 10  # changes that brought a bug, and changes that did not


def outcomes(judge: Judge, ratings: pd.DataFrame, inducing: Collection[int]) -> pd.DataFrame:
    """Those of these changes that have had time to show a bug, and whether each `brought_bug`.

    That leaves out the last two years, or the later half of a younger history.
    """
    facts, end = judge.facts, days(judge.facts.coverage.end)
    span = end - min(days(commit.committed) for commit in facts.commits)
    latest = end - min(_FOLLOW_UP, span / 2)

    def is_decided(commit: int) -> bool:
        made = facts.commits[commit].committed
        is_own = judge.is_searched(commit) and facts.original(commit) == commit
        return is_own and days(made) <= latest and not facts.coverage.gap(made)

    commits = list(filter(is_decided, ratings.index))
    return ratings.loc[commits].assign(
        brought_bug=np.array([commit in inducing for commit in commits], bool),
        lines_added=[sum(c.added or 0 for c in facts.changes(commit)) for commit in commits],
    )


def auc(truth: "pd.Series[bool]", order: "pd.Series[float]") -> float:
    """How often a change that brought a bug ranks above one that did not. Ties count half."""
    bad, good = int(truth.sum()), int((~truth).sum())
    return float((order.rank()[truth].sum() - bad * (bad + 1) / 2) / (bad * good))


def record(project: str, changes: pd.DataFrame) -> pd.DataFrame:
    """A row for all of these `outcomes`, and one for each band. None if they are too few."""
    bad = int(changes["brought_bug"].sum())
    rows = list(_rows(changes)) if min(bad, len(changes) - bad) >= _LEAST else []
    return pd.DataFrame(rows, columns=list(RECORD_COLUMNS)).assign(project=project)


def _rows(changes: pd.DataFrame) -> Iterator[dict[str, Any]]:
    truth = changes["brought_bug"]
    yield _counts("all", changes) | {
        "auc": round(auc(truth, changes["risk"]), 3),
        "auc_lines_added": round(auc(truth, changes["lines_added"]), 3),
    }
    for low, high in pairwise(_BANDS):
        band = changes[changes["percentile"].between(low, high, inclusive="right")]
        if len(band):
            yield _counts(f"{low} to {high}", band)


def _counts(name: str, changes: pd.DataFrame) -> dict[str, Any]:
    return {
        "percentiles": name,
        "changes": len(changes),
        "brought_bugs": int(changes["brought_bug"].sum()),
        "share": round(changes["brought_bug"].mean(), 3),
        "mean_risk": round(changes["risk"].mean(), 3),
    }


def sentence(rows: pd.DataFrame) -> str:
    if rows.empty:
        return (
            f"There is no record yet, to compare with lines added: that needs {_LEAST} earlier "
            f"changes that brought a bug, and {_LEAST} that did not."
        )
    whole, *bands = rows.to_dict("records")
    shares = ", ".join(f"{band['share']:.0%} at {band['percentiles']}" for band in bands)
    return (
        f"Of {whole['changes']:,} earlier changes to code, {whole['brought_bugs']:,} are known to "
        f"have brought a bug. By percentile: {shares}. The rating put such a change above another "
        f"{whole['auc']:.0%} of the time (AUC {whole['auc']:.2f}), and lines added alone did so "
        f"{whole['auc_lines_added']:.0%} of the time."
    )
