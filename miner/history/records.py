"""A History as rows: writing those that differ from the stored ones, and reading them back."""

import hashlib
import sys
from collections.abc import Iterable, Iterator, Sequence
from importlib.metadata import version
from typing import Any

from sqlite_utils import Database

from miner.common.times import from_epoch
from miner.git.diffs import Change, Changes
from miner.git.graph import Graph
from miner.git.log import Commit
from miner.git.repository import Repository, Tag
from miner.history.assembly import Diffs, History, Known
from miner.history.hunks import Patches
from miner.history.lines import LineHistory
from miner.project import Project
from miner.store.rows import add_rows, update_rows
from miner.store.schema import VERSION

CHANGE_COLUMNS = ", ".join(Change._fields)
_COMMIT_COLUMNS = ", ".join(Commit._fields)
_TIES = (
    ("commit_hash, issue_key, role, cast(is_change as text)", "links"),
    ("commit_hash, issue_key, role, cast(is_change as text)", "unknown_keys"),
    ("commit_hash, source_hash", "backports"),
    ("source_hash, commit_hash", "backports"),
)


def _cache_stamp(repository: Repository) -> str:
    """What a hash means, and so what can be reused, changes with replace refs and with us."""
    stamp = f"{VERSION} {version('defectlab')} {repository.replacements}"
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
        and branch.fetchall() == [(repository.branch, repository.head, " ".join(tips))]
        and set(db.execute(query, [project.key])) == set(map(_tag_row, tags))
    )


def _tag_row(tag: Tag) -> tuple[str, ...]:
    return tag.name, tag.commit, from_epoch(tag.tagged), from_epoch(tag.committed)


def stored_commits(db: Database, project: str) -> list[Commit]:
    """Parents first."""
    query = f"select {_COMMIT_COLUMNS} from commits where project = ? order by position"
    return [Commit(c[0], tuple(c[1].split()), *c[2:]) for c in db.execute(query, [project])]


def stored_history(db: Database, project: str) -> Known:
    query = "select hash, parents like '% %' from commits where project = ? order by position"
    commits = db.execute(query, [project])
    is_merge = dict(commits.fetchall())
    changes: Changes = {commit: [] for commit in is_merge}
    merges: Changes = {commit: [] for commit in is_merge if is_merge[commit]}
    for table, found in (("changes", changes), ("merge_changes", merges)):
        for commit, change in _stored_changes(db, project, table, "true"):
            found[commit].append(change)
    ties: set[tuple[str, ...]] = set()
    for columns, table in _TIES:
        ties.update(db.execute(f"select {columns} from {table} where project = ?", [project]))
    return Known(Diffs(changes, merges, Patches(db, project)), ties)


def stored_lines(db: Database, project: str, graph: Graph) -> LineHistory:
    """It reads from the database as it is asked, so keep that open."""

    def changes() -> list[list[Change]]:
        found: list[list[Change]] = [[] for _ in graph.parents]
        for table, of_merges in (("changes", False), ("merge_changes", True)):
            for commit, change in _stored_changes(db, project, table, "is_source"):
                if (len(graph.parents[at := graph.position[commit]]) > 1) == of_merges:
                    found[at].append(change)
        return found

    return LineHistory(graph, Patches(db, project), changes)


def _stored_changes(
    db: Database, project: str, table: str, condition: str
) -> Iterator[tuple[str, Change]]:
    order = "path" if table == "changes" else "position"
    query = f"""select commit_hash, {CHANGE_COLUMNS} from {table}
        where project = ? and {condition} order by commit_hash, {order}"""
    for row in db.conn.execute(query, [project]):
        yield row[0], Change._make((sys.intern(row[1]), *row[2:]))


def altered(known: Diffs, history: History) -> set[str]:
    """The stored commits whose changes are no longer as they were, or that are gone."""
    now = history.diffs
    return {
        commit
        for stored, found in ((known.changes, now.changes), (known.merges, now.merges))
        for commit, changes in stored.items()
        if (own := found.get(commit, [])) is not changes and own != changes
    }


def store_history(db: Database, key: str, history: History, known: Diffs, stale: set[str]) -> None:
    """`stale` holds the stored commits that are `altered`."""
    commits = history.commits
    for table, is_known in (("links", True), ("unknown_keys", False)):
        links = (link for link in history.links if link.known == is_known)
        rows = ((commits[k.commit].hash, k.key, k.written, k.is_change, k.role) for k in links)
        update_rows(db, table, key, "commit_hash, issue_key, written, is_change, role", rows)
    _store_changes(db, key, history.diffs, known, stale)
    known.patches.store(prune=bool(stale))
    logged = ((c.hash, " ".join(c.parents), *c[2:], at) for at, c in enumerate(commits))
    update_rows(db, "commits", key, f"{_COMMIT_COLUMNS}, position", logged)
    pairs = ((commits[c].hash, commits[source].hash, why) for c, source, why in history.backports)
    update_rows(db, "backports", key, "commit_hash, source_hash, evidence", pairs)
    _store_reverts(db, key, history)
    people = ((*who, *person) for who, person in history.people.items())
    update_rows(db, "people", key, "name, email, person, is_bot", people)


def _store_reverts(db: Database, key: str, history: History) -> None:
    commits, columns = history.commits, "commit_hash, reverted_hash, file_id, is_pure, evidence"
    settled = {commit.hash for commit in commits[: history.settled]}
    stored = db.execute(f"select {columns} from reverts where project = ?", [key])
    rows = [row for row in stored if row[0] in settled]
    rows += [(commits[c].hash, commits[other].hash, *rest) for c, other, *rest in history.reverts]
    update_rows(db, "reverts", key, columns, rows)


def _store_changes(db: Database, key: str, now: Diffs, known: Diffs, stale: set[str]) -> None:
    def unstored(found: Changes) -> Iterable[tuple[str, list[Change]]]:
        # SQLite inserts fastest in the order of its key.
        return ((c, found[c]) for c in sorted(found) if c in stale or c not in known.changes)

    for table in ("changes", "merge_changes"):
        if known.changes:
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
    refs = repository.branch, repository.head, " ".join(tips)
    db.execute(
        """insert or replace into projects
        (key, settings, branch, head, tips, issues_end, commits_end, cache_stamp)
        values (?, ?, ?, ?, ?, ?, ?, ?)""",
        [project.key, project.to_json(), *refs, issues_end or end, end, _cache_stamp(repository)],
    )
