"""Writing a History to the database, and reading back what a later fetch can reuse."""

import hashlib
import sys
import time
from collections.abc import Iterator, Sequence
from importlib.metadata import version
from typing import Any

from sqlite_utils import Database

from miner.git import Repository, Tag
from miner.history import Change
from miner.linking import Life, Link, Linker
from miner.matching import own_versions
from miner.mining import History
from miner.project import Project
from miner.store import replace_rows, seconds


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
    return tag.name, tag.commit, _utc(tag.tagged), _utc(tag.committed)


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
    """Call it after the issues are stored, since commits are linked to them."""
    key, commits, repository = project.key, history.commits, history.repository
    links = list(_linker(db, project).links(commits, history.graph))
    for table, known in (("links", True), ("unknown_keys", False)):
        rows = [
            (commits[k.commit].hash, k.key, k.written, k.is_change)
            for k in links
            if k.known == known
        ]
        replace_rows(db, table, key, sorted(rows))
    replace_rows(db, "changes", key, _change_rows(history, links))
    replace_rows(
        db,
        "commits",
        key,
        (
            (
                c.hash,
                at,
                " ".join(c.parents),
                c.author_name,
                c.author_email,
                _utc(c.authored),
                _utc(c.committed),
                c.message,
            )
            for at, c in enumerate(commits)
        ),
    )
    pairs = (
        (commits[b.commit].hash, commits[b.source].hash, b.evidence) for b in history.backports
    )
    replace_rows(db, "backports", key, pairs)
    replace_rows(db, "people", key, ((*who, *person) for who, person in history.people.items()))
    replace_rows(db, "tags", key, map(_tag_row, tags))
    _store_releases(db, project, history)

    on_branch = (c for at, c in enumerate(commits) if history.graph.on_default_branch(at))
    ends = issues_end, _utc(max(commit.committed for commit in on_branch))
    db.execute(
        "insert or replace into projects values (?, ?, ?, ?, ?, ?, ?)",
        [
            key,
            project.to_json(),
            repository.branch,
            repository.head,
            *ends,
            _cache_stamp(repository),
        ],
    )


def _linker(db: Database, project: Project) -> Linker:
    issues = db.execute(
        "select key, created, resolved from issues where project = ?", [project.key]
    )
    lives = {k: Life(seconds(start), seconds(end) if end else None) for k, start, end in issues}
    query = "select alias, issue_key from issue_aliases where project = ?"
    return Linker(project, lives, dict(db.execute(query, [project.key]).fetchall()))


def _change_rows(history: History, links: Sequence[Link]) -> Iterator[tuple[Any, ...]]:
    """A merge has rows only when it alone carries a key: they are the change that it merged."""
    commits = history.commits
    merges = {k.commit for k in links if k.is_change and len(commits[k.commit].parents) > 1}
    merged = history.merged_touches(sorted(merges))
    # SQLite inserts fastest in the order of its key.
    for commit, position in sorted(history.graph.position.items()):
        for change, file_id, is_source in merged.get(position) or history.touches[position]:
            yield commit, *change, file_id, is_source


def _store_releases(db: Database, project: Project, history: History) -> None:
    names = db.execute("select name from versions where project = ?", [project.key])
    versions = own_versions(project, [name for (name,) in names])
    versions |= {name: release.version for release in history.releases for name in release.names}
    order = {version: index for index, version in enumerate(sorted(set(versions.values())))}
    release_of = {name: release.name for release in history.releases for name in release.names}
    replace_rows(
        db,
        "version_order",
        project.key,
        (
            (name, order[v], v.line, v.is_final, release_of.get(name))
            for name, v in versions.items()
        ),
    )
    replace_rows(
        db,
        "releases",
        project.key,
        (
            (
                r.name,
                order[r.version],
                r.version.line,
                r.tag.name,
                r.commit,
                str(r.date),
                r.tracker_date and str(r.tracker_date),
                r.strays,
                r.previous,
                r.opens_line,
                r.studied,
            )
            for r in history.releases
        ),
    )


def _utc(moment: int) -> str:
    return time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime(moment))
