"""Writing a History to the database, and reading back what a later fetch can reuse."""

import hashlib
import sys
from collections.abc import Sequence
from importlib.metadata import version

from sqlite_utils import Database

from miner.common.times import from_epoch
from miner.git.diffs import Change
from miner.git.log import Commit
from miner.git.repository import Repository, Tag
from miner.history.assembly import History
from miner.project import Project
from miner.store.rows import replace_rows

CHANGE_COLUMNS = ", ".join(Change._fields)
_COMMIT_COLUMNS = ", ".join(Commit._fields)


def _cache_stamp(repository: Repository) -> str:
    """What a hash means, and so what can be reused, changes with replace refs and with us."""
    return hashlib.sha256(f"{version('defectlab')} {repository.replacements}".encode()).hexdigest()


def can_reuse(db: Database, project: Project, repository: Repository) -> bool:
    stored = db.execute("select cache_stamp from projects where key = ?", [project.key])
    return stored.fetchall() == [(_cache_stamp(repository),)]


def holds_refs(db: Database, project: Project, repository: Repository, tags: Sequence[Tag]) -> bool:
    """Whether the stored history is that of this branch and these tags."""
    branch = db.execute("select branch, head from projects where key = ?", [project.key])
    query = "select name, commit_hash, tagged, committed from tags where project = ?"
    return (
        can_reuse(db, project, repository)
        and branch.fetchall() == [(repository.branch, repository.head)]
        and set(db.execute(query, [project.key])) == set(map(_tag_row, tags))
    )


def _tag_row(tag: Tag) -> tuple[str, ...]:
    return tag.name, tag.commit, from_epoch(tag.tagged), from_epoch(tag.committed)


def stored_changes(db: Database, project: Project) -> dict[str, list[Change]]:
    hashes = db.execute("select hash from commits where project = ?", [project.key])
    known: dict[str, list[Change]] = {commit: [] for (commit,) in hashes}
    query = """select commit_hash, path, case kind when 'R' then old_path end,
            kind, added, deleted, edited
        from changes where project = ?"""
    for commit, path, *rest in db.execute(query, [project.key]):
        known[commit].append(Change(sys.intern(path), *rest))
    return known


def store_history(
    db: Database, project: Project, history: History, tags: Sequence[Tag], issues_end: str
) -> None:
    key, commits, repository = project.key, history.commits, history.repository
    for table, known in (("links", True), ("unknown_keys", False)):
        links = (link for link in history.links if link.known == known)
        rows = sorted((commits[k.commit].hash, k.key, k.written, k.is_change) for k in links)
        replace_rows(db, table, key, "commit_hash, issue_key, written, is_change", rows)
    # SQLite inserts fastest in the order of its key.
    changes = (
        (commit, *change)
        for commit, at in sorted(history.graph.position.items())
        for change in history.merged.get(at) or history.changes[at]
    )
    replace_rows(db, "changes", key, f"commit_hash, {CHANGE_COLUMNS}", changes)
    logged = ((at, c.hash, " ".join(c.parents), *c[2:]) for at, c in enumerate(commits))
    replace_rows(db, "commits", key, f"position, {_COMMIT_COLUMNS}", logged)
    pairs = ((commits[c].hash, commits[source].hash, why) for c, source, why in history.backports)
    replace_rows(db, "backports", key, "commit_hash, source_hash, evidence", pairs)
    people = ((*who, *person) for who, person in history.people.items())
    replace_rows(db, "people", key, "name, email, person, is_bot", people)
    replace_rows(db, "tags", key, "name, commit_hash, tagged, committed", map(_tag_row, tags))

    end = max(c.committed for at, c in enumerate(commits) if history.graph.on_default_branch(at))
    state = repository.branch, repository.head, issues_end, end, _cache_stamp(repository)
    db.execute(
        """insert or replace into projects
        (key, settings, branch, head, issues_end, commits_end, cache_stamp)
        values (?, ?, ?, ?, ?, ?, ?)""",
        [key, project.to_json(), *state],
    )


def stored_commits(db: Database, project: str) -> list[Commit]:
    """Parents first."""
    query = f"select {_COMMIT_COLUMNS} from commits where project = ? order by position"
    return [Commit(c[0], tuple(c[1].split()), *c[2:]) for c in db.execute(query, [project])]
