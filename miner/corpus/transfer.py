"""A project's rows as a small database that can travel, and the changes made to it.

Only the changes come back, so what other commands wrote meanwhile stays as it is.
"""

import tempfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from sqlite_utils import Database

from miner.project import Project
from miner.store.connection import connect, writing
from miner.store.oracle import follow_bug_types

# No fetch reads these. They are people's work, or large.
_STAY_HOME = ("oracle", "verdicts", "review_sample", "labelings", "labels")


@contextmanager
def unpacked(packed: bytes = b"") -> Iterator[Path]:
    """As a temporary file."""
    with tempfile.TemporaryDirectory() as folder:
        (path := Path(folder, "transfer.db")).write_bytes(packed and zlib.decompress(packed))
        yield path


def _packed(path: Path) -> bytes:
    return zlib.compress(path.read_bytes(), 1)


@contextmanager
def _attached(db: Database, path: Path, name: str) -> Iterator[None]:
    db.execute(f"attach ? as {name}", [str(path)])
    try:
        yield
    finally:
        db.execute(f"detach {name}")


def _tables(db: Database) -> Iterator[tuple[str, str, str]]:
    """Each table that travels, with its columns and those of its key."""
    for table in db.tables:
        if table.name not in _STAY_HOME and not table.name.startswith(("_", "sqlite_")):
            columns = [f'"{column.name}"' for column in table.columns]
            yield table.name, ", ".join(columns), ", ".join(f'"{name}"' for name in table.pks)


def rows_of(home: Path, project: str) -> bytes:
    with unpacked() as path:
        with connect(path, create=True) as sent, _attached(sent, home, "home"), sent.atomic():
            # What follows from a change is left to the triggers at home.
            for trigger in sent.triggers:
                sent.execute(f"drop trigger main.{trigger.name}")
            for table, columns, _ in _tables(sent):
                sent.execute(
                    f"insert into main.{table} ({columns}) select {columns} from home.{table} "
                    f"where {'key' if table == 'projects' else 'project'} = ?",
                    [project],
                )
        return _packed(path)


def changes(packed: bytes, after: Path) -> bytes:
    """For each table, the keys that have gone and the rows that are new or changed."""
    with unpacked(packed) as before, unpacked() as path:
        with connect(after) as db, _attached(db, before, "old"), _attached(db, path, "changes"):
            db.execute("pragma changes.synchronous = off")
            for table, columns, key in list(_tables(db)):
                db.execute(
                    f"create table changes.gone_{table} as "
                    f"select {key} from old.{table} except select {key} from main.{table}"
                )
                db.execute(
                    f"create table changes.new_{table} as "
                    f"select {columns} from main.{table} except select {columns} from old.{table}"
                )
        return _packed(path)


def take_back(home: Path, project: Project, changed: bytes) -> None:
    """Apply the changes in one transaction."""
    with (
        unpacked(changed) as path,
        connect(home) as db,
        _attached(db, path, "changes"),
        writing(db),
    ):
        sent = {name for (name,) in db.execute("select name from changes.sqlite_master")}
        has_new_facts = False
        for table, columns, key in _tables(db):
            if f"new_{table}" in sent:
                before = db.conn.total_changes
                db.execute(
                    f"delete from main.{table} "
                    f"where ({key}) in (select {key} from changes.gone_{table})"
                )
                db.execute(
                    f"replace into main.{table} ({columns}) "
                    f"select {columns} from changes.new_{table}"
                )
                is_private = table.startswith("tracker_")
                has_new_facts |= db.conn.total_changes > before and not is_private
        if has_new_facts:
            # Writing the project's row is what drops all that was built on its earlier facts.
            db.execute("replace into projects select * from projects where key = ?", [project.key])
            follow_bug_types(db, project)
