"""Writing a project's rows, and reading rows as a DataFrame."""

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Any

from sqlite_utils import Database

if TYPE_CHECKING:
    import pandas as pd

Rows = Iterable[Sequence[Any]]


def add_rows(db: Database, table: str, project: str, columns: str, rows: Rows) -> None:
    """`columns` names each row's values, as in "name, email"."""
    insert = f"insert into {table} (project, {columns}) values (?, ?{', ?' * columns.count(',')})"
    db.conn.executemany(insert, ((project, *row) for row in rows))


def replace_rows(db: Database, table: str, project: str, columns: str, rows: Rows) -> None:
    db.execute(f"delete from {table} where project = ?", [project])
    add_rows(db, table, project, columns, rows)


def frame(db: Database, sql: str, *parameters: Any) -> "pd.DataFrame":
    import pandas as pd

    return pd.read_sql_query(sql, db.conn, params=parameters)
