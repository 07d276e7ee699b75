"""Which of the raters' verdicts decide an issue, and so enter the oracle."""

import pandas as pd
from sqlite_utils import Database

from miner.common.progress import counted, log
from miner.store.rows import add_rows, frame

CONSENSUS = "consensus"  # the rater whose verdict settles a disagreement


def stored_verdicts(db: Database, project: str) -> pd.DataFrame:
    return frame(
        db,
        "select issue_key as key, rater, true_type, is_bug from verdicts where project = ? "
        "order by key, rater",
        project,
    )


def _deciding(verdicts: pd.DataFrame) -> pd.DataFrame:
    settles = verdicts["rater"] == CONSENSUS
    return verdicts[settles | ~verdicts["key"].isin(verdicts.loc[settles, "key"])]


def bug_votes(verdicts: pd.DataFrame) -> "pd.Series[float]":
    """By issue, the share of the deciding verdicts that call it a bug."""
    return _deciding(verdicts).groupby("key")["is_bug"].mean().astype(float)


def update_oracle(db: Database, project: str) -> None:
    verdicts = stored_verdicts(db, project)
    votes = bug_votes(verdicts)
    disputed = votes.index[votes.between(0, 1, inclusive="neither")]
    agreed = _deciding(verdicts).drop_duplicates("key").set_index("key").drop(disputed)
    db.execute("delete from oracle where project = ? and source = 'review'", [project])
    imported = dict(db.execute("select issue_key, is_bug from oracle where project = ?", [project]))
    new = agreed.loc[~agreed.index.isin(imported), ["true_type", "is_bug"]].assign(source="review")
    add_rows(db, "oracle", project, "issue_key, true_type, is_bug, source", new.itertuples())
    if len(disputed):
        log.warning(
            "Raters conflict, so these stay out of the oracle: %s. "
            "See `labeling review disagreements`.",
            counted(disputed),
        )
    if overruled := [str(k) for k, bug in agreed["is_bug"].items() if imported.get(k, bug) != bug]:
        log.warning(
            "Verdicts that conflict with an imported oracle, which stands: %s", counted(overruled)
        )
