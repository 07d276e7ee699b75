"""The settings of a fetch, from its arguments, its file and the project's last fetch."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from sqlite_utils import Database

from miner.common.errors import InputError
from miner.git.clones import is_url
from miner.history.anonymity import is_shared
from miner.project import Project

_SOURCES = ("repo", "jira", "github", "issues")


def settings_for(
    db: Database, key: str, written: Mapping[str, Any] | None, given: Mapping[str, Any]
) -> Project:
    """Arguments override a settings file, which replaces what earlier files set.

    What an option can set stays as it was, unless one of the two names it.
    """
    project = defaults = Project.named(key)
    if is_shared(db, defaults.key):
        raise InputError(
            f"This is a shared copy of {defaults.key}, which a fetch would fill with names again. "
            "Fetch into another file, with --db."
        )
    if stored := db.execute(
        "select settings from projects where key = ?", [defaults.key]
    ).fetchone():
        project = Project.from_json(stored[0])
    if written is not None:
        kept = {name: getattr(project, name) for name in (*_SOURCES, "releases", "metrics")}
        project = defaults.updated(kept).updated(written)
    project = project.updated(given)
    return project.updated(
        {name: getattr(project, name) for name in _SOURCES}
        | {
            "repo": project.repo if is_url(project.repo) else _absolute(project.repo),
            "issues": [_absolute(path) for path in project.issues],
        }
    )


def _absolute(path: str) -> str:
    return str(Path(path).expanduser().resolve())
