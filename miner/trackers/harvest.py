"""Reading all of a project's issue sources."""

from dataclasses import dataclass
from functools import cached_property
from importlib import import_module
from pathlib import Path

from sqlite_utils import Database

from miner.common.errors import InputError
from miner.common.progress import log
from miner.project import Project
from miner.trackers.joining import join
from miner.trackers.model import Issue, Job, Reading, Version, merged_versions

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

    project: Project
    readings: list[Reading]
    versions: list[Version]
    end: str | None  # the issues are whole up to this time

    @cached_property
    def issues(self) -> list[Issue]:
        return join((i for reading in self.readings for i in reading.issues()), self.project)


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
    if not readings:
        raise InputError(f"{project.key} has no issue source. Give --jira, --github or --issues.")
    harvest = Harvest(
        project,
        readings,
        versions=merged_versions(version for reading in readings for version in reading.versions),
        end=max((reading.end for reading in readings if reading.end), default=None),
    )
    for reading in readings:
        if reading.skipped:
            log.warning(
                "%s. The issues end on %s, and later releases are marked incomplete.",
                reading.skipped,
                (harvest.end or "")[:10],
            )
    return harvest
