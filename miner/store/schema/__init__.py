"""The database's schema, as migrations. A released migration never changes: add another."""

from importlib.resources import files

from sqlite_utils import Database, Migrations

APPLICATION_ID = int.from_bytes(b"DfLb")
VERSION = 1

migrations = Migrations("defectlab")


@migrations()
def version_1(db: Database) -> None:
    for part in ("trackers", "history", "oracle", "labels"):
        db.executescript(files(__name__).joinpath(f"1/{part}.sql").read_text("utf-8"))
    db.execute(f"pragma application_id = {APPLICATION_ID}")
    db.execute("pragma user_version = 1")
