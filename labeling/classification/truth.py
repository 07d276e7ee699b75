"""The oracle: each issue's true type, and where it differs from the reported one."""

from pathlib import Path

import pandas as pd
from sqlite_utils import Database

from labeling.classification.sheets import Verdict, read_verdicts
from miner.common.downloads import pinned
from miner.common.errors import DefectlabError, InputError
from miner.common.locations import DEFAULT_DB, Projects, StrPath
from miner.common.progress import counted, log
from miner.project import Project
from miner.store.connection import connect, writing
from miner.store.oracle import enter_verdicts
from miner.store.projects import one_project, projects
from miner.store.rows import frame

# Classified by Herzig, Just and Zeller (ICSE 2013). The file's name and SHA-256, by project.
HERZIG = {
    "HTTPCLIENT": (
        "httpclient",
        "92d43ce4b01b566abd15947b23c9bdb5ea21369665f73181de2e2ec563c5bc74",
    ),
    "JCR": ("jackrabbit", "6de65f090a54e18ad5b7f921dbe35fec952eb894d137a9e914ae5312c7151887"),
    "LUCENE": ("lucene", "7350c4e554e1eee657a9afc24a46deee9d9771a192c9057384552ff01eb4e06f"),
}
_REPOSITORY = "hideakihata/BugReportClassificationDataset"
_COMMIT = "b0d7da4e3625e0620c6d93011fe2fce162f6b71e"


def import_oracle(
    source: StrPath,
    db: StrPath = DEFAULT_DB,
    project: Projects = None,
    *,
    column: str | None = None,
    replace: bool = False,
) -> pd.DataFrame:
    """Import true issue types, and add them to those imported before.

    Args:
        source: A table of keys and types, or "herzig" for those that Herzig et al. published.
        db: The database.
        project: A project's key, or several. By default, all.
        column: The column of true types, if its name does not show it.
        replace: Drop the types that earlier files gave.

    Returns:
        A row for each `project` and `reported` type: its `issues`, how many are `classified`, how
        many of those are `mislabelled`, and their `rate`.

    Example:
        >>> labeling.import_oracle("types.csv", "defects.db")
    """
    with connect(db) as database:
        settings = projects(database, project)
        if source == "herzig":
            name, verdicts = "herzig", _herzig(database, settings)
        else:
            name = Path(source).name
            verdicts = read_verdicts(database, Path(source), settings, column=column)
        named = {verdict.project for verdict in verdicts}
        with writing(database):
            _warn_of_changes(database, verdicts)
            if replace:
                database.conn.executemany(
                    "delete from oracle where project = ? and source != 'review'",
                    [[key] for key in named],
                )
            database.conn.executemany(
                "insert or replace into oracle (project, issue_key, true_type, is_bug, source) "
                "values (?, ?, ?, ?, ?)",
                [(v.project, v.key, v.true_type, v.is_bug, name) for v in verdicts],
            )
            for key in named if replace else ():
                enter_verdicts(database, key)  # the dropped types may have outranked a review's
        return _status(database, [found for found in settings if found.key in named])


def import_published(db: StrPath, project: Projects) -> list[str]:
    """Import Herzig et al.'s oracle where a project of theirs has none. Returns what failed."""
    failures = []
    for key, count in oracle_status(db, project).groupby("project")["classified"].sum().items():
        if not count and key in HERZIG:
            try:
                import_oracle("herzig", db, str(key))
            except DefectlabError as error:
                failures.append(f"Herzig et al.'s oracle of {key} could not be imported: {error}")
    return failures


def oracle_status(db: StrPath = DEFAULT_DB, project: Projects = None) -> pd.DataFrame:
    """Count the issues whose true type is known, and the mislabelled among them.

    Args:
        db: The database.
        project: A project's key, or several. By default, all.

    Returns:
        A row for each `project` and `reported` type: its `issues`, how many are `classified`, how
        many of those are `mislabelled`, and their `rate`.

    Example:
        >>> labeling.oracle_status("defects.db")
    """
    with connect(db) as database:
        return _status(database, projects(database, project))


def issue_types(db: StrPath = DEFAULT_DB, project: Projects = None) -> pd.DataFrame:
    """List a project's issues with their reported and true types.

    Args:
        db: The database.
        project: The project's key, if the database holds several.

    Returns:
        Each issue's `key`, `summary`, `url`, `reporter`, `created`, `resolved`, `resolution`,
        whether it was `fixed`, its `type`, and whether that makes it a `reported_bug`. `true_type`,
        `true_bug` and `mislabelled` are empty unless it is classified.

    Example:
        >>> labeling.issue_types("defects.db", "SHOP")
    """
    with connect(db) as database:
        return typed_issues(database, one_project(database, project))


def typed_issues(db: Database, project: Project) -> pd.DataFrame:
    issues = frame(
        db,
        "select key, summary, url, reporter, created, resolved, resolution, type, true_type, "
        "is_bug as true_bug from issues left join oracle "
        "on oracle.project = issues.project and issue_key = key "
        "where issues.project = ? order by created, key",
        project.key,
    )
    issues["fixed"] = issues["resolution"].fillna("").map(project.is_fixed).astype(bool)
    issues["reported_bug"] = issues["type"].map(project.is_bug_type).astype(bool)
    issues["true_bug"] = issues["true_bug"].astype("Float64").astype("boolean")
    issues["mislabelled"] = issues["true_bug"] != issues["reported_bug"]
    return issues


def _herzig(db: Database, projects: list[Project]) -> list[Verdict]:
    covered = [project for project in projects if project.key in HERZIG]
    if not covered:
        raise InputError(
            f"Herzig et al. classified the issues of {', '.join(HERZIG)} only. Import your own "
            "table with `labeling oracle FILE`, or make one with `labeling review`."
        )
    verdicts = []
    for project in covered:
        name, sha256 = HERZIG[project.key]
        path = f"CorrectiveDataset/{name}_classification_vs_type.csv"
        verdicts += read_verdicts(db, pinned(_REPOSITORY, _COMMIT, path, sha256), [project])
    return verdicts


def _warn_of_changes(db: Database, verdicts: list[Verdict]) -> None:
    held = {
        (p, key): bug for p, key, bug in db.execute("select project, issue_key, is_bug from oracle")
    }
    if changed := [v.key for v in verdicts if held.get((v.project, v.key), v.is_bug) != v.is_bug]:
        log.warning(
            "Verdicts that conflict with the oracle so far, and replace it: %s", counted(changed)
        )


def _status(db: Database, projects: list[Project]) -> pd.DataFrame:
    rows = []
    for project in projects:
        issues = typed_issues(db, project)
        for reported, bug in (("bug", True), ("non-bug", False)):
            wrong = issues.loc[issues["reported_bug"] == bug, "mislabelled"]
            classified, mislabelled = int(wrong.count()), int(wrong.sum())
            rate = mislabelled / classified if classified else float("nan")
            rows.append((project.key, reported, len(wrong), classified, mislabelled, rate))
    return pd.DataFrame(
        rows, columns=["project", "reported", "issues", "classified", "mislabelled", "rate"]
    )
