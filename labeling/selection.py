"""Opening the projects and releases that a command was asked about."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from labeling.facts import Facts
from miner.common.errors import InputError
from miner.common.locations import StrPath
from miner.store.connection import connect, writing
from miner.store.projects import projects
from miner.versions.names import matching, pick
from miner.versions.releases import Release

Selected = list[tuple[Facts, list[Release]]]


@contextmanager
def selection(
    db: StrPath, project: str | None, releases: str | Sequence[str] = (), *, write: bool = False
) -> Iterator[Selected]:
    """Each project with its studied releases, or those named. One transaction covers the whole
    block, so a fetch that ends meanwhile cannot mix its facts with the earlier ones."""
    with connect(db) as store, writing(store) if write else store.atomic():
        everything = (Facts(store, settings) for settings in projects(store, project))
        studied = [(facts, [r for r in facts.releases if r.studied]) for facts in everything]
        wanted = [releases] if isinstance(releases, str) else releases
        yield _named(studied, wanted) if len(wanted) else studied


def _named(studied: Selected, wanted: Sequence[str]) -> Selected:
    names = list(dict.fromkeys(release.name for _, found in studied for release in found))
    for name in wanted:
        if not matching(name, names):
            pick(name, names, f"To study it too, fetch with `--release default --release {name}`")
    chosen = []
    for facts, found in studied:
        picked = {match for name in wanted for match in matching(name, [r.name for r in found])}
        if picked:
            chosen.append((facts, [release for release in found if release.name in picked]))
    return chosen


def only(selected: Selected) -> tuple[Facts, Release]:
    """The one release that was meant."""
    found = [(facts, release) for facts, releases in selected for release in releases]
    if len(found) > 1:
        names = ", ".join(f"{facts.project.key} {release.name}" for facts, release in found)
        raise InputError(f"This needs one release, not {names}. Give --project and --release.")
    return found[0]
