"""Finding the commits that undo another commit's change, file by file."""

import re
from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache, lru_cache
from itertools import chain, groupby
from typing import NamedTuple

from miner.code.edits import Hunk
from miner.common.times import seconds
from miner.git.diffs import Change
from miner.git.graph import Graph
from miner.git.log import Commit, own_words
from miner.links.backports import Backport
from miner.links.keys import Link
from miner.links.references import References

_UNDOING = re.compile(
    r"\b(?:revert|undo|undid|back(?:ing|ed|s)?\b.{0,20}\bout\b|backout|roll(?:ing|ed|s)?.?back"
    r"|reverse.merg|reappl)|-c ?-\d",
    re.I,
)
_PARTLY = re.compile(r"\b(?:part|partial|partly|partially|some|half|portion)\b", re.I)
_QUOTED = re.compile(r'(?:Revert(?:s|ed|ing)?|Reapply):? "(.+)"', re.I)
_SOON = 30 * 86400
_MOST_AT_ONCE = 20  # commits to one file that a single revert is tried against
_MOST_NAMED = 1000  # how many of a file's commits back a message can name one


class Revert(NamedTuple):
    commit: int
    reverted: int
    file_id: int
    is_pure: bool  # it does nothing else to the file
    evidence: str


class _Edit(NamedTuple):
    commit: int
    change: Change


def find_reverts(
    commits: Sequence[Commit],
    graph: Graph,
    references: References,
    changes: Sequence[Sequence[Change]],
    links: Iterable[Link],
    backports: Iterable[Backport],
    hunks: Callable[[Change], Sequence[Hunk]],
    start: int = 0,
) -> list[Revert]:
    """A message may say what is reverted, but the lines must bear it out. `changes` are each
    commit's own, or what a merge that alone carries a key brought. Those before `start` are
    not asked."""
    finder = _Finder(commits, graph, references, changes, links, backports, hunks, start)
    found = sorted(r for commit in range(start, len(commits)) for r in finder.reverts(commit))
    # A file can stand under two paths. Its revert is pure only if it is so in both.
    return [next(alike) for _, alike in groupby(found, lambda revert: revert[:3])]


