"""What may be said in public of where a project's data came from."""

import re
from pathlib import PureWindowsPath

from miner.git.clones import is_url
from miner.history.anonymity import without_people
from miner.project import Project

KEPT_SETTINGS = (
    *("branch", "github", "releases", "metrics", "bug_types", "fixed_resolutions", "key_patterns"),
    *("bug_labels", "affects_labels", "date_order", "timezone", "tag_prefixes", "tags"),
    *("source_paths", "test_paths", "auxiliary_paths", "excluded_paths"),
)
SCRUBBED_SETTINGS = ("repo", "jira", "issues")
DROPPED_SETTINGS = ("aliases", "bots")  # only a fetch uses them, and they name people

_SCP_FORM = re.compile(r"^[\w.-]+@([\w.-]+):/?")
_ACCOUNT = re.compile(r"(?<=://)[^/]*@")


def public_settings(project: Project) -> Project:
    """Without people, and with only the last part of each local path."""
    return Project(
        key=project.key,
        repo=public_place(project.repo),
        jira=public_place(project.jira),
        issues=tuple(map(public_place, project.issues)),
        **{name: getattr(project, name) for name in KEPT_SETTINGS},
    )


def public_place(place: str) -> str:
    """A URL without its account, or a file's name without its folders."""
    if is_url(place) and not place.lower().startswith("file:"):
        return _ACCOUNT.sub("", _SCP_FORM.sub(r"ssh://\1/", place))
    return without_people(PureWindowsPath(place).name)  # which parts at either kind of slash


def public_source(source: str) -> str:
    """Where a row of the oracle came from. A sheet is often named after its rater."""
    return source if source in ("herzig", "review") else "imported"
