"""What is stored of each linked issue."""

import pandas as pd

from miner.common.locations import DEFAULT_DB, Projects, StrPath
from miner.store.connection import connect
from miner.store.projects import one_project
from miner.store.rows import frame


def issue_metrics(db: StrPath = DEFAULT_DB, project: Projects = None) -> pd.DataFrame:
    """The metrics of each linked issue, oldest first. The two tendencies need an oracle."""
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
    """The paths that each issue's commits change."""
    with connect(db) as store:
        return frame(
            store,
            """select distinct issue_key as key, path
            from issue_commits join changes using (project, commit_hash)
            where project = ? order by 1, 2""",
            one_project(store, project).key,
        )
