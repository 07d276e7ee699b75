"""Where a line's code first stood, before it was restyled, renamed in, moved or restored."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import accumulate, islice

from miner.code.edits import Hunk
from miner.code.fragments import fragment, fragment_code
from miner.code.languages import ending_of
from miner.code.likeness import declares, differs_by_hints, substitutions, unstyled
from miner.code.tokens import Tokens
from miner.git.diffs import Change
from miner.git.graph import Graph
from miner.lines.texts import LineHistory, Text

_SPACE = b" \t\r\x0b\x0c"
_DISTINCTIVE = 40  # characters that a block needs before it is taken for moved, not written again
_REACH = 3  # lines on either side that can add to them
_SHIFT = 8  # lines by which a line may shift within a hunk, and still be known through a rename
_SCOPE = 60  # lines around a renamed name in which its new name must not have been in use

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

    def holding(self, word: bytes) -> Iterator[tuple[Change, int]]:
        """The change and the number of each line that has this word in it."""
        end = 0
        while (found := self._text.find(word, end)) >= 0:
            run = bisect_right(self._starts, found) - 1
            _, change, first = self._runs[run]
            yield change, first + self._text.count(b"\n", self._starts[run] + 1, found)
            end = self._text.index(b"\n", found)


class Origins:
    """Lines are named by their ids in `LineHistory`."""

    def __init__(self, graph: Graph, lines: LineHistory) -> None:
        self._graph, self._lines = graph, lines
        self.forerunner = lru_cache(65536)(self._forerunner)
        self.matches = lru_cache(4096)(self._match)
        self._renamings = lru_cache(8192)(self._read_renamings)
        self._deleted = lru_cache(8192)(self._runs_deleted)
        self._former = lru_cache(256)(self._runs_former)

    def origin(self, line: int) -> int:
        while (earlier := self.forerunner(line)) is not None:
            line = earlier
        return line

    def predecessors(self, line: int) -> Sequence[int]:
        """The lines that the hunk which wrote this one replaced."""
        commit, change, number = self._lines.writer(line)
        if (place := self.place(change, number)) is None:
            return ()
        old = self._lines.hunks(change)[place].old
        return self._lines.before(commit, change).ids[old.start - 1 : old.stop - 1] if old else ()

    def place(self, change: Change, number: int) -> int | None:
        """Which of a change's hunks wrote this line."""
        hunks = self._lines.hunks(change)
        place = bisect_right(hunks, number, key=lambda hunk: hunk.new.start) - 1
        return place if place >= 0 and number in hunks[place].new else None

    def deleted(self, commit: int, word: bytes) -> Iterator[tuple[Change, int, bytes]]:
        """The lines with this word in them that a commit deletes: their change, number and text."""
        for change, number in self._deleted(commit).holding(word):
            hunks = self._lines.hunks(change)
            place = bisect_right(hunks, number, key=lambda hunk: hunk.old.start) - 1
            if change.kind == "D":
                yield change, number, self._lines.before(commit, change).lines[number - 1]
            else:
                yield change, number, hunks[place].deleted[number - hunks[place].old.start]

    def _forerunner(self, line: int) -> int | None:
        """The same code one step back, if this line's commit only reformatted or moved it."""
        commit, change, number = self._lines.writer(line)
        if (place := self.place(change, number)) is None:
            return None
        hunk = self._lines.hunks(change)[place]
        if hunk.deleted and (was := self.matches(commit, change, place).get(number)):
            return id_at(self._lines.before(commit, change), was)
        at = number - hunk.new.start
        bare = _bare(hunk.added[at])
        restored = self._former(commit, change).places(bare) if change.kind == "A" else ()
        found = [*restored, *islice(self._deleted(commit).places(bare), 20)]
        best = max(found, key=lambda gone: _shared(hunk.added, at, *gone[2:4]), default=None)
        if not best or _shared(hunk.added, at, *best[2:4]) < _DISTINCTIVE:
            return None
        if best[0] == commit:
            return id_at(self._lines.before(commit, best[1]), best[4])
        return id_at(self._lines.after(*best[:2]), best[4])

    def _match(self, commit: int, change: Change, place: int) -> dict[int, int]:
        """The old number of each line of a hunk whose code is as it was."""
        hunk = self._lines.hunks(change)[place]
        old, new = list(map(_bare, hunk.deleted)), list(map(_bare, hunk.added))
        found = _paired(hunk, old, new)
        if len(found) == len(new):
            return found
        sides = hunk.deleted, hunk.added
        found |= _paired(hunk, *(list(map(unstyled, code_of(change, side))) for side in sides))
        if len(found) == len(new):
            return found
        old_code, new_code = (_tokens_of(change, side) for side in sides)
        for was, now in _unpaired(hunk, found):
            before, after = old_code[was - hunk.old.start], new_code[now - hunk.new.start]
            if now in found or not (before and after):
                continue
            names = substitutions(before, after)
            is_renamed = names and names.items() <= self._renamings(commit, change)
            if is_renamed or differs_by_hints(before, after, ending_of(change.path)):
                found[now] = was
        return found

    def _read_renamings(self, commit: int, change: Change) -> set[tuple[bytes, bytes]]:
        """The names that a change replaces where they are declared, by names that were not in use.

        Anything else that puts one name for another, such as `max` for `min`, may be a bug.
        """
        found = set()
        for hunk in self._lines.hunks(change):
            if not hunk.deleted or len(hunk.deleted) != len(hunk.added):
                continue
            old_code = _tokens_of(change, hunk.deleted)
            new_code = _tokens_of(change, hunk.added)
            for number, before, after in zip(hunk.old, old_code, new_code, strict=True):
                for old, new in (substitutions(before, after) or {}).items():
                    if declares([after], new) and self._is_fresh(commit, change, number, new):
                        found.add((old, new))
        return found

    def _is_fresh(self, commit: int, change: Change, number: int, name: bytes) -> bool:
        lines = self._lines.before(commit, change).lines
        around = lines[max(number - _SCOPE, 0) : number + _SCOPE]
        suspects = [line for line in around if name in line]
        return not any(name in line for line in _tokens_of(change, suspects))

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


def id_at(text: Text, number: int) -> int | None:
    return text.ids[number - 1] if number <= len(text.ids) else None


def code_of(change: Change, lines: Sequence[bytes]) -> list[bytes]:
    """Some lines of a change's hunk, without their comments."""
    return fragment_code(lines, ending_of(change.path))


def _tokens_of(change: Change, lines: Sequence[bytes]) -> Tokens:
    return fragment(lines, ending_of(change.path)).tokens()


def _unpaired(hunk: Hunk, paired: dict[int, int]) -> Iterator[tuple[int, int]]:
    """Each new line that has no old one yet, with the free old lines near its place."""
    taken = set(paired.values())
    for at, now in enumerate(hunk.new):
        if now not in paired:
            level = at * len(hunk.old) // len(hunk.new)
            near = hunk.old[max(level - _SHIFT, 0) : level + _SHIFT]
            yield from ((was, now) for was in near if was not in taken)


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
