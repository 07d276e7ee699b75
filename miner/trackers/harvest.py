"""Reading all of a project's issue sources."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, partial
from hashlib import sha256
from importlib import import_module
from pathlib import Path

from sqlite_utils import Database

from miner.common.errors import InputError
from miner.common.libraries import library_versions
from miner.common.progress import log
from miner.project import Project
from miner.store.rows import replace_rows
from miner.trackers.joining import join
from miner.trackers.model import Issue, Job, Landing, Reading, Version, aliases_of, merged_versions
from miner.trackers.tables import (
    stored_issues,
    stored_landings,
    stored_versions,
    write_issues,
    write_landings,
)

# The setting that names a source, and the module whose `read(job)` reads it. Where two sources
# hold one issue, the earlier one's account of it stands.
TRACKERS = {
    "jira": "miner.trackers.jira.source",
    "issues": "miner.trackers.exports.source",
    "github": "miner.trackers.github.source",
}


@dataclass(frozen=True)
class Harvest:
    """What a project's sources hold, ready for `store`."""

    stamp: str  # changes with the sources, the settings and the libraries
    mirrors: list[str]  # the live trackers' copies that are in use
    versions: list[Version]
    landings: list[Landing]
    end: str | None  # the issues are whole up to this time
    _load: Callable[[], list[Issue]]

    @cached_property
    def issues(self) -> list[Issue]:
        return self._load()


def collect(
    db: Database, project: Project, *, record: Path | None = None, replay: Path | None = None
) -> Harvest:
    """Read every source. Progress is saved page by page, but no published table changes."""
    if record and replay:
        raise InputError("A fetch cannot both record and replay. Give --record or --replay.")
    job = Job(db, project, record, replay)
    readings: list[Reading] = [
        import_module(module).read(job)
        for setting, module in TRACKERS.items()
        if getattr(project, setting)
    ]
    harvest = _harvest(db, project, readings)
    for reading in readings:
        if reading.skipped:
            log.warning(
                "%s. The issues end on %s, and later releases are marked incomplete.",
                reading.skipped,
                (harvest.end or "")[:10],
            )
    return harvest


def _harvest(db: Database, project: Project, readings: list[Reading]) -> Harvest:
    """From the tables if nothing has changed, which is far quicker than from the sources."""
    parts = (library_versions(), project.to_json(), [(r.mirror, r.stamp) for r in readings])
    stamp, key = sha256(repr(parts).encode()).hexdigest(), project.key
    mirrors = [reading.mirror for reading in readings if reading.mirror]
    if stored := _stamped(db, key, stamp):
        load: Callable[[], list[Issue]] = partial(stored_issues, db, key)
        return Harvest(
            stamp, mirrors, stored_versions(db, key), stored_landings(db, key), stored[0], load
        )
    sources = [reading.contents() for reading in readings]
    versions = merged_versions(listed for source in sources for listed in source.versions)
    end = max((source.end for source in sources if source.end), default=None)
    landings = {landing.pull: landing for source in sources for landing in source.landings}
    load = partial(join, sources, project) if sources else list
    return Harvest(stamp, mirrors, versions, sorted(landings.values()), end, load)


def _stamped(db: Database, project: str, stamp: str) -> tuple[str | None] | None:
    row: tuple[str | None] | None = db.execute(
        "select issues_end from tracker_stamps where project = ? and stamp = ?", [project, stamp]
    ).fetchone()
    return row


def is_stored(db: Database, project: Project, harvest: Harvest) -> bool:
    """Whether the tables already say what this harvest holds, under these settings."""
    return _stamped(db, project.key, harvest.stamp) is not None


def store(db: Database, project: Project, harvest: Harvest) -> None:
    """Replace the project's issues, comments and versions. Call it inside a transaction."""
    if is_stored(db, project, harvest):
        return
    key, issues = project.key, harvest.issues
    before = {old for (old,) in db.execute("select key from issues where project = ?", [key])}
    gone = sorted(before - {issue.key for issue in issues} - aliases_of(issues).keys())
    if gone and not project.has_tracker:
        log.warning(
            "%s is now mined from git alone, so its %d issues are set aside. What was downloaded "
            "is kept: name the tracker or the export again to bring them back.",
            key,
            len(gone),
        )
    elif gone and _has_idle_copy(db, key, harvest):
        log.warning(
            "%d issues, such as %s, are not in the sources named now, and are set aside. What was "
            "downloaded is kept: name the tracker again to bring them back.",
            len(gone),
            gone[0],
        )
    elif gone:
        log.warning(
            "%d issues, such as %s, are no longer there and are removed.", len(gone), gone[0]
        )
    write_issues(db, key, issues, harvest.versions)
    write_landings(db, key, harvest.landings)
    replace_rows(db, "tracker_stamps", key, "stamp, issues_end", [(harvest.stamp, harvest.end)])


def _has_idle_copy(db: Database, project: str, harvest: Harvest) -> bool:
    """Whether a tracker was downloaded that this fetch does not read."""
    copies = db.execute("select source from tracker_sources where project = ?", [project])
    return any(source not in harvest.mirrors for (source,) in copies)
