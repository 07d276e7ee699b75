"""What every tracker's reader gives back."""

from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from sqlite_utils import Database

from miner.project import Project

FORMAT = 2  # rises when a source gives new facts, so that what was read before is read again

Json = dict[str, Any]
Comment = tuple[str | None, str | None]  # author, time


class Version(NamedTuple):
    name: str
    released: bool | None = None  # None when the source does not say
    release_date: str | None = None


class Issue(NamedTuple):
    """The first twelve fields are columns of the `issues` table.

    A live tracker's copy holds these tuples, so a new field goes last and has a default.
    """

    key: str
    tracker: str
    id: str
    summary: str
    type: str
    status: str
    resolution: str | None
    reporter: str | None
    created: str
    updated: str | None
    resolved: str | None
    url: str | None
    affects: Sequence[str] = ()
    fixes: Sequence[str] = ()
    comments: Sequence[Comment] = ()
    aliases: Sequence[str] = ()
    done: bool = False  # the status is of the done category
    parent: str | None = None  # of a sub-task
    subtasks: Sequence[str] = ()  # with those that the source names but does not hold
    duplicates: Sequence[str] = ()
    duplicated_by: Sequence[str] = ()  # as a source tells it: `join` turns these round
    pulls: Sequence[str] = ()  # the pull requests that close it


class Pull(NamedTuple):
    """A pull request, told as an issue, and the keys of the issues that it closes."""

    issue: Issue
    closes: Sequence[str]


class Landing(NamedTuple):
    """Where a merged pull request ended up: its merge, its squash, or its last rebased commit."""

    pull: str  # its key
    commit: str
    commits: int | None = None  # how many it had
    subjects: Sequence[str] = ()  # theirs
    base: str | None = None  # the commit that they follow, if they were pushed as they stood


ISSUE_COLUMNS = ", ".join(Issue._fields[:12])


@dataclass(frozen=True)
class Job:
    """One fetch of one project."""

    db: Database
    project: Project
    record: Path | None = None
    replay: Path | None = None

    @property
    def afresh(self) -> bool:
        """A recording must stand alone, so it never builds on an earlier fetch."""
        return bool(self.record or self.replay)


class Contents(NamedTuple):
    """Everything that one source holds."""

    issues: Sequence[Issue]
    versions: Sequence[Version]
    end: str | None  # when its newest issue was created
    pulls: Sequence[Pull] = ()
    landings: Sequence[Landing] = ()


@dataclass(frozen=True)
class Reading:
    """One source, brought up to date. Its contents are loaded only if they have changed."""

    contents: Callable[[], Contents]
    stamp: str  # changes with the contents, unless a copy's `save` reports the change
    mirror: str | None = None  # the source's name in the database, if a copy is kept there
    skipped: str = ""  # why the source was not asked this time


def aliases_of(issues: Collection[Issue]) -> dict[str, str]:
    """Today's key for each key that an issue once had."""
    keys = {issue.key for issue in issues}
    return {alias: i.key for i in issues for alias in i.aliases if alias not in keys}


def merged_versions(versions: Iterable[Version]) -> list[Version]:
    """One version for each name, with the most that any mention says of it."""
    best: dict[str, Version] = {}
    for version in versions:
        known = best.setdefault(version.name, version)
        if known != version:
            said = [flag for flag in (known.released, version.released) if flag is not None]
            # A date given before the release was only a plan.
            first, second = sorted((known, version), key=lambda v: not v.released)
            date = first.release_date or second.release_date
            best[version.name] = Version(version.name, max(said, default=None), date)
    return [best[name] for name in sorted(best)]


def web_address(text: str | None) -> str | None:
    """The text, if it is safe to use as a link."""
    return text if text and text.startswith(("http://", "https://")) else None
