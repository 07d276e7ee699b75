"""Reading a stored history back."""

import sys
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from operator import itemgetter
from typing import Any

from sqlite_utils import Database

from miner.git.diffs import Change
from miner.git.graph import Graph
from miner.git.log import Commit
from miner.lines.hunks import Patches
from miner.lines.texts import LineHistory
from miner.store.cache import cache_of

CHANGE_COLUMNS = ", ".join(Change._fields)
COMMIT_COLUMNS = ", ".join(Commit._fields)
CHANGE_TABLES = ("changes", "merge_changes")


def stored_commits(db: Database, project: str) -> list[Commit]:
    """Parents first."""
    query = f"select {COMMIT_COLUMNS} from commits where project = ? order by position"
    return [Commit(c[0], tuple(c[1].split()), *c[2:]) for c in db.execute(query, [project])]


def stored_changes(
    db: Database, project: str, table: str, condition: str, **values: Any
) -> Iterator[tuple[str, Change]]:
    """Each with its commit's hash. `values` are the condition's parameters."""
    order = "path" if table == "changes" else "position"
    query = f"""select commit_hash, {CHANGE_COLUMNS} from {table}
        where project = :project and ({condition}) order by commit_hash, {order}"""
    intern = sys.intern  # paths and blobs recur
    for row in db.conn.execute(query, {"project": project, **values}):
        yield row[0], Change._make((intern(row[1]), *row[2:-2], intern(row[-2]), intern(row[-1])))


def stored_lines(db: Database, project: str, graph: Graph) -> LineHistory:
    """It reads from the database as it is asked, so keep that open."""
    changes = _StoredChanges(db, project, graph)
    return LineHistory(graph, Patches(db, project), changes, cache_of(db, project))


class _StoredChanges:
    """No index leads from a path to its rows, so one scan lists the commits of each."""

    def __init__(self, db: Database, project: str, graph: Graph) -> None:
        self._db, self._project, self._graph = db, project, graph
        self._hashes = list(graph.position)

    @cached_property
    def files(self) -> Mapping[int, Sequence[str]]:
        found: dict[int, list[str]] = {}
        for path, listed in self._listing.items():
            for file_id in {file_id for _, file_id, _ in listed}:
                found.setdefault(file_id, []).append(path)
        return found

    def of_commit(self, commit: int) -> Sequence[Change]:
        condition, table = "commit_hash = :commit and is_source", self._table(commit)
        rows = self._rows(table, condition, commit=self._hashes[commit])
        return [change for _, change in rows]

    def at_path(self, path: str) -> Sequence[tuple[int, Change]]:
        condition = "commit_hash in (select value from json_each(:commits)) and path = :path"
        found = []
        for table, file_id, commits in self._listing.get(path, ()):
            for name, change in self._rows(table, condition, commits=commits, path=path):
                commit = self._graph.position[name]
                if change.file_id == file_id and table == self._table(commit):
                    found.append((commit, change))
        return sorted(found, key=itemgetter(0))

    @cached_property
    def _listing(self) -> dict[str, list[tuple[str, int, str]]]:
        """For each path: a table, a file, and as JSON the commits that have such a row."""
        found: dict[str, list[tuple[str, int, str]]] = {}
        for table in CHANGE_TABLES:
            query = f"""select path, file_id, json_group_array(commit_hash) from {table}
                where project = ? and is_source group by 1, 2"""
            for path, file_id, commits in self._db.conn.execute(query, [self._project]):
                found.setdefault(path, []).append((table, file_id, commits))
        return found

    def _table(self, commit: int) -> str:
        """A merge's rows in `changes` say what it brought, not what it changed of its own."""
        return "merge_changes" if len(self._graph.parents[commit]) > 1 else "changes"

    def _rows(self, table: str, condition: str, **values: str) -> Iterator[tuple[str, Change]]:
        return stored_changes(self._db, self._project, table, condition, **values)
