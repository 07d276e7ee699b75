"""Reading a database of an earlier format as if it were upgraded, while the file stays as it is.

The migrations run on a temporary database. It has the file's schema, but only the rows of the
tables that the migrations read or change. The other tables, which are nearly all of the file, are
read where they lie.
"""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager

from sqlite_utils import Database

from miner.common.locations import StrPath
from miner.store.schema import migrate, migrations

_USES_ROWS = {
    sqlite3.SQLITE_READ,
    sqlite3.SQLITE_INSERT,
    sqlite3.SQLITE_UPDATE,
    sqlite3.SQLITE_DELETE,
}


@contextmanager
def as_if_upgraded(path: StrPath, wait: float) -> Iterator[sqlite3.Connection]:
    """A connection that cannot write, on which every table and view has today's form."""
    with closing(sqlite3.connect("", timeout=wait, isolation_level=None)) as connection:
        db = Database(connection, execute_plugins=False)
        db.execute("attach ? as stored", [str(path)])
        db.execute("pragma stored.cache_size = -32768")  # KiB
        db.execute("begin")  # the copied rows and the others are of one moment
        copied = {migrations.migrations_table, "projects"} & set(_objects(db, "stored", "table"))
        while True:
            db.execute("savepoint attempt")
            _copy(db, copied)
            needed = _migrate_and_watch(db)
            if needed <= copied:
                break
            db.execute("rollback to attempt")
            copied |= needed
        _show_stored(db, set(_objects(db, "stored", "table")) - copied)
        db.execute("pragma query_only = true")
        yield connection


def _objects(db: Database, schema: str, kind: str) -> dict[str, str]:
    """The statements that made each table, index, view or trigger, by its name."""
    query = f"""select name, sql from {schema}.sqlite_master
        where type = ? and name not like 'sqlite~_%' escape '~' and sql not like 'create virtual%'
        order by rowid"""
    return dict(db.execute(query, [kind]).fetchall())


def _columns(db: Database, schema: str, table: str) -> dict[str, str]:
    """Each column with its default, as SQL."""
    query = "select name, coalesce(dflt_value, 'null') from pragma_table_info(?, ?)"
    return dict(db.execute(query, [table, schema]).fetchall())


def _quoted(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'


def _copy(db: Database, tables: set[str]) -> None:
    """The whole schema, and the rows of these tables."""
    for statement in _objects(db, "stored", "table").values():
        db.execute(statement)
    for table in map(_quoted, tables):
        db.execute(f"insert into main.{table} select * from stored.{table}")
    for kind in ("index", "view", "trigger"):
        for statement in _objects(db, "stored", kind).values():
            db.execute(statement)


def _migrate_and_watch(db: Database) -> set[str]:
    """Migrate the copy. Returns the stored tables that did more than gain columns."""
    used = set()

    def watch(action: int, table: str | None, *_: str | None) -> int:
        if action in _USES_ROWS:
            used.add(table)
        return sqlite3.SQLITE_OK

    db.conn.set_authorizer(watch)
    migrate(db)
    db.conn.set_authorizer(None)
    return {
        table
        for table in _objects(db, "stored", "table")
        if table in used or _columns(db, "stored", table).keys() - _columns(db, "main", table)
    }


def _show_stored(db: Database, tables: set[str]) -> None:
    """Drop the empty copies, so that their names mean the stored tables."""
    for table in tables:
        stored, current = _columns(db, "stored", table), _columns(db, "main", table)
        name = _quoted(table)
        db.execute(f"drop table main.{name}")
        if current.keys() != stored.keys():
            columns = ", ".join(
                _quoted(column) if column in stored else f"{default} as {_quoted(column)}"
                for column, default in current.items()
            )
            db.execute(f"create temp view {name} as select {columns} from stored.{name}")
    # Only a temporary view can read from two databases.
    for view, statement in _objects(db, "main", "view").items():
        db.execute(f"drop view main.{_quoted(view)}")
        db.execute(statement.replace("CREATE VIEW", "CREATE TEMP VIEW", 1))
