"""The database's private copy of a live tracker, which lets a fetch resume and stay small."""

import json
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any

from miner.common.errors import TrackerError
from miner.trackers.model import FORMAT, Job, Json

_ROWS = "tracker_records where project = ? and source = ? and kind = ?"


class Mirror:
    """Records by kind and id, and a `state` that is saved with them in one transaction."""

    def __init__(self, job: Job, source: str) -> None:
        # A recording may be old, or of another site, so it never replaces what was downloaded.
        self.source = f"{source} replayed" if job.replay else source
        self.changes: Counter[str] = Counter()  # by kind
        self._db, self._key = job.db, (job.project.key, self.source)
        row = self._db.execute(
            "select state from tracker_sources where project = ? and source = ?", self._key
        ).fetchone()
        self._saved: str = row[0] if row else "{}"
        self.state: Json = json.loads(self._saved)

    @property
    def outdated(self) -> bool:
        """Whether it lacks facts that are read today. Its records can still be used."""
        return bool(self.state.get("format") != FORMAT)

    def save(
        self, kind: str = "", records: Mapping[str, Any] | None = None, gone: Iterable[str] = ()
    ) -> None:
        """Write the state, add or replace `records`, and remove the ids in `gone`."""
        connection, place = self._db.conn, (*self._key, kind)
        state = json.dumps(self.state, sort_keys=True)
        with self._db.atomic():
            before = connection.total_changes
            connection.executemany(
                "insert into tracker_records (project, source, kind, id, record) "
                "values (?, ?, ?, ?, ?) on conflict (project, source, kind, id) do update "
                "set record = excluded.record where record != excluded.record",
                ((*place, id_, json.dumps(record)) for id_, record in (records or {}).items()),
            )
            connection.executemany(
                f"delete from {_ROWS} and id = ?", ((*place, id_) for id_ in gone)
            )
            if changes := connection.total_changes - before:
                self.changes[kind] += changes
                connection.execute("delete from tracker_stamps where project = ?", self._key[:1])
            if state != self._saved:
                connection.execute(
                    "replace into tracker_sources (project, source, state) values (?, ?, ?)",
                    (*self._key, state),
                )
        self._saved = state

    def get(self, kind: str, id_: str) -> Any:
        row = self._select("record", kind, "and id = ?", id_).fetchone()
        return row and json.loads(row[0])

    def records(self, kind: str) -> Iterator[Any]:
        return (json.loads(record) for (record,) in self._select("record", kind))

    def ids(self, kind: str) -> set[str]:
        return {id_ for (id_,) in self._select("id", kind)}

    def count(self, kind: str) -> int:
        return int(self._select("count(*)", kind).fetchone()[0])

    def restart(self, state: Json) -> None:
        """Forget every record."""
        self.state = state | {"format": FORMAT}
        with self._db.atomic():
            self._db.execute(
                "delete from tracker_records where project = ? and source = ?", self._key
            )
            self._db.execute("delete from tracker_stamps where project = ?", self._key[:1])
            self.save()

    def learn(self, names: Iterable[tuple[str, str]]) -> None:
        """Note what ids are called, and mark the copy stale if one has a new name.

        Renaming a version, type or label changes issues without touching their update time.
        """
        known = self.state.setdefault("names", {})
        for id_, name in names:
            if name not in known.setdefault(id_, [name]):
                known[id_].append(name)
                self.state["stale"] = True

    def learn_all(self, names: Mapping[str, str]) -> None:
        """As `learn`, for a complete list: losing an entry changes issues silently too."""
        if not self.state.get("listed", {}).items() <= names.items():
            self.state["stale"] = True
        self.state["listed"] = dict(names)
        self.learn(names.items())

    def _select(self, what: str, kind: str, condition: str = "", *values: str) -> Any:
        return self._db.execute(
            f"select {what} from {_ROWS} {condition}", (*self._key, kind, *values)
        )


def near(estimate: int, count: int) -> bool:
    """Whether a tracker's approximate count allows a listing of this size to be whole."""
    return abs(estimate - count) <= 1 + 0.02 * estimate


@contextmanager
def expecting(product: str, site: str) -> Iterator[None]:
    """Turn an answer of the wrong shape into an error that users can act on."""
    try:
        yield
    except (KeyError, IndexError, TypeError, AttributeError, ValueError) as error:
        raise TrackerError(
            f"{site} did not answer as {product} does ({type(error).__name__}: {str(error)[:80]})."
            " Check the address, and try again."
        ) from error
