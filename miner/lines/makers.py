"""Which edit made each version of a file, and from which earlier versions.

An edit is what one commit does to one path. It is named by a number that follows from the two.
"""

from collections.abc import Iterable, Sequence
from functools import cached_property
from itertools import groupby
from operator import itemgetter
from typing import NamedTuple

from miner.git.diffs import Change
from miner.git.graph import Graph
from miner.lines.changes import SourceChanges


class Edit(NamedTuple):
    commit: int
    changes: Sequence[Change]  # one, or a merge's from each parent


class Makers:
    """It reads a path's changes when it is first asked about that path."""

    def __init__(self, graph: Graph, changes: SourceChanges) -> None:
        self._graph, self._source = graph, changes
        self._at_path: dict[str, Sequence[tuple[int, Change]]] = {}
        self._edits: dict[int, Edit] = {}
        self._by_blob: dict[str, dict[str, list[int]]] = {}
        self._bases: dict[int, Sequence[int | None]] = {}

    def edit(self, number: int) -> Edit:
        if number not in self._edits:  # the number comes from another reader of the same history
            self.by_blob(self._paths[number % len(self._paths)])
        return self._edits[number]

    def changes_at(self, path: str) -> Sequence[tuple[int, Change]]:
        """Each with its commit, parents first."""
        if path not in self._at_path:
            self._at_path[path] = self._source.at_path(path)
        return self._at_path[path]

    def by_blob(self, path: str) -> dict[str, list[int]]:
        """The edits of a path that end in each blob."""
        if path not in self._by_blob:
            makers = self._by_blob[path] = {}
            for commit, group in groupby(self.changes_at(path), itemgetter(0)):
                changes = [change for _, change in group]
                first = changes[0]
                if first.blob and (first.edited or first.old_path or len(changes) > 1):
                    number = commit * len(self._paths) + self._path_numbers[path]
                    self._edits[number] = Edit(commit, changes)
                    makers.setdefault(first.blob, []).append(number)
        return self._by_blob[path]

    def maker(self, commits: Iterable[int], path: str, blob: str) -> int | None:
        """The last edit behind the first of these commits to have left this blob at this path."""
        edits, contains = self._edits, self._graph.contains
        alike = self.by_blob(path).get(blob, ())
        for commit in commits:
            behind = [e for e in alike if contains(commit, edits[e].commit)]
            if len(behind) == 1:
                return behind[0]
            if behind:
                # Where two branches made the same change, git credits the one merged into.
                last = behind[-1]
                rivals = (
                    e for e in behind[::-1] if not contains(edits[last].commit, edits[e].commit)
                )
                return next((e for e in rivals if self._graph.on_mainline(edits[e].commit)), last)
        return None

    def base(self, commit: int, change: Change) -> int | None:
        """The edit that made the version from which a change starts."""
        path = change.renamed_from or change.path
        return self.maker(self._graph.parents[commit], path, change.old_blob)

    def bases(self, number: int) -> Sequence[int | None]:
        """The base of each of an edit's changes."""
        if number not in self._bases:
            commit, changes = self._edits[number]
            self._bases[number] = tuple(self.base(commit, change) for change in changes)
        return self._bases[number]

    @cached_property
    def _paths(self) -> list[str]:
        return sorted({path for own in self._source.files.values() for path in own})

    @cached_property
    def _path_numbers(self) -> dict[str, int]:
        return {path: number for number, path in enumerate(self._paths)}
