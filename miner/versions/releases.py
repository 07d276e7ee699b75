"""A release, and each version's place among the releases, as they are stored."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from sqlite_utils import Database

from miner.store.rows import replace_rows

_COLUMNS = (
    "name, position, line, tag, commit_hash, date, tracker_date, strays, previous, opens_line, "
    "studied"
)


class Release(NamedTuple):
    name: str
    position: int  # in version order
    line: str
    tag: str
    commit: str
    date: str
    tracker_date: str | None
    strays: int = 0  # commits that were added to its tag later, and are no part of it
    previous: str | None = None  # the previous line's first release
    opens_line: bool = False
    studied: bool = False
    tag_committed: str = ""
    bit: int = 0  # its bit in a set of releases, once they are read back


class Place(NamedTuple):
    """Where a version of the product stands, and the release that it names, if it has a tag."""

    position: int
    line: str
    is_final: bool
    release: str | None


def store_releases(
    db: Database, project: str, releases: Sequence[Release], places: Mapping[str, Place]
) -> None:
    replace_rows(db, "releases", project, _COLUMNS, (release[:-2] for release in releases))
    rows = ((name, *place) for name, place in places.items())
    replace_rows(db, "version_order", project, f"version, {', '.join(Place._fields)}", rows)


def read_releases(db: Database, project: str) -> list[Release]:
    """Every matched release, oldest first."""
    query = f"""select {_COLUMNS},
            (select committed from tags t where t.project = r.project and t.name = r.tag)
        from releases r where project = ? order by date, position"""
    return [Release._make((*row, 1 << bit)) for bit, row in enumerate(db.execute(query, [project]))]
