"""The settings of the projects that a database holds."""

from sqlite_utils import Database

from miner.common.errors import InputError
from miner.common.locations import Projects, several
from miner.project import Project


def projects(db: Database, keys: Projects = None) -> list[Project]:
    """The fetched projects, or just those named."""
    stored = dict(db.execute("select key, settings from projects order by key").fetchall())
    if not stored:
        raise InputError("The database holds no project yet. Run `miner fetch --project KEY`.")
    named = [] if keys is None else several(keys)
    for key in named:
        if key.upper() not in stored:
            raise InputError(
                f"{key} has not been fetched. The database holds {', '.join(stored)}; add it with "
                f"`miner fetch --project {key}`."
            )
    wanted = {key.upper() for key in named} or stored
    return [Project.from_json(settings) for key, settings in stored.items() if key in wanted]


def last_head(db: Database, project: Project) -> str | None:
    """Where the default branch stood at the last fetch, if that had these very settings."""
    query = "select head from projects where key = ? and settings = ?"
    found = db.execute(query, [project.key, project.to_json()]).fetchone()
    return str(found[0]) if found else None


def one_project(db: Database, key: Projects) -> Project:
    """The project named, or the only one."""
    found = projects(db, key)
    if len(found) > 1:
        keys = ", ".join(project.key for project in found)
        raise InputError(f"This takes one project, not {keys}. Choose one with --project.")
    return found[0]
