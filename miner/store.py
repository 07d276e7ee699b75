"""Opening the SQLite file, with clear errors and without ever touching someone else's file."""

import sqlite3
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from datetime import UTC, datetime
from pathlib import Path
from typing import TYPE_CHECKING, Any

from sqlite_utils import Database

from miner.defaults import StrPath
from miner.errors import InputError, StoreError
from miner.project import Project
from miner.schema import APPLICATION_ID, VERSION, migrations

if TYPE_CHECKING:
    import pandas as pd

_BUSY_SECONDS = 30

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
def connect(path: StrPath, *, create: bool = False) -> Iterator[Database]:
    """Open and migrate a database. Writes belong in `with db.atomic():`."""
    if not create and not Path(path).is_file():
        raise StoreError(
            f"There is no database at {path}. Run `miner fetch --project KEY` first, or name "
            "the file with --db."
        )
    try:
        with closing(sqlite3.connect(path, _BUSY_SECONDS, isolation_level=None)) as connection:
            db = Database(connection, execute_plugins=False)
            _migrate(db, path)
            db.execute("pragma cache_size = -32768")  # KiB
            yield db
    except sqlite3.DatabaseError as error:
        family = "_".join(getattr(error, "sqlite_errorname", "").split("_")[:2])
        if family not in _REMEDIES:
            raise
        raise StoreError(
            f"Cannot use {path}: {error}. {_REMEDIES[family]}. What it held is unchanged."
        ) from error


def _migrate(db: Database, path: StrPath) -> None:
    # SQLite takes a one-byte file for an empty database, so the size is what shows it unused.
    ours = db.execute("pragma application_id").fetchone()[0] == APPLICATION_ID
    if not ours and Path(path).stat().st_size:
        raise StoreError(f"{path} is not a defectlab database. Name another file with --db.")
    if db.execute("pragma user_version").fetchone()[0] > VERSION:
        raise StoreError(f"{path} was written by a newer defectlab. Upgrade defectlab to open it.")
    if migrations.pending(db):
        db.execute("pragma page_size = 16384")  # rows are long; only a new file takes this up
        with writing(db):
            migrations.apply(db)


def projects(db: Database, key: str | None = None) -> list[Project]:
    """The fetched projects, or just the one named."""
    stored = dict(db.execute("select key, settings from projects order by key").fetchall())
    if not stored:
        raise InputError("The database holds no project yet. Run `miner fetch --project KEY`.")
    if key is None:
        return [Project.from_json(settings) for settings in stored.values()]
    if key.upper() not in stored:
        raise InputError(
            f"{key} has not been fetched. The database holds {', '.join(stored)}; add it with "
            f"`miner fetch --project {key}`."
        )
    return [Project.from_json(stored[key.upper()])]


def one_project(db: Database, key: str | None) -> Project:
    """The project named, or the only one."""
    found = projects(db, key)
    if len(found) > 1:
        keys = ", ".join(project.key for project in found)
        raise InputError(f"The database holds {keys}. Choose one with --project.")
    return found[0]


def add_rows(db: Database, table: str, project: str, rows: Iterable[Sequence[Any]]) -> None:
    """Insert rows for a project. Each gives every column after `project`, in order."""
    marks = ", ".join("?" * len(db.table(table).columns))
    db.conn.executemany(f"insert into {table} values ({marks})", ((project, *r) for r in rows))


def replace_rows(db: Database, table: str, project: str, rows: Iterable[Sequence[Any]]) -> None:
    db.execute(f"delete from {table} where project = ?", [project])
    add_rows(db, table, project, rows)


@contextmanager
def writing(db: Database) -> Iterator[None]:
    """A transaction that waits its turn first, so what it reads cannot change before it writes."""
    db.execute("begin immediate")
    try:
        yield
        db.commit()
    finally:
        db.rollback()


def frame(db: Database, sql: str, *parameters: Any) -> "pd.DataFrame":
    import pandas as pd

    return pd.read_sql_query(sql, db.conn, params=parameters)


def utc(moment: datetime) -> str:
    """The one spelling of a time in the database. It sorts as text."""
    return moment.astimezone(UTC).isoformat(timespec="seconds").replace("+00:00", "Z")


def seconds(stored: str) -> float:
    return datetime.fromisoformat(stored).timestamp()
