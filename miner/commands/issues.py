"""What is stored of each linked issue."""

import pandas as pd

from miner.common.locations import DEFAULT_DB, Projects, StrPath
from miner.store.connection import connect
from miner.store.projects import one_project
from miner.store.rows import frame


def issue_metrics(db: StrPath = DEFAULT_DB, project: Projects = None) -> pd.DataFrame:
    """Give the metrics of each linked issue, oldest first.

    Args:
        db: The database.
        project: The project's key, if the database holds several.

    Returns:
        The issue's `key`, `created`, `resolved`, `reporter`, `type` and `is_bug`, as reported. Then
        the metrics `files`, `components`, `subsystems`, `entropy`, `commits`, `churn` and
        `discussion`, which docs/metrics.md defines.

    Example:
        >>> miner.issue_metrics("defects.db", "SHOP")
    """
    with connect(db) as store:
        settings = one_project(store, project)
        issues = frame(
            store,
            """select key, created, resolved, reporter, type,
                files, components, subsystems, entropy, commits, churn, discussion
            from issue_metrics m join issues i on i.project = m.project and i.key = m.issue_key
            where m.project = ? order by created, length(key), key""",
            settings.key,
        )
    issues.insert(5, "is_bug", issues["type"].map(settings.is_bug_type).astype(bool))
    return issues


def issue_files(db: StrPath = DEFAULT_DB, project: Projects = None) -> pd.DataFrame:
    """List the paths that each issue's commits change.

    Args:
        db: The database.
        project: The project's key, if the database holds several.

    Returns:
        A row for each issue's `key` and each `path`.

    Example:
        >>> miner.issue_files("defects.db", "SHOP")
    """
    with connect(db) as store:
        return frame(
            store,
            """select distinct issue_key as key, path
            from issue_commits join changes using (project, commit_hash)
            where project = ? order by 1, 2""",
            one_project(store, project).key,
        )
