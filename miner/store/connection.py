"""Opening the SQLite file, with clear errors and without ever touching someone else's file."""

import sqlite3
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path

from sqlite_utils import Database

from miner.common.errors import StoreError
from miner.common.locations import StrPath
from miner.common.memory import few_cycle_checks
from miner.common.progress import log
from miner.store.cache import save_caches
from miner.store.older import as_if_upgraded
from miner.store.schema import APPLICATION_ID, VERSION, migrate, migrations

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


class NotUpgraded(Database):
    """A database of an earlier format, which has only been read so far."""

    def __init__(self, reading: sqlite3.Connection, file: Database, path: StrPath) -> None:
        super().__init__(reading, execute_plugins=False)
        self._file, self._path = file, path

    def upgrade(self) -> None:
        """Upgrade the file, and use it directly from now on."""
        if self.conn is not self._file.conn:
            self.conn.close()
            self.conn = self._file.conn
            _upgrade(self._file, self._path)


@contextmanager
def connect(
    path: StrPath, *, create: bool = False, wait: float = _BUSY_SECONDS
) -> Iterator[Database]:
    """Open a database. Writes belong in `with writing(db):`.

    A file of an earlier format reads as if upgraded. Only `writing` or `create` upgrades it.
    """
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
        with few_cycle_checks(), ExitStack() as stack:
            connection = sqlite3.connect(path, timeout=wait, isolation_level=None)
            db = Database(stack.enter_context(closing(connection)), execute_plugins=False)
            db.execute("pragma cache_size = -32768")  # KiB
            if _is_outdated(db, path):
                if create:
                    _upgrade(db, path)
                else:
                    db = NotUpgraded(stack.enter_context(as_if_upgraded(path, wait)), db, path)
            stack.callback(save_caches, db)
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
    if _format(db) > VERSION:
        raise StoreError(f"{path} was written by a newer defectlab. Upgrade defectlab to open it.")
    return bool(migrations.pending(db))


def _upgrade(db: Database, path: StrPath) -> None:
    db.execute("pragma page_size = 16384")  # rows are long; only a new file takes this up
    with writing(db):
        earlier = _format(db)
        migrate(db)
    if 0 < earlier < VERSION:
        log.warning(
            "Upgraded %s from format %d to %d. An earlier defectlab no longer opens it.",
            *(path, earlier, VERSION),
        )


def _format(db: Database) -> int:
    return int(db.execute("pragma user_version").fetchone()[0])


@contextmanager
def writing(db: Database) -> Iterator[None]:
    """A transaction that waits its turn first, so what it reads cannot change before it writes."""
    if isinstance(db, NotUpgraded):
        db.upgrade()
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
