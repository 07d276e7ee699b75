"""Finding the commits that hold other commits' code without descending from them.

A release that is `develop` squashed onto `main` is one. So is a backport that names no source.
"""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence, Set
from functools import lru_cache

from miner.code.edits import Hunk
from miner.common.times import seconds
from miner.git.diffs import Change
from miner.git.graph import Graph
from miner.git.log import Commit
from miner.links.backports import SQUASH, Backport, with_copies

Hunks = Callable[[str, str], Sequence[Hunk] | None]  # between two blobs

_LONGEST_WAIT = 2 * 365 * 86400  # from a commit to its squash
_TELLING = 20  # characters of changed code. Fewer may well be the same by chance


def find_squashes(
    commits: Sequence[Commit],
    graph: Graph,
    changes: Sequence[Sequence[Change]],
    hunks: Hunks,
    known: Iterable[Backport],
    kept: Set[int],
    start: int,
) -> list[Backport]:
    """What each commit from `start` on holds of the `kept` commits, which are on no topic branch.

    `changes` has a merge's own changes too. `known` are the pairs that were found already.
    """
    finder = _Finder(commits, graph, changes, hunks, known)
    found = []
    for commit in range(len(commits)):
        held = finder.held_by(commit) if commit >= start else []
        on_default = graph.on_default_branch
        is_backport = len(held) == 1 and on_default(held[0]) and not on_default(commit)
        found += [Backport(commit, other, "lines" if is_backport else SQUASH) for other in held]
        if commit in kept:
            finder.add(commit)
    return found


class _Finder:
    def __init__(
        self,
        commits: Sequence[Commit],
        graph: Graph,
        changes: Sequence[Sequence[Change]],
        hunks: Hunks,
        known: Iterable[Backport],
    ) -> None:
        self._commits, self._graph, self._hunks = commits, graph, lru_cache(4096)(hunks)
        self._edits = [{c.file_id: c for c in own if c.is_source and c.edited} for own in changes]
        self._makers: defaultdict[tuple[int, str], list[int]] = defaultdict(list)
        # Each commit is listed under one of its files, apart for the mainline and the rest.
        self._listed: defaultdict[tuple[int, bool], list[int]] = defaultdict(list)
        self._sources: defaultdict[int, list[int]] = defaultdict(list)
        self._copies: defaultdict[int, list[int]] = defaultdict(list)  # and squashes
        for commit, source, evidence in known:
            self._copies[source].append(commit)
            if evidence != SQUASH:
                self._sources[commit].append(source)

    def add(self, commit: int) -> None:
        """Let later commits hold this one."""
        edits = self._edits[commit]
        for file_id, change in edits.items():
            self._makers[file_id, change.blob].append(commit)
        if edits and len(self._graph.parents[commit]) == 1:
            self._listed[min(edits), self._graph.on_mainline(commit)].append(commit)

    def held_by(self, commit: int) -> list[int]:
        """The commits whose every change to the source this one newly brings to its branch."""
        if len(self._graph.parents[commit]) != 1 or commit in self._sources:
            return []
        held = sorted(other for other in self._candidates(commit) if self._holds(commit, other))
        for other in held:
            self._copies[other].append(commit)
        return held

    def _candidates(self, commit: int) -> Iterator[int]:
        graph, files = self._graph, self._edits[commit].keys()
        for file_id in files:
            for is_mainline in (False,) if graph.on_mainline(commit) else (False, True):
                if listed := self._listed.get((file_id, is_mainline)):
                    first = bisect_left(listed, self._time(commit) - _LONGEST_WAIT, key=self._time)
                    yield from (
                        other
                        for other in listed[first:]
                        if self._edits[other].keys() <= files and not graph.contains(commit, other)
                    )

    def _time(self, commit: int) -> float:
        return seconds(self._commits[commit].committed)

    def _holds(self, commit: int, other: int) -> bool:
        contains, ours = self._graph.contains, self._edits[commit]
        if any(contains(commit, copy) for copy in self._holders(other)):
            return False
        unsure = [
            (change, ours[file_id])
            for file_id, change in self._edits[other].items()
            if not self._ends_alike(ours[file_id], other)
        ]
        if not all(self._has_lines(whole, part) for part, whole in unsure):
            return False
        is_sure = len(unsure) < len(self._edits[other])
        return is_sure or sum(self._characters(part) for part, _ in unsure) >= _TELLING

    def _holders(self, commit: int) -> set[int]:
        """The commits known to have this one's change, through backports of backports."""
        return with_copies(commit, self._sources, self._copies)

    def _ends_alike(self, change: Change, other: int) -> bool:
        """Whether the change leaves its file just as that commit, or one after it, left it."""
        makers = self._makers.get((change.file_id, change.blob), ()) if change.blob else ()
        return any(self._graph.contains(maker, other) for maker in makers)

    def _has_lines(self, whole: Change, part: Change) -> bool:
        """Whether one change deletes and adds each run of lines that the other does."""
        if not part.blob or not whole.blob:
            return part.blob == whole.blob
        if (part.added or 0) > (whole.added or 0) or (part.deleted or 0) > (whole.deleted or 0):
            return False
        wanted, had = (self._hunks(c.old_blob, c.blob) for c in (part, whole))
        if not wanted or not had:
            return False
        sides = [(_joined(hunk.deleted), _joined(hunk.added)) for hunk in had]
        return all(
            any(_joined(hunk.deleted) in old and _joined(hunk.added) in new for old, new in sides)
            for hunk in wanted
        )

    def _characters(self, change: Change) -> int:
        hunks = self._hunks(change.old_blob, change.blob) or ()
        return sum(len(line.strip()) for hunk in hunks for line in (*hunk.deleted, *hunk.added))


def _joined(lines: Iterable[bytes]) -> bytes:
    """So that `in` finds one run of whole lines in another, however they are indented."""
    return b"\n" + b"".join(line.strip() + b"\n" for line in lines if line.strip())
