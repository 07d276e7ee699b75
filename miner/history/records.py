"""A History as rows: writing those that differ from the stored ones."""

import hashlib
import json
from collections.abc import Iterable, Sequence
from typing import Any

from sqlite_utils import Database

from miner.common.libraries import library_versions
from miner.common.times import from_epoch
from miner.git.diffs import Change, Changes
from miner.git.process import require_git
from miner.git.repository import Repository, Tag
from miner.history.assembly import History
from miner.history.earlier import Earlier
from miner.history.ignored import ignored_commits
from miner.history.stored import CHANGE_COLUMNS, CHANGE_TABLES, COMMIT_COLUMNS
from miner.project import Project
from miner.store.rows import add_rows, update_rows
from miner.store.schema import VERSION


def _libraries() -> str:
    return json.dumps(library_versions() | {"git": require_git()})


def _cache_stamp(repository: Repository) -> str:
    """What can be reused changes with replace refs, with us and with our libraries."""
    stamp = f"{VERSION} {_libraries()} {repository.replacements}"
    return hashlib.sha256(stamp.encode()).hexdigest()


def can_reuse(db: Database, project: Project, repository: Repository) -> bool:
    stored = db.execute("select cache_stamp from projects where key = ?", [project.key])
    return stored.fetchall() == [(_cache_stamp(repository),)]


def holds_refs(
    db: Database, project: Project, repository: Repository, tips: Sequence[str], tags: Sequence[Tag]
) -> bool:
    """Whether the stored history is that of these branches and tags."""
    branch = db.execute("select branch, head, tips from projects where key = ?", [project.key])
    query = "select name, commit_hash, tagged, committed from tags where project = ?"
    return (
        can_reuse(db, project, repository)
        and branch.fetchall() == [_refs(repository, tips)]
        and set(db.execute(query, [project.key])) == set(map(_tag_row, tags))
    )


def _refs(repository: Repository, tips: Sequence[str]) -> tuple[str, str, str]:
    """A branch's name gives it a role, so renaming it can change labels and move no tip."""
    roles = {"development": repository.development, "maintenance": repository.maintenance}
    marked = [f"{role}:{tip}" for role, own in roles.items() for tip in own if tip in tips]
    return repository.branch, repository.head, " ".join([*tips, *marked])


def _tag_row(tag: Tag) -> tuple[str, ...]:
    return tag.name, tag.commit, from_epoch(tag.tagged), from_epoch(tag.committed)


def store_history(db: Database, key: str, history: History, earlier: Earlier) -> None:
    commits, settled = history.commits, history.settled
    for table, is_known in (("links", True), ("unknown_keys", False)):
        links = (link for link in history.links if link.known == is_known)
        rows = ((commits[k.commit].hash, k.key, k.written, k.is_change, k.role) for k in links)
        update_rows(db, table, key, "commit_hash, issue_key, written, is_change, role", rows)
    _store_changes(db, key, history, earlier)
    earlier.patches.store(prune=bool(history.altered))
    opened = enumerate(commits[settled:], start=settled)
    logged = ((c.hash, " ".join(c.parents), *c[2:], at) for at, c in opened)
    columns = f"{COMMIT_COLUMNS}, position"
    update_rows(db, "commits", key, columns, logged, among=f"position >= {settled}")
    pairs = ((commits[c].hash, commits[source].hash, why) for c, source, why in history.backports)
    update_rows(db, "backports", key, "commit_hash, source_hash, evidence", pairs)
    _store_reverts(db, key, history)
    ignored = ((commits[commit].hash,) for commit in sorted(ignored_commits(history)))
    update_rows(db, "ignored_commits", key, "commit_hash", ignored)
    people = ((*who, *person) for who, person in history.people.items())
    update_rows(db, "people", key, "name, email, person, is_bot", people)


def _store_reverts(db: Database, key: str, history: History) -> None:
    commits, columns = history.commits, "commit_hash, reverted_hash, file_id, is_pure, evidence"
    settled = {commit.hash for commit in commits[: history.settled]}
    stored = db.execute(f"select {columns} from reverts where project = ?", [key])
    rows = [row for row in stored if row[0] in settled]
    rows += [(commits[c].hash, commits[other].hash, *rest) for c, other, *rest in history.reverts]
    update_rows(db, "reverts", key, columns, rows)


def _store_changes(db: Database, key: str, history: History, earlier: Earlier) -> None:
    now, stale = history.diffs, history.altered

    def unstored(found: Changes) -> Iterable[tuple[str, list[Change]]]:
        # SQLite inserts fastest in the order of its key.
        return ((c, found[c]) for c in sorted(found.keys() - (earlier.commits.keys() - stale)))

    for table in CHANGE_TABLES:
        if earlier.commits:
            delete = f"delete from {table} where project = ? and commit_hash = ?"
            db.conn.executemany(delete, ((key, commit) for commit in stale))
        else:
            db.execute(f"delete from {table} where project = ?", [key])
    rows: Iterable[tuple[Any, ...]]
    rows = ((commit, *change) for commit, changes in unstored(now.changes) for change in changes)
    add_rows(db, "changes", key, f"commit_hash, {CHANGE_COLUMNS}", rows)
    rows = ((c, n, *change) for c, own in unstored(now.merges) for n, change in enumerate(own))
    add_rows(db, "merge_changes", key, f"commit_hash, position, {CHANGE_COLUMNS}", rows)


def store_unmerged(db: Database, key: str, history: History, shipped: Iterable[str]) -> None:
    """The commits that only topic branches hold."""
    repository, graph = history.repository, history.graph
    tips = {repository.head, *repository.development, *repository.maintenance, *shipped}
    held = graph.behind(tips & graph.position.keys())
    rows = ((commit.hash,) for at, commit in enumerate(history.commits) if at not in held)
    update_rows(db, "unmerged", key, "commit_hash", rows)


def store_refs(
    db: Database,
    project: Project,
    history: History,
    tips: Sequence[str],
    tags: Sequence[Tag],
    issues_end: str | None,
) -> None:
    """Where the fetch ended. Without issues, the data ends with the commits."""
    repository, graph = history.repository, history.graph
    update_rows(
        db, "tags", project.key, "name, commit_hash, tagged, committed", map(_tag_row, tags)
    )
    developed = graph.behind([repository.head, *repository.development])
    end = max(history.commits[commit].committed for commit in developed)
    refs, stamps = _refs(repository, tips), (_cache_stamp(repository), _libraries())
    db.execute(
        """insert or replace into projects
        (key, settings, branch, head, tips, issues_end, commits_end, cache_stamp, libraries)
        values (?, ?, ?, ?, ?, ?, ?, ?, ?)""",
        [project.key, project.to_json(), *refs, issues_end or end, end, *stamps],
    )
