"""`miner releases`: how the tracker's versions matched tags."""

import pandas as pd

from miner.common.locations import DEFAULT_DB, Projects, StrPath
from miner.store.connection import connect
from miner.store.projects import projects
from miner.store.rows import frame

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
    ) order by state != 'studied', version is null, position is null, position, version, tag
"""


def releases(db: StrPath = DEFAULT_DB, project: Projects = None) -> pd.DataFrame:
    """Show how versions were matched to tags.

    Args:
        db: The database.
        project: A project's key, or several. By default, all.

    Returns:
        The studied versions, the other versions, then the tags that matched none. Each row has the
        `project`, the tracker's `version`, the `release` that it names and its `tag`; the `date`
        that is used, beside the `tracker_date` and the `tag_date`; the `strays`, which are commits
        added to the tag later; and a `state` that says how it is used.

    Example:
        >>> miner.releases("defects.db")
    """
    with connect(db) as store:
        found = pd.concat(frame(store, _RELEASES, p.key) for p in projects(store, project))
    return found.drop(columns="position").astype({"strays": "Int64"}).reset_index(drop=True)
