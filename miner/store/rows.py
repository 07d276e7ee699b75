"""Writing a project's rows, and reading rows as a DataFrame."""

from collections.abc import Iterable, Sequence
from itertools import chain, islice
from typing import TYPE_CHECKING, Any

from sqlite_utils import Database

if TYPE_CHECKING:
    import pandas as pd

Rows = Iterable[Sequence[Any]]
_MOST_VALUES = 998  # SQLite before 3.32 binds 999


def add_rows(
    db: Database, table: str, project: str, columns: str, rows: Rows, *, keep_existing: bool = False
) -> None:
    """`columns` names each row's values, as in "name, email"."""
    verb, width = "insert or ignore" if keep_existing else "insert", columns.count(",") + 1
    # Many rows to a statement take a third less time than one each.
    at_once, left = max(_MOST_VALUES // width, 1), iter(rows)
    while batch := list(islice(left, at_once)):
        values = ", ".join([f"(?1{', ?' * width})"] * len(batch))
        insert = f"{verb} into {table} (project, {columns}) values {values}"
        db.conn.execute(insert, [project, *chain.from_iterable(batch)])


def replace_rows(db: Database, table: str, project: str, columns: str, rows: Rows) -> None:
    db.execute(f"delete from {table} where project = ?", [project])
    add_rows(db, table, project, columns, rows)


def update_rows(
    db: Database, table: str, project: str, columns: str, rows: Rows, *, among: str = "true"
) -> None:
    """As `replace_rows`, but it writes only those that differ. Rows hold the table's whole key.

    Stored rows that fail the condition `among` are left alone.
    """
    wanted = dict.fromkeys(rows)
    query = f"select {columns} from {table} where project = ? and {among}"
    stored = set(db.conn.execute(query, [project]))
    same = " and ".join(f"{name} is ?" for name in columns.split(","))
    db.conn.executemany(
        f"delete from {table} where project = ? and {same}",
        ((project, *row) for row in stored.difference(wanted)),
    )
    add_rows(db, table, project, columns, (row for row in wanted if row not in stored))


def frame(db: Database, sql: str, *parameters: Any) -> "pd.DataFrame":
    import pandas as pd

    return pd.read_sql_query(sql, db.conn, params=parameters)
