"""What an earlier fetch stored, as far as the new commits need it.

The first commits are *settled*: their rows stand. The others are *open*, and are worked out again.
Of a settled commit's changes, only those to files that an open commit touches are read.
"""

import json
from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import chain
from typing import Any, NamedTuple

from sqlite_utils import Database

from miner.git.diffs import Change, Changes
from miner.git.graph import Graph
from miner.git.log import Commit
from miner.history.moves import moving_name
from miner.history.stored import CHANGE_TABLES, stored_changes
from miner.lines.hunks import Patches
from miner.links.backports import Backport
from miner.links.keys import Link
from miner.project import Project
from miner.store.projects import last_head

_IN = "in (select value from json_each(:{}))".format
_NEAR = f"""path {_IN("paths")} or old_path {_IN("paths")}
    or (kind in ('A', 'D') and substr(path, -:length) {_IN("endings")})"""
_WANTED = f"path {_IN('paths')} or file_id {_IN('files')}"
# One edit to another file shows that a commit is no copy, and no opposite, of an open one.
_ONE_OTHER = f"""(commit_hash, path) in (
    select value, (
        select path from changes where project = :project and commit_hash = value
            and is_source and edited and not file_id {_IN("files")} limit 1
    ) from json_each(:commits)
)"""


class Diffs(NamedTuple):
    """What git says of commits, by their hashes."""

    changes: Changes  # a merge has them only if it alone carries a key: what it brought
    merges: Changes  # what each merge changed of its own


class Earlier:
    def __init__(self, db: Database, project: Project, *, reuse: bool) -> None:
        """Without `reuse`, nothing counts as stored."""
        self._db, self._project, self._reuse = db, project.key, reuse
        self._head = last_head(db, project) if reuse else None
        self.patches = Patches(db, project.key, stored=reuse)
        self.commits = dict(self._rows("hash, position", "commits"))
        self._times = dict(self._rows("hash, committed", "commits"))
        columns = "commit_hash, issue_key, role, is_change"
        self._links = {*self._rows(columns, "links"), *self._rows(columns, "unknown_keys")}
        self.carriers = {commit for commit, _, _, is_change in self._links if is_change}

    def _rows(self, columns: str, table: str, rest: str = "", **values: Any) -> list[Any]:
        query = f"select {columns} from {table} where project = :project {rest}"
        values["project"] = self._project
        return self._db.conn.execute(query, values).fetchall() if self._reuse else []

    def settled(self, commits: Sequence[Commit], graph: Graph, links: Iterable[Link]) -> int:
        """How many first commits keep their place, time, links and side of the mainline."""
        if not self._head or self.commits.keys() - graph.position.keys():
            return 0
        moved = (
            at
            for at, commit in enumerate(commits)
            if self.commits.get(commit.hash) != at or self._times[commit.hash] != commit.committed
        )
        linked = {(commits[k.commit].hash, k.key, k.role, k.is_change) for k in links}
        relinked = (graph.position[link[0]] for link in linked ^ self._links)
        turned = graph.first_parents(graph.position[self._head]) ^ graph.first_parents(graph.head)
        return min([next(moved, len(commits)), *relinked, *turned])

    def backports(self, graph: Graph) -> list[Backport]:
        at, rows = graph.position, self._rows("commit_hash, source_hash, evidence", "backports")
        return [Backport(at[commit], at[source], why) for commit, source, why in rows]

    def diffs(self, commits: Sequence[Commit], settled: int, read: Diffs) -> Diffs:
        """Of every stored commit. `read` holds what git has just said of the open ones."""
        found = Diffs({commit: [] for commit in self.commits}, defaultdict(list))
        if not settled:
            self._add(found, "true")
            return found
        opened = json.dumps([commit.hash for commit in commits[settled:]])
        self._add(found, f"commit_hash {_IN('opened')}", opened=opened)
        touched = [c for by_commit in (*found, *read) for own in by_commit.values() for c in own]
        paths, files = self._near(touched)
        condition = f"({_WANTED}) and not commit_hash {_IN('opened')}"
        self._add(found, condition, paths=paths, files=files, opened=opened)
        partial = json.dumps([c.hash for c in commits[:settled] if found.changes[c.hash]])
        for commit, change in stored_changes(
            self._db, self._project, "changes", _ONE_OTHER, files=files, commits=partial
        ):
            if change not in found.changes[commit]:
                found.changes[commit].append(change)
        return found

    def _add(self, found: Diffs, condition: str, **values: Any) -> None:
        for table, changes in zip(CHANGE_TABLES, found, strict=True) if self._reuse else ():
            rows = stored_changes(self._db, self._project, table, condition, **values)
            for commit, change in rows:
                changes[commit].append(change)

    def _near(self, touched: Sequence[Change]) -> tuple[str, str]:
        """The paths and files that these changes may have to do with, as JSON."""
        paths = {path for change in touched for path in (change.path, change.old_path) if path}
        names = {moving_name(change.path) for change in touched if change.kind in "AD"}
        length = min(map(len, names), default=0)
        values = {
            "paths": json.dumps(list(paths)),
            "endings": json.dumps([name[-length:] for name in names]),
            "length": length,
        }
        columns, rest = "distinct path, file_id", f"and ({_NEAR})"
        near = list(chain(*(self._rows(columns, table, rest, **values) for table in CHANGE_TABLES)))
        return json.dumps([row[0] for row in near]), json.dumps([row[1] for row in near])

    def last_file(self, opened: Sequence[Commit]) -> int:
        """The highest number that a settled commit gave a file."""
        rest = f"and kind in ('A', 'R') and not commit_hash {_IN('opened')}"
        hashes = json.dumps([commit.hash for commit in opened])
        found = (self._rows("max(file_id)", table, rest, opened=hashes) for table in CHANGE_TABLES)
        return max([0, *(number or 0 for (number,) in chain(*found))])
