"""Opening the projects and releases that a command was asked about."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager

from sqlite_utils import Database

from labeling.facts import Facts
from miner.common.errors import InputError
from miner.common.locations import Projects, StrPath
from miner.project import Project
from miner.store.connection import connect, writing
from miner.store.projects import projects
from miner.versions.names import matching, pick
from miner.versions.releases import Release, read_releases

Selected = Iterable[tuple[Facts, list[Release]]]
_Chosen = list[tuple[Project, list[Release]]]


class _OneAtATime:
    """Each project's facts with its chosen releases. Only the latest project's facts are kept."""

    def __init__(self, db: Database, chosen: _Chosen) -> None:
        self._db, self._chosen = db, chosen
        self._latest: Facts | None = None

    def __iter__(self) -> Iterator[tuple[Facts, list[Release]]]:
        for project, releases in self._chosen:
            if not self._latest or self._latest.project is not project:
                self._latest = Facts(self._db, project)
            yield self._latest, releases


@contextmanager
def selection(
    db: StrPath, project: Projects, releases: str | Sequence[str] = (), *, write: bool = False
) -> Iterator[Selected]:
    """Each project with its studied releases, or those named. One transaction covers the whole
    block, so a fetch that ends meanwhile cannot mix its facts with the earlier ones."""
    with connect(db) as store, writing(store) if write else store.atomic():
        studied = [
            (settings, [r for r in read_releases(store, settings.key) if r.studied])
            for settings in projects(store, project)
        ]
        wanted = [releases] if isinstance(releases, str) else releases
        yield _OneAtATime(store, _named(studied, wanted) if len(wanted) else studied)


def _named(studied: _Chosen, wanted: Sequence[str]) -> _Chosen:
    names = list(dict.fromkeys(release.name for _, found in studied for release in found))
    for name in wanted:
        if not matching(name, names):
            pick(name, names, f"To study it too, fetch with `--release default --release {name}`")
    chosen = []
    for project, found in studied:
        picked = {match for name in wanted for match in matching(name, [r.name for r in found])}
        if picked:
            chosen.append((project, [release for release in found if release.name in picked]))
    return chosen


def only(selected: Selected) -> tuple[Facts, Release]:
    """The one release that was meant."""
    found = [(facts, release) for facts, releases in selected for release in releases]
    if len(found) > 1:
        names = ", ".join(f"{facts.project.key} {release.name}" for facts, release in found)
        raise InputError(f"This needs one release, not {names}. Give --project and --release.")
    return found[0]
