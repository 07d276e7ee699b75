"""Opening the SQLite file, with clear errors and without ever touching someone else's file."""

import os
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from sqlite_utils import Database

from miner.common.errors import StoreError
from miner.common.locations import StrPath
from miner.common.memory import few_cycle_checks
from miner.project import Project
from miner.store.oracle import follow_bug_types
from miner.store.schema import APPLICATION_ID, VERSION, migrations

_BUSY_SECONDS = 30
_OLDEST_SQLITE = (3, 26)

_REMEDIES = {
    "SQLITE_FULL": "The disk is full. Free some space and run the command again",
    "SQLITE_IOERR": "The disk failed or is full. Free some space and run the command again",
    "SQLITE_BUSY": "Another command is writing to it. Run this one when that has finished",
    "SQLITE_NOTADB": "It is not a defectlab database. Name another file with --db",
    "SQLITE_CORRUPT": "It is damaged. Restore a copy, or fetch into another file with --db",
    "SQLITE_CANTOPEN": "Check that its folder exists and can be written",
    "SQLITE_READONLY": "It is read-only. Allow writing to it, or use a copy",
}


@contextmanager
def connect(
    path: StrPath, *, create: bool = False, wait: float = _BUSY_SECONDS
) -> Iterator[Database]:
    """Open and migrate a database. Writes belong in `with db.atomic():`."""
    if sqlite3.sqlite_version_info < _OLDEST_SQLITE:
        raise StoreError(
            f"This Python has SQLite {sqlite3.sqlite_version}. Use one with "
            f"{_OLDEST_SQLITE[0]}.{_OLDEST_SQLITE[1]} or later, such as conda-forge's or uv's."
        )
    if not create and not Path(path).is_file():
        raise StoreError(
            f"There is no database at {path}. Run `miner fetch --project KEY` first, or name "
            "the file with --db."
        )
    try:
        with (
            few_cycle_checks(),
            closing(sqlite3.connect(path, wait, isolation_level=None)) as connection,
        ):
            db = Database(connection, execute_plugins=False)
            if _is_outdated(db, path):
                db = _migrated(db, path)
            db.execute("pragma cache_size = -32768")  # KiB
            yield db
    except sqlite3.DatabaseError as error:
        family = "_".join(getattr(error, "sqlite_errorname", "").split("_")[:2])
        if family not in _REMEDIES:
            raise
        raise StoreError(
            f"Cannot use {path}: {error}. {_REMEDIES[family]}. What it held is unchanged."
        ) from error


def _is_outdated(db: Database, path: StrPath) -> bool:
    # SQLite takes a one-byte file for an empty database, so the size is what shows it unused.
    ours = db.execute("pragma application_id").fetchone()[0] == APPLICATION_ID
    if not ours and Path(path).stat().st_size:
        raise StoreError(f"{path} is not a defectlab database. Name another file with --db.")
    if db.execute("pragma user_version").fetchone()[0] > VERSION:
        raise StoreError(f"{path} was written by a newer defectlab. Upgrade defectlab to open it.")
    return bool(migrations.pending(db))


def _migrated(db: Database, path: StrPath) -> Database:
    """A file that cannot be written is read through a temporary copy."""
    if not (os.access(path, os.W_OK) and os.access(Path(path).resolve().parent, os.W_OK)):
        copy = Database(sqlite3.connect("", isolation_level=None), execute_plugins=False)
        db.conn.backup(copy.conn)
        _migrate(copy)
        copy.execute("pragma query_only = true")
        return copy
    db.execute("pragma page_size = 16384")  # rows are long; only a new file takes this up
    with writing(db):
        _migrate(db)
    return db


def _migrate(db: Database) -> None:
    migrations.apply(db)
    for (settings,) in db.execute("select settings from projects").fetchall():
        follow_bug_types(db, Project.from_json(settings))


@contextmanager
def writing(db: Database) -> Iterator[None]:
    """A transaction that waits its turn first, so what it reads cannot change before it writes."""
    db.execute("begin immediate")
    try:
        yield
        db.commit()
    finally:
        db.rollback()


@contextmanager
def alone(db: StrPath) -> Iterator[None]:
    """Keep other fetches out of this database."""
    from filelock import FileLock, Timeout

    lock = FileLock(f"{Path(db).resolve()}.lock")
    try:
        lock.acquire(blocking=False)
    except Timeout:
        raise StoreError(
            f"Another fetch is using {db}. Run this one when that has finished, or give it "
            "another file with --db."
        ) from None
    try:
        yield
    finally:
        lock.release()
