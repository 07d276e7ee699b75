"""What every tracker's reader gives back."""

from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from sqlite_utils import Database

from miner.project import Project

Json = dict[str, Any]
Comment = tuple[str | None, str | None]  # author, time


class Version(NamedTuple):
    name: str
    released: bool | None = None  # None when the source does not say
    release_date: str | None = None


class Issue(NamedTuple):
    """The first twelve fields are the columns of the `issues` table."""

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


@dataclass(frozen=True)
class Reading:
    """Everything that one source holds."""

    issues: Callable[[], Iterable[Issue]]
    versions: Sequence[Version]
    end: str | None  # when its newest issue was created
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
