"""The database's schema, as migrations. A released migration never changes: add another."""

from importlib.resources import files

from sqlite_utils import Database, Migrations

from miner.project import Project
from miner.store.oracle import follow_bug_types

APPLICATION_ID = int.from_bytes(b"DfLb")
VERSION = 3

migrations = Migrations("defectlab")


@migrations()
def version_1(db: Database) -> None:
    for part in ("trackers", "history", "oracle", "labels"):
        db.executescript(files(__name__).joinpath(f"1/{part}.sql").read_text("utf-8"))
    db.execute(f"pragma application_id = {APPLICATION_ID}")
    db.execute("pragma user_version = 1")


@migrations()
def version_2(db: Database) -> None:
    for part in sorted(files(__name__).joinpath("2").iterdir(), key=lambda part: part.name):
        db.executescript(part.read_text("utf-8"))
    # Nothing writes these any more, but rows that a user has are the user's to drop.
    for table in ("blame", "szz_origins"):
        if not db.table(table).count:
            db.table(table).drop()
    db.execute("pragma user_version = 2")


def _add_to_version_3(name: str) -> None:
    """Each file of the folder is a migration of its own."""

    @migrations(name=f"version_3_{name.removesuffix('.sql')}")
    def apply(db: Database) -> None:
        db.executescript(files(__name__).joinpath(f"3/{name}").read_text("utf-8"))


for _name in sorted(part.name for part in files(__name__).joinpath("3").iterdir()):
    _add_to_version_3(_name)


def migrate(db: Database) -> None:
    """Bring a database, which may be empty, to today's format."""
    migrations.apply(db)
    for (settings,) in db.execute("select settings from projects").fetchall():
        follow_bug_types(db, Project.from_json(settings))
