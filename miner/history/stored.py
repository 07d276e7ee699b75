"""Reading a stored history back."""

import sys
from collections.abc import Iterator
from typing import Any

from sqlite_utils import Database

from miner.git.diffs import Change
from miner.git.graph import Graph
from miner.git.log import Commit
from miner.lines.hunks import Patches
from miner.lines.texts import LineHistory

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
    for row in db.conn.execute(query, {"project": project, **values}):
        yield row[0], Change._make((sys.intern(row[1]), *row[2:]))


def stored_lines(db: Database, project: str, graph: Graph) -> LineHistory:
    """It reads from the database as it is asked, so keep that open."""

    def changes() -> list[list[Change]]:
        found: list[list[Change]] = [[] for _ in graph.parents]
        for table, of_merges in zip(CHANGE_TABLES, (False, True), strict=True):
            for commit, change in stored_changes(db, project, table, "is_source"):
                if (len(graph.parents[at := graph.position[commit]]) > 1) == of_merges:
                    found[at].append(change)
        return found

    return LineHistory(graph, Patches(db, project), changes)
