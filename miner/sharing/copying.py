"""Filling a new database from another, so that no deleted row can linger in its free pages."""

from collections.abc import Callable
from functools import cache
from itertools import count
from typing import Any

from sqlite_utils import Database

from miner.common.errors import StoreError
from miner.history.anonymity import stored_anonymiser
from miner.project import Project
from miner.sharing.columns import DROPPED, KEPT, SCRUBBED, Scrub, copied_columns
from miner.sharing.public import public_settings, public_source
from miner.store.oracle import CONSENSUS

Scrubbers = dict[Scrub, Callable[[str], str]]


def tables_of(db: Database) -> list[str]:
    return [name for name in db.table_names() if not name.startswith(("_sqlite_", "sqlite_"))]


def unclassed(db: Database) -> list[str]:
    """The columns of which `miner.sharing.columns` says nothing."""
    return [
        f"{table}.{column.name}"
        for table in tables_of(db)
        for column in db[table].columns
        if table not in DROPPED and column.name not in copied_columns(table)
    ]


def copy_projects(source: Database, target: Database, keys: list[str]) -> None:
    """`target` is new, and in a transaction."""
    if columns := unclassed(target):
        raise StoreError(
            f"This defectlab does not know whether {', '.join(columns)} may be shared, so it has "
            "made no copy. Report this fault."
        )
    # They would take the copied rows for news, and delete the labels.
    triggers = target.triggers
    for trigger in triggers:
        target.execute(f"drop trigger {trigger.name}")
    for key in keys:
        scrubbers = _scrubbers(source, key)
        for table in KEPT:
            _copy_table(source, target, key, table, scrubbers)
        target.execute("insert into shared (project) values (?)", [key])
    for trigger in triggers:
        target.execute(trigger.sql)


def _copy_table(
    source: Database, target: Database, key: str, table: str, scrubbers: Scrubbers
) -> None:
    columns = copied_columns(table)
    scrubs = {columns.index(name): scrubbers[how] for name, how in SCRUBBED.get(table, {}).items()}

    def scrubbed(row: tuple[Any, ...]) -> list[Any]:
        values = list(row)
        for at, scrub in scrubs.items():
            values[at] = values[at] and scrub(values[at])
        return values

    listed, marks = ", ".join(f'"{name}"' for name in columns), ", ".join("?" * len(columns))
    project = "key" if table == "projects" else "project"
    rows = source.conn.execute(f"select {listed} from {table} where {project} = ?", [key])
    target.conn.executemany(f"insert into {table} ({listed}) values ({marks})", map(scrubbed, rows))


def _scrubbers(source: Database, key: str) -> Scrubbers:
    names, addresses, people, raters = map(_pseudonyms, ("name", "address", "author", "rater"))
    # Authors are numbered as they first commit. In the order of a key, numbers would hint at names.
    for name, address, person in source.execute(
        """select name, email, person from commits cross join people using (project)
        where project = ? and name = author_name and email = author_email order by position""",
        [key],
    ):
        names(name), addresses(address), people(person)
    return {
        Scrub.NAME: names,
        Scrub.ADDRESS: addresses,
        Scrub.PERSON: people,
        Scrub.RATER: lambda rater: rater if rater == CONSENSUS else raters(rater),
        Scrub.TEXT: stored_anonymiser(source, key),
        Scrub.SETTINGS: lambda text: public_settings(Project.from_json(text)).to_json(),
        Scrub.SOURCE: public_source,
    }


def _pseudonyms(kind: str) -> Callable[[str], str]:
    numbers = count(1)
    return cache(lambda _: f"{kind}-{next(numbers)}")
