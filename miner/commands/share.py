"""`miner share`: a copy of the database that can be published."""

from pathlib import Path
from typing import TYPE_CHECKING

from miner.common.destinations import new_file
from miner.common.locations import DEFAULT_DB, Projects, StrPath
from miner.common.progress import counted, log
from miner.sharing.copying import copy_projects, tables_of
from miner.store.connection import connect, writing
from miner.store.projects import projects
from miner.store.rows import frame

if TYPE_CHECKING:
    import pandas as pd

_SUMMARY = """
    select key as project,
        (select count(*) from commits where project = projects.key) as commits,
        (select count(*) from issues where project = projects.key) as issues,
        (select count(distinct person) from people where project = projects.key) as authors
    from projects order by key
"""
_REMAINS = """\
Wrote %s. Authors, reporters and raters are pseudonyms. Addresses, the trackers' raw records and
local paths are gone. Before you publish it, know what remains:
- Every version of the source code, with any names or secrets in it, and all paths and tags.
- Commit messages and issue titles. A lone first name or login stays, and so may the name of
  someone who never committed.
- Commit hashes, issue keys and times. In a public repository or tracker, they identify people.\
"""


def share(out: StrPath, db: StrPath = DEFAULT_DB, project: Projects = None) -> "pd.DataFrame":
    """Copy the database without names, addresses, the trackers' raw records or local paths.

    Every dataset comes out of the copy byte for byte, with no git and no network. Source code,
    messages and commit hashes remain.

    Args:
        out: The copy, which must not exist yet.
        db: The database to copy. It is not changed.
        project: The key of a project to copy, or several. By default, all.

    Returns:
        A row for each `project`, which counts its `commits`, `issues` and `authors`.

    Example:
        >>> miner.share("shared.db", "defects.db")
    """
    with connect(db) as source, source.atomic():
        keys = [settings.key for settings in projects(source, project)]
        with new_file(Path(out)) as draft, connect(draft, create=True) as target:
            with writing(target):
                copy_projects(source, target, keys)
            summary = frame(target, _SUMMARY)
            others = sorted(set(tables_of(source)) - set(tables_of(target)))
    if others:
        log.warning("Tables that defectlab does not use are left out: %s.", counted(others))
    log.info(_REMAINS, out)
    return summary
