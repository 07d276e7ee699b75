"""`labeling types`: how likely each reported bug is to be a true one."""

import sqlite3

import pandas as pd
from sqlite_utils import Database

from labeling.classification.model import THRESHOLD, shipped
from labeling.classification.prediction import bug_probabilities
from labeling.facts import Facts
from miner.common.locations import DEFAULT_DB, Projects, StrPath
from miner.common.progress import log
from miner.store.connection import NotUpgraded, connect, writing
from miner.store.projects import projects
from miner.store.rows import replace_rows

_WAIT_MILLISECONDS = 1000


def types(db: StrPath = DEFAULT_DB, project: Projects = None) -> pd.DataFrame:
    """Give each reported bug the probability that it is a true one.

    Args:
        db: The database.
        project: A project's key, or several. By default, all.

    Returns:
        The `project`, the `issue`, its `reported` type, and `p_bug`. That is model-labelled, or 0
        or 1 where the oracle knows.

    Example:
        >>> labeling.types("defects.db").nsmallest(5, "p_bug")
    """
    rows, predicted = [], {}
    with connect(db) as store:
        with store.atomic():
            for settings in projects(store, project):
                facts, key = Facts(store, settings), settings.key
                chances = predicted[key] = bug_probabilities(facts)
                known = chances | facts.oracle
                bugs = [facts.issues[bug] for bug in facts.reported_bugs]
                bugs.sort(key=lambda bug: (bug.created, bug.key))
                rows += [(key, bug.key, bug.type, float(known[bug.key])) for bug in bugs]
                log.info(
                    "%s: of %d reported bugs, the oracle classifies %d. The other %d are "
                    "model-labelled, %d of them as no bugs.",
                    *(key, len(bugs), len(bugs) - len(chances), len(chances)),
                    sum(chance < THRESHOLD for chance in chances.values()),
                )
                if chances and {key, f"commons-{key.lower()}", key.lower()} & {
                    *shipped("types").projects
                }:
                    log.info("The model was trained on issues of %s, so do not score it here.", key)
            seen = _data_version(store)
        _store(store, predicted, seen)
    return pd.DataFrame(rows, columns=["project", "issue", "reported", "p_bug"])


def _store(db: Database, predicted: dict[str, dict[str, float]], seen: int) -> None:
    """The table only serves users' SQL, so an older, read-only or busy database does without."""
    if isinstance(db, NotUpgraded):
        log.info("The table predicted_types is left as it was, as the file has an earlier format.")
        return
    db.execute(f"pragma busy_timeout = {_WAIT_MILLISECONDS}")
    try:
        with writing(db):
            if _data_version(db) != seen:
                raise sqlite3.OperationalError("another command changed the database")
            for project, chances in predicted.items():
                replace_rows(db, "predicted_types", project, "issue_key, p_bug", chances.items())
    except sqlite3.OperationalError as error:
        log.info("The table predicted_types is left as it was: %s.", error)


def _data_version(db: Database) -> int:
    return int(db.execute("pragma data_version").fetchone()[0])