class _Finder:
    def __init__(
        self,
        commits: Sequence[Commit],
        graph: Graph,
        references: References,
        changes: Sequence[Sequence[Change]],
        links: Iterable[Link],
        backports: Iterable[Backport],
        hunks: Callable[[Change], Sequence[Hunk]],
        start: int,
    ) -> None:
        self._commits, self._graph, self._hunks = commits, graph, hunks
        self._net = lru_cache(4096)(self._count)
        self._time = cache(lambda commit: seconds(commits[commit].committed))
        self._references = references
        self._changes = [[c for c in own if c.is_source and c.edited] for own in changes]
        self._edits: defaultdict[int, list[_Edit]] = defaultdict(list)
        self._sized: defaultdict[tuple[int, int, int], list[_Edit]] = defaultdict(list)
        files = {change.file_id for own in self._changes[start:] for change in own}
        for commit, own in enumerate(self._changes):
            for change in [change for change in own if change.file_id in files]:
                self._edits[change.file_id].append(edit := _Edit(commit, change))
                self._sized[change.file_id, change.added or 0, change.deleted or 0].append(edit)
        self._cited: defaultdict[int, set[str]] = defaultdict(set)
        self._keys: defaultdict[int, set[str]] = defaultdict(set)
        for link in links:
            self._cited[link.commit].add(link.key)
            if link.role != "mention":
                self._keys[link.commit].add(link.key)
        self._copies: defaultdict[int, set[int]] = defaultdict(set)
        for commit, source, _ in backports:
            self._copies[commit].add(source)
            self._copies[source].add(commit)

    def reverts(self, commit: int) -> Iterator[Revert]:
        if not (changes := self._changes[commit]):
            return
        words = own_words(self._commits[commit].message)
        says_so = bool(_UNDOING.search(words))
        named = self._named(commit, words) if says_so else set()
        quoted = _QUOTED.findall(words) if says_so else []
        inverses: dict[int, list[Change]] = defaultdict(list)
        for change in changes:
            if says_so and (found := self._as_said(commit, change, named, quoted, words)):
                yield from found
            elif (other := self._inverse(commit, change, says_so=says_so)) is not None:
                inverses[other].append(change)
        for other, undone in inverses.items():
            if self._is_meant(commit, other, undone, says_so=says_so):
                yield from (Revert(commit, other, c.file_id, True, "patch") for c in undone)

    def _named(self, commit: int, words: str) -> set[int]:
        """A merge stands for what it brought, and a commit for its copies so far."""
        references = self._references
        named = {*references.by_hash(words), *references.by_revision(commit, words)}
        merges = [other for other in named if len(self._graph.parents[other]) > 1]
        named.update(*map(self._graph.merged_by, merges))
        for _ in range(2):
            copies = (self._copies.get(other, ()) for other in named if other < commit)
            named |= {copy for copy in chain(*copies) if copy < commit}
        return named

    def _as_said(
        self, commit: int, change: Change, named: set[int], quoted: list[str], words: str
    ) -> list[Revert]:
        """What the message names, by hash, revision, subject or key, if this change undoes it."""
        earlier = _before(commit, self._edits[change.file_id], _MOST_NAMED)
        by_subject = [e for e in earlier if quoted and self._subject(e.commit) in quoted]
        by_key = [e for e in earlier if self._keys.get(e.commit, set()) & self._cited[commit]]
        if certain := self._behind(commit, [e for e in earlier if e.commit in named] or by_subject):
            undone = self._undone(change, certain, exactly=bool(_PARTLY.search(words)))
            if undone[0]:
                return [Revert(commit, c, change.file_id, undone[1], "named") for c in undone[0]]
        others, is_pure = self._undone(change, self._behind(commit, by_key), exactly=True)
        return [Revert(commit, other, change.file_id, is_pure, "key") for other in others]

    def _undone(
        self, change: Change, edits: list[_Edit], *, exactly: bool
    ) -> tuple[list[int], bool]:
        """The longest run of the newest edits that a change undoes, and whether that is all.

        Unless `exactly`, lines that were edited in between may stand in for some of theirs.
        """
        mine, theirs = self._net(change), Counter[bytes]()
        best: tuple[list[int], bool] = [], False
        for count, (_, other) in enumerate(edits, start=1):
            theirs.update(self._net(other))
            back = sum(
                min(abs(n), abs(mine[line])) for line, n in theirs.items() if n * mine[line] < 0
            )
            left, extra = (sum(map(abs, net.values())) - back for net in (theirs, mine))
            is_whole = not left and bool(back or not (extra or exactly))
            if is_whole or (not exactly and back and left <= min(extra, back)):
                best = [edit.commit for edit in edits[:count]], extra <= left
                if not (left or extra):
                    break
        return best

    def _inverse(self, commit: int, change: Change, *, says_so: bool) -> int | None:
        """The newest earlier change of which this one is the exact opposite."""
        sized = self._sized.get((change.file_id, change.deleted or 0, change.added or 0), [])
        if not sized or sized[0].commit >= commit:
            return None
        near = [
            edit
            for edit in _before(commit, sized, _MOST_AT_ONCE)
            if self._is_soon(edit.commit, commit) or self._share_key(edit.commit, commit)
        ]
        if not any(
            self._is_meant(commit, e.commit, self._changes[commit], says_so=says_so) for e in near
        ):
            return None  # even if all its files were undone, which spares reading their lines
        for other, earlier in reversed(near):
            if self._graph.contains(commit, other) and self._is_opposite(change, earlier):
                return other
        return None

    def _is_opposite(self, change: Change, earlier: Change) -> bool:
        if (earlier.old_blob, earlier.blob) == (change.blob, change.old_blob):
            return True
        if not (change.blob and earlier.blob):
            return False  # a deleted file's lines are not kept
        mine = {line: -n for line, n in self._net(change).items()}
        return bool(mine) and mine == dict(self._net(earlier))

    def _is_meant(self, commit: int, other: int, undone: list[Change], *, says_so: bool) -> bool:
        """Later work may happen to take a line out again, which is no verdict on its author."""
        is_whole = len(undone) == len(self._changes[other]) == len(self._changes[commit])
        return says_so or is_whole or self._share_key(commit, other)

    def _count(self, change: Change) -> Counter[bytes]:
        """How many more times each line stands in the file afterwards."""
        net = Counter[bytes]()
        for hunk in self._hunks(change):
            net.update(map(bytes.rstrip, hunk.added))
            net.subtract(map(bytes.rstrip, hunk.deleted))
        return Counter({line: n for line, n in net.items() if n and line})

    def _behind(self, commit: int, edits: list[_Edit]) -> list[_Edit]:
        """The edits in a commit's own history, newest first."""
        behind = [edit for edit in reversed(edits) if self._graph.contains(commit, edit.commit)]
        return behind[:_MOST_AT_ONCE]

    def _share_key(self, one: int, other: int) -> bool:
        return not self._keys.get(one, set()).isdisjoint(self._keys.get(other, ()))

    def _is_soon(self, earlier: int, later: int) -> bool:
        return self._time(later) - self._time(earlier) <= _SOON

    def _subject(self, commit: int) -> str:
        return self._commits[commit].message.strip().partition("\n")[0].strip()


def _before(commit: int, edits: list[_Edit], most: int) -> list[_Edit]:
    end = bisect_left(edits, commit, key=lambda edit: edit.commit)
    return edits[max(end - most, 0) : end]
