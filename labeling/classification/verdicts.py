"""Raters' verdicts, and the conflicts among them."""

import pandas as pd
from sqlite_utils import Database

from miner.common.progress import counted, log
from miner.store.oracle import DECIDING
from miner.store.rows import frame


def stored_verdicts(db: Database, project: str) -> pd.DataFrame:
    return frame(
        db,
        "select issue_key as key, rater, true_type, is_bug from verdicts where project = ? "
        "order by key, rater",
        project,
    )


def bug_votes(db: Database, project: str) -> "pd.Series[float]":
    """By issue, the share of the deciding verdicts that call it a bug."""
    query = f"select issue_key, avg(is_bug) from ({DECIDING}) group by issue_key order by issue_key"
    votes = dict(db.execute(query, [project]).fetchall())
    return pd.Series(votes, dtype=float).rename_axis("key")


def disputed(votes: "pd.Series[float]") -> "pd.Index[str]":
    return votes.index[votes.between(0, 1, inclusive="neither")]


def warn_of_conflicts(db: Database, project: str) -> None:
    votes = bug_votes(db, project)
    if len(unsettled := disputed(votes)):
        log.warning(
            "Raters conflict, so these stay out of the oracle: %s. "
            "See `labeling review disagreements`.",
            counted(unsettled),
        )
    held = dict(db.execute("select issue_key, is_bug from oracle where project = ?", [project]))
    if overruled := [str(key) for key, vote in votes.drop(unsettled).items() if held[key] != vote]:
        log.warning(
            "Verdicts that conflict with an imported oracle, which stands: %s", counted(overruled)
        )
