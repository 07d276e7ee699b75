"""File identity: one number for a file, through renames and across branches."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import count, groupby
from typing import NamedTuple
from zlib import crc32

from miner.git.diffs import Change
from miner.git.graph import Graph


class _Event(NamedTuple):
    commit: int
    file_id: int | None  # None: the path's file was renamed away


def births(merged: Iterable[Change]) -> Iterator[Change]:
    """Paths that first appear in a merge, as when it moves a subtree or follows a moved folder."""
    for _, group in groupby(merged, lambda change: change.path):
        sides = list(group)
        if all(side.kind in "AR" for side in sides):
            yield next((side for side in reversed(sides) if side.old_path), sides[0])


class Lineage:
    """Give it each commit's changes, parents first; then ask which file a path holds."""

    def __init__(self, graph: Graph, last_file: int = 0) -> None:
        self._graph = graph
        self._events: defaultdict[str, list[_Event]] = defaultdict(list)
        self._new_ids = count(last_file + 1)

    def record(self, commit: int, changes: Iterable[Change], *, settled: bool = False) -> None:
        """A settled commit's files keep the numbers that they have."""
        events: list[tuple[str, int | None]] = []
        for change in changes:
            moved = change.old_path and self._holder(commit, change.old_path)
            if change.old_path and moved:
                events.append((change.old_path, None))
            if change.kind in "AR":
                known = change.file_id if settled else moved
                events.append((change.path, known or self._added(commit, change.path)))
        for path, file_id in events:
            self._events[path].append(_Event(commit, file_id))

    def file_at(self, commit: int, path: str) -> int:
        """The file that arrived at this path last, among the commit's ancestors."""
        events = self._events[path]
        file_id = (len(events) == 1 and events[0].file_id) or self._holder(commit, path)
        return file_id or -crc32(path.encode())  # a path that no commit is known to have added

    def _holder(self, commit: int, path: str) -> int | None:
        for arrived, file_id in reversed(self._events[path]):
            if file_id is not None and self._graph.contains(commit, arrived):
                return file_id
        return None

    def _added(self, commit: int, path: str) -> int:
        """A path restored, or added on two branches, is one file. A path vacated is free."""
        for earlier, file_id in reversed(self._events[path]):
            if file_id is not None:
                return file_id
            if self._graph.contains(commit, earlier):
                break
        return next(self._new_ids)
