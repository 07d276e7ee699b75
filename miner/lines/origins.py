"""Where a line's code first stood, before it was reformatted, moved or restored."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from functools import cache, lru_cache
from itertools import accumulate, islice

from miner.code.edits import Hunk
from miner.git.diffs import Change
from miner.git.graph import Graph
from miner.lines.texts import LineHistory, Text

_SPACE = b" \t\r\x0b\x0c"
_DISTINCTIVE = 40  # characters that a block needs before it is taken for moved, not written again
_REACH = 3  # lines on either side that can add to them

# A deleted line: its commit and change, the lines deleted with it, its place there, its number.
_Gone = tuple[int, Change, Sequence[bytes], int, int]
# Lines deleted together: their commit and change, their text, the first one's number.
_Run = tuple[int, Change, Sequence[bytes], int]


class _Pile:
    """Runs of lines as one bare text. Few are asked about, so it is searched, not indexed."""

    def __init__(self, runs: Sequence[_Run]) -> None:
        texts = [_bare(b"\n".join([b"", *lines, b""])) for _, _, lines, _ in runs]
        self._runs = [(commit, change, first) for commit, change, _, first in runs]
        self._text, self._starts = b"".join(texts), [0, *accumulate(map(len, texts))]

    def places(self, bare: bytes) -> Iterator[_Gone]:
        end = 0
        while (found := self._text.find(b"\n" + bare + b"\n", end)) >= 0:
            run = bisect_right(self._starts, found) - 1
            (commit, change, first), end = self._runs[run], self._starts[run + 1]
            lines = self._text[self._starts[run] + 1 : end - 1].split(b"\n")
            at = -1
            for _ in range(lines.count(bare)):
                at = lines.index(bare, at + 1)
                yield commit, change, lines, at, first + at


class Origins:
    """Lines are named by their ids in `LineHistory`."""

    def __init__(self, graph: Graph, lines: LineHistory) -> None:
        self._graph, self._lines = graph, lines
        self.forerunner = cache(self._forerunner)
        self._matches = lru_cache(4096)(self._match)
        self._deleted = lru_cache(4096)(self._runs_deleted)
        self._former = lru_cache(256)(self._runs_former)

    def origin(self, line: int) -> int:
        while (earlier := self.forerunner(line)) is not None:
            line = earlier
        return line

    def predecessors(self, line: int) -> Sequence[int]:
        """The lines that the hunk which wrote this one replaced."""
        commit, change, number = self._lines.writer(line)
        if (place := self._place(change, number)) is None:
            return ()
        old = self._lines.hunks(change)[place].old
        return self._lines.before(commit, change).ids[old.start - 1 : old.stop - 1] if old else ()

    def _place(self, change: Change, number: int) -> int | None:
        hunks = self._lines.hunks(change)
        place = bisect_right(hunks, number, key=lambda hunk: hunk.new.start) - 1
        return place if place >= 0 and number in hunks[place].new else None

    def _forerunner(self, line: int) -> int | None:
        """The same code one step back, if this line's commit only reformatted or moved it."""
        commit, change, number = self._lines.writer(line)
        if (place := self._place(change, number)) is None:
            return None
        hunk = self._lines.hunks(change)[place]
        if hunk.deleted and (was := self._matches(commit, change, place).get(number)):
            return _id(self._lines.before(commit, change), was)
        at = number - hunk.new.start
        bare = _bare(hunk.added[at])
        restored = self._former(commit, change).places(bare) if change.kind == "A" else ()
        found = [*restored, *islice(self._deleted(commit).places(bare), 20)]
        best = max(found, key=lambda gone: _shared(hunk.added, at, *gone[2:4]), default=None)
        if not best or _shared(hunk.added, at, *best[2:4]) < _DISTINCTIVE:
            return None
        if best[0] == commit:
            return _id(self._lines.before(commit, best[1]), best[4])
        return _id(self._lines.after(*best[:2]), best[4])

    def _match(self, commit: int, change: Change, place: int) -> dict[int, int]:
        """The old number of each line of a hunk whose code is as it was."""
        hunk = self._lines.hunks(change)[place]
        old, new = list(map(_bare, hunk.deleted)), list(map(_bare, hunk.added))
        if old != new and _may_differ_in_comments(old, new):
            old = list(map(_bare, self._lines.before(commit, change).code(hunk.old)))
            new = list(map(_bare, self._lines.after(commit, change).code(hunk.new)))
        return _paired(hunk, old, new)

    def _runs_deleted(self, commit: int) -> _Pile:
        runs: list[_Run] = []
        for change in self._lines.changes(commit):
            if change.kind == "D":
                runs.append((commit, change, self._lines.before(commit, change).lines, 1))
            hunks = self._lines.hunks(change) if change.deleted else ()
            runs += ((commit, change, h.deleted, h.old.start) for h in hunks if h.deleted)
        return _Pile(runs)

    def _runs_former(self, commit: int, change: Change) -> _Pile:
        """A file that is restored, or moved in two commits, as it last was."""
        for earlier, edit in reversed(self._lines.edits(change.file_id)):
            if earlier < commit and edit.blob and self._graph.contains(commit, earlier):
                return _Pile([(earlier, edit, self._lines.after(earlier, edit).lines, 1)])
        return _Pile([])


def _bare(line: bytes) -> bytes:
    return line.translate(None, _SPACE)


def _id(text: Text, number: int) -> int | None:
    return text.ids[number - 1] if number <= len(text.ids) else None


def _may_differ_in_comments(old: list[bytes], new: list[bytes]) -> bool:
    changed = b"".join(set(old).symmetric_difference(new))
    return any(mark in changed for mark in (b"//", b"/*", b"*/", b"#"))


def _paired(hunk: Hunk, old: list[bytes], new: list[bytes]) -> dict[int, int]:
    if b"".join(old) == b"".join(new):
        # Lines may have been joined or split: each goes back to where its first character was.
        ends, starts = list(accumulate(map(len, old))), accumulate(map(len, new), initial=0)
        places = (min(bisect_right(ends, start), len(old) - 1) for start in starts)
        return {number: hunk.old[place] for number, place in zip(hunk.new, places, strict=False)}
    unused: dict[bytes, list[int]] = {}
    for number, code in zip(reversed(hunk.old), reversed(old), strict=True):
        unused.setdefault(code, []).append(number)
    return {
        n: unused[code].pop() for n, code in zip(hunk.new, new, strict=True) if unused.get(code)
    }


def _shared(one: Sequence[bytes], at: int, other: Sequence[bytes], there: int) -> int:
    """The characters in the run of equal lines around these two."""
    total = len(_bare(one[at]))
    for step in (-1, 1):
        for offset in range(step, step * (_REACH + 1), step):
            a, b = at + offset, there + offset
            if not (0 <= a < len(one) and 0 <= b < len(other)) or _bare(one[a]) != _bare(other[b]):
                break
            total += len(_bare(one[a]))
    return total
