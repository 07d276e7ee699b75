"""The settings of a fetch, from its arguments, its file and the project's last fetch."""

import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from sqlite_utils import Database

from miner.common.errors import InputError
from miner.git.clones import is_url
from miner.git.repository import web_address
from miner.history.anonymity import is_shared
from miner.project import APACHE_JIRA, Project, known_projects

_SOURCES = ("repo", "jira", "github", "issues")
_APACHE_REPOSITORY = re.compile(r"(?i)https?://(?:github\.com/apache|[\w.-]+\.apache\.org)/")


def settings_for(
    db: Database,
    key: str,
    written: Mapping[str, Any] | None,
    given: Mapping[str, Any],
    *,
    replaying: bool = False,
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
    project = project.updated(
        {name: getattr(project, name) for name in _SOURCES}
        | {
            "repo": project.repo if is_url(project.repo) else _absolute(project.repo),
            "issues": [_absolute(path) for path in project.issues],
        }
    )
    if project.key not in known_projects():
        named = {*given, *(written or ())}
        if not stored and "repo" not in named:
            _require_apaches_tracker(project)
        if project.jira == APACHE_JIRA and "jira" not in named and not replaying:
            _require_apaches_repository(db, project)
    return project


def _require_apaches_tracker(project: Project) -> None:
    """The default repository is Apache's, which is no guess for another tracker's project."""
    is_elsewhere = project.jira and not re.match(r"https?://[\w.-]+\.apache\.org\b", project.jira)
    if is_elsewhere or (project.github and not re.search(r"(?i)(?:^|/)apache/", project.github)):
        raise InputError(f"Name the repository of {project.key}, with --repo URL or --repo PATH.")


def _require_apaches_repository(db: Database, project: Project) -> None:
    """The default tracker is Apache's, which must not be sent the key of a company's project."""
    was_read = db.execute(
        "select 1 from tracker_sources where project = ? and source = ?",
        [project.key, f"jira {APACHE_JIRA}"],
    ).fetchone()
    if not was_read and not _APACHE_REPOSITORY.match(web_address(project.repo)):
        raise InputError(
            f"Say where the issues of {project.key} are: --jira URL, --github OWNER/NAME, --issues "
            "FILE for an export, or --issues none to mine git alone. If it is an Apache project, "
            f"give --jira {APACHE_JIRA}."
        )


def _absolute(path: str) -> str:
    return str(Path(path).expanduser().resolve())
