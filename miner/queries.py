"""Stored facts as DataFrames."""

import pandas as pd

from miner.defaults import DEFAULT_DB, StrPath
from miner.store import connect, frame, one_project, projects

_RELEASES = """
    with names as (
        select name from versions where project = ?1
        union select version from version_order where project = ?1
    )
    select * from (
        select ?1 as project, names.name as version, o.release, r.tag, r.date,
            v.release_date as tracker_date, substr(t.tagged, 1, 10) as tag_date, r.strays,
            case when r.studied then 'studied' when r.name is null then 'no tag' else 'matched' end
                as state,
            o.position
        from names
        left join versions v on v.project = ?1 and v.name = names.name
        left join version_order o on o.project = ?1 and o.version = names.name
        left join releases r on r.project = ?1 and r.name = o.release
        left join tags t on t.project = ?1 and t.name = r.tag
        union all
        select project, null, null, name, null, null, substr(tagged, 1, 10), null,
            'no version', null
        from tags
        where project = ?1 and name not in (select tag from releases where project = ?1)
    ) order by version is null, position is null, position, version, tag
"""


def releases(db: StrPath = DEFAULT_DB, project: str | None = None) -> pd.DataFrame:
    """Every tracker version with the tag that it matched, then the tags that matched none."""
    with connect(db) as store:
        found = pd.concat(frame(store, _RELEASES, p.key) for p in projects(store, project))
    return found.drop(columns="position").astype({"strays": "Int64"}).reset_index(drop=True)


def issue_metrics(db: StrPath = DEFAULT_DB, project: str | None = None) -> pd.DataFrame:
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


def issue_files(db: StrPath = DEFAULT_DB, project: str | None = None) -> pd.DataFrame:
    """The paths that each issue's commits change."""
    with connect(db) as store:
        return frame(
            store,
            """select distinct issue_key as key, path
            from issue_commits join changes using (project, commit_hash)
            where project = ? order by 1, 2""",
            one_project(store, project).key,
        )
