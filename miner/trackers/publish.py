"""Making the published issue tables say what a harvest holds."""

from hashlib import sha256

from sqlite_utils import Database

from miner.common.progress import log
from miner.project import Project
from miner.store.rows import replace_rows
from miner.trackers.harvest import Harvest
from miner.trackers.model import ISSUE_COLUMNS, aliases_of


def is_stored(db: Database, project: Project, harvest: Harvest) -> bool:
    """Whether the tables already say what this harvest holds, under these settings."""
    return _stored_stamp(db, project) == _stamp(project, harvest)


def _stored_stamp(db: Database, project: Project) -> str | None:
    row = db.execute("select stamp from tracker_stamps where project = ?", [project.key]).fetchone()
    return str(row[0]) if row else None


def _stamp(project: Project, harvest: Harvest) -> str:
    """A live tracker's copy removes the stamp when it changes, so its name is enough here."""
    stamp = sha256(repr((project.to_json(), harvest.versions, harvest.end)).encode())
    for reading in harvest.readings:
        for part in [reading.mirror] if reading.mirror else reading.issues():
            stamp.update(repr(part).encode())
    return stamp.hexdigest()


def store(db: Database, project: Project, harvest: Harvest) -> None:
    """Replace the project's issues, comments and versions. Call it inside a transaction."""
    key, mirrors = project.key, [reading.mirror for reading in harvest.readings]
    stamp = _stamp(project, harvest)
    if _stored_stamp(db, project) == stamp:
        return

    issues = harvest.issues
    keys, aliases = {issue.key for issue in issues}, aliases_of(issues)
    before = db.execute("select key from issues where project = ?", [key])
    if gone := sorted({old for (old,) in before} - keys - aliases.keys()):
        log.warning(
            "%d issues, such as %s, are no longer there and are removed.", len(gone), gone[0]
        )
    versions = (
        (issue.key, relation, name)
        for issue in issues
        for relation, names in (("affects", issue.affects), ("fixes", issue.fixes))
        for name in names
    )
    comments = ((i.key, n, *comment) for i in issues for n, comment in enumerate(i.comments))
    replace_rows(db, "issues", key, ISSUE_COLUMNS, (issue[:12] for issue in issues))
    replace_rows(db, "issue_aliases", key, "alias, issue_key", aliases.items())
    replace_rows(db, "issue_versions", key, "issue_key, relation, version", versions)
    replace_rows(db, "comments", key, "issue_key, position, author, created", comments)
    replace_rows(db, "versions", key, "name, released, release_date", harvest.versions)
    replace_rows(db, "tracker_stamps", key, "stamp", [(stamp,)])
    for table in ("tracker_sources", "tracker_records"):
        db.execute(
            f"delete from {table} where project = ? and source not in "
            f"({', '.join('?' * len(mirrors))})",
            [key, *(mirror or "" for mirror in mirrors)],
        )
