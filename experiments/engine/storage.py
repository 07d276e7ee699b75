"""OUT/runs.db: every finished unit, and what each study needs to be redrawn."""

import json
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pandas as pd
from filelock import FileLock, Timeout

from miner.common.destinations import check_database
from miner.common.errors import StoreError

FILE_NAME = "runs.db"
PER_FILE = "per_file"  # in a row of scores: the predictions behind it, as columns
_MODEL = (
    *("project", "dataset", "repeat", "fold"),
    *("method", "treatment", "share", "balancer", "classifier", "variant"),
)
_STAMP = "stamp"  # a key of `units`, whose value is the latest stamp of the user's models
_FORMAT = 2  # format 1 has the same tables, and no number
_SCHEMA = f"""
pragma journal_mode = truncate;
begin;
create table if not exists units (key text primary key, rows text not null);
create table if not exists studies (name text primary key, record text not null);
pragma user_version = {_FORMAT};
commit;
"""


@dataclass(frozen=True)
class Record:
    """A study as it last ran."""

    name: str
    run: dict[str, Any]  # settings, versions and data
    parts: dict[str, list[tuple[str, dict[str, Any]]]]  # each unit's key and tags
    facts: dict[str, Any]
    notes: list[str]
    skipped: str | None = None


class Storage:
    def __init__(self, connection: sqlite3.Connection) -> None:
        self._sql = connection.execute

    def finished(self) -> set[str]:
        return {key for (key,) in self._sql("select key from units")}

    def save_unit(self, key: str, rows: str) -> None:
        self._sql("insert or replace into units (key, rows) values (?, ?)", [key, rows])

    def stamp(self) -> str | None:
        found = self._sql("select rows from units where key = ?", [_STAMP]).fetchone()
        return str(found[0]) if found else None

    def save_stamp(self, stamp: str) -> None:
        self.save_unit(_STAMP, stamp)

    def save_study(self, record: Record) -> None:
        text = to_json(vars(record))
        self._sql(
            "insert or replace into studies (name, record) values (?, ?)", [record.name, text]
        )

    def studies(self) -> list[Record]:
        """The most recent comes last."""
        stored = self._sql("select record from studies order by rowid")
        return [Record(**json.loads(text)) for (text,) in stored]

    def table(self, units: list[tuple[str, dict[str, Any]]]) -> pd.DataFrame:
        rows = ({k: v for k, v in row.items() if k != PER_FILE} for row in self._rows(units))
        return pd.DataFrame(list(rows))

    def predictions(self, record: Record) -> pd.DataFrame:
        """A row for each model of a study and file that it was tested on, if the run kept them."""
        if not record.run["settings"].get("predictions"):
            return pd.DataFrame()
        frames = [
            pd.DataFrame({"part": part} | {k: row[k] for k in _MODEL if k in row} | row[PER_FILE])
            for part, units in record.parts.items()
            for row in self._rows(units)
            if PER_FILE in row
        ]
        return pd.concat(frames or [pd.DataFrame()], ignore_index=True)

    def _rows(self, units: list[tuple[str, dict[str, Any]]]) -> Iterator[dict[str, Any]]:
        for key, tags in units:
            (text,) = self._sql("select rows from units where key = ?", [key]).fetchone()
            yield from (tags | row for row in json.loads(text))


def to_json(value: object) -> str:
    """JSON that keeps every bit of a float, and takes NumPy's values as Python's."""
    return json.dumps(value, default=lambda item: item.tolist())


@contextmanager
def open_storage(out: Path) -> Iterator[Storage]:
    """Each write is its own transaction, so a run that is killed loses only unfinished units."""
    path = out / FILE_NAME
    out.mkdir(parents=True, exist_ok=True)
    try:
        check_database(path, {"units": ["key", "rows"], "studies": ["name", "record"]})
        with (
            FileLock(f"{path}.lock", timeout=0),
            closing(sqlite3.connect(path, isolation_level=None)) as connection,
        ):
            if connection.execute("pragma user_version").fetchone()[0] > _FORMAT:
                raise StoreError(f"A newer defectlab wrote {path}. Upgrade this one.")
            connection.executescript(_SCHEMA)
            yield Storage(connection)
    except Timeout as error:
        raise StoreError(
            f"Another run is writing to {out}. Wait for it, or name another folder with --out."
        ) from error
    except sqlite3.DatabaseError as error:
        raise StoreError(
            f"Cannot use {path}: {error}. Check the free disk space and the file's permissions, "
            "or name another folder with --out."
        ) from error
