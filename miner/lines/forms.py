"""A line's earlier forms: which commits edited it, and which of its words each of them brought."""

from collections.abc import Sequence, Set
from functools import lru_cache
from itertools import islice
from typing import NamedTuple

from miner.code.edits import Hunk
from miner.code.likeness import likeness, words
from miner.git.diffs import Change
from miner.lines.origins import Origins, code_of, id_at
from miner.lines.texts import LineHistory

Words = frozenset[bytes]

_NO_WORDS: Words = frozenset()
_MOST_STEPS = 40
_ALIKE_IN_PLACE = 0.4  # the likeness from which a replaced line is an earlier form
_ALIKE_ELSEWHERE = 0.7  # the same, for one that the commit deleted in another place or file
_DISTINCTIVE = 20  # characters that the two must share then
_REACH = 150  # lines of a long hunk that are compared, on each side of the line's own place
_MOST_HITS = 20
_BESIDE = 4  # lines on each side


class Step(NamedTuple):
    """What one commit did to a line."""

    commit: int
    line: int  # its id afterwards
    brought: Words
    dropped: Words
    keeps_behaviour: bool  # it only reformatted or moved the line, or renamed something in it


class _Written(NamedTuple):
    """A line as its commit added it."""

    commit: int
    change: Change
    place: int  # of its hunk in the change
    hunk: Hunk
    at: int  # its own place among the hunk's added lines
    words: Words


class _Form(NamedTuple):
    line: int
    words: Words


class Forms:
    """Lines are named by their ids in `LineHistory`. `ignored` commits never change behaviour."""

    def __init__(self, lines: LineHistory, origins: Origins, ignored: Set[int]) -> None:
        self._lines, self._origins, self._ignored = lines, origins, ignored
        self.displaced = lru_cache(8192)(self._read_displaced)
        self._step = lru_cache(32768)(self._read_step)
        self._replaced = lru_cache(2048)(self._read_replaced)

    def steps(self, line: int) -> list[Step]:
        """Newest first. The last one wrote the line's first form, and brought all of its words."""
        found: list[Step] = []
        earlier: int | None = line
        while earlier is not None and len(found) < _MOST_STEPS:
            step, earlier = self._step(earlier)
            found.append(step)
        return found

    def _read_displaced(self, line: int) -> Sequence[int]:
        """What stood where a line was written: the likest of the lines replaced, or beside."""
        written = self._written(line)
        if not written or written.change.kind == "A":
            return ()
        text, old = self._lines.before(written.commit, written.change), written.hunk.old
        place = old or range(old.start - 2, old.start + 2)
        numbers = [n for n in place[:: len(place) // _REACH + 1] if 0 < n <= len(text.ids)]
        deleted = written.hunk.deleted
        lines = [deleted[n - old.start] if old else text.line(n) for n in numbers]
        code = code_of(written.change, lines)
        found = {n: words(line) for n, line in zip(numbers, code, strict=True) if _tells(line)}
        likest = sorted(found, key=lambda n: (-likeness(written.words, found[n]), -len(found[n])))
        return [text.ids[number - 1] for number in likest[:2]]

    def _read_step(self, line: int) -> tuple[Step, int | None]:
        commit = self._lines.writer(line).commit
        forerunner = self._origins.forerunner(line)
        if forerunner is not None:
            return Step(commit, line, _NO_WORDS, _NO_WORDS, True), forerunner
        written = self._written(line)
        if not written:
            return Step(commit, line, _NO_WORDS, _NO_WORDS, False), None

        own = written.words
        found = self._in_place(written) or self._with_neighbour(written) or self._elsewhere(written)
        if not found:
            return Step(commit, line, own, _NO_WORDS, False), None
        if self._keeps_behaviour(written, found.words):
            return Step(commit, line, _NO_WORDS, _NO_WORDS, True), found.line
        return Step(commit, line, own - found.words, found.words - own, False), found.line

    def _written(self, line: int) -> _Written | None:
        commit, change, number = self._lines.writer(line)
        place = self._origins.place(change, number)
        if place is None:
            return None
        hunk = self._lines.hunks(change)[place]
        at = number - hunk.new.start
        return _Written(commit, change, place, hunk, at, _words(change, hunk.added[at]))

    def _keeps_behaviour(self, written: _Written, former: Words) -> bool:
        commit, change, _, hunk, _, own = written
        if commit in self._ignored or (own == former and not hunk.deleted):
            return True
        may_be_rewrapped = own <= former or former <= own
        return may_be_rewrapped and self._lines.is_cosmetic(commit, change)

    def _in_place(self, written: _Written) -> _Form | None:
        """The likest of the lines that this one's hunk replaced, and of equals the nearest."""
        commit, change, place, hunk, at, own = written
        if not hunk.deleted:
            return None
        replaced = self._replaced(commit, change, place)
        level = at * len(hunk.old) // len(hunk.new)
        compared = range(max(level - _REACH, 0), min(level + _REACH, len(replaced)))
        best = max(compared, key=lambda old: (likeness(own, replaced[old]), -abs(old - level)))
        if likeness(own, replaced[best]) < _ALIKE_IN_PLACE and commit not in self._ignored:
            return None
        return self._form(commit, change, hunk.old[best], replaced[best])

    def _read_replaced(self, commit: int, change: Change, place: int) -> Sequence[Words]:
        """The words of each line that a hunk deletes. One that the hunk adds again has none."""
        hunk = self._lines.hunks(change)[place]
        kept = set(self._origins.matches(commit, change, place).values())
        numbered = zip(hunk.old, code_of(change, hunk.deleted), strict=True)
        return [_NO_WORDS if number in kept else words(line) for number, line in numbered]

    def _with_neighbour(self, written: _Written) -> _Form | None:
        """A plain line is found again beside a telling one that was moved with it."""
        commit, _, _, hunk, at, own = written
        around = range(max(at - _BESIDE, 0), min(at + _BESIDE + 1, len(hunk.added)))
        bare = {other: b"".join(hunk.added[other].split()) for other in around if other != at}
        telling = [other for other in bare if len(bare[other]) >= _DISTINCTIVE]
        for other in sorted(telling, key=lambda other: -len(bare[other]))[:2]:
            hits = list(islice(self._origins.deleted(commit, bare[other]), 2))
            if len(hits) != 1:
                continue
            change, there, _ = hits[0]
            text, level = self._lines.before(commit, change), there + at - other
            near = range(max(level - _BESIDE, 1), min(level + _BESIDE, len(text.ids)) + 1)
            lines = {number: text.line(number) for number in near}
            formers = {n: _words(change, line) for n, line in lines.items() if own & words(line)}
            alike = [n for n in formers if likeness(own, formers[n]) >= _ALIKE_IN_PLACE]
            if alike:
                best = max(alike, key=lambda n: (likeness(own, formers[n]), -abs(n - level)))
                return self._form(commit, change, best, formers[best])
        return None

    def _elsewhere(self, written: _Written) -> _Form | None:
        """Code is often edited while it is moved. Its longest words find it again."""
        commit, own = written.commit, written.words
        if sum(map(len, own)) < _DISTINCTIVE:
            return None
        best, most = None, _ALIKE_ELSEWHERE
        for word in sorted(own, key=lambda word: (-len(word), word))[:2]:
            for change, number, text in islice(self._origins.deleted(commit, word), _MOST_HITS):
                if len(own & words(text)) < len(own) / 2:
                    continue  # which spares reading it
                former = _words(change, text)
                alike = likeness(own, former)
                if alike > most and sum(map(len, own & former)) >= _DISTINCTIVE:
                    best, most = (change, number, former), alike
        return self._form(commit, *best) if best else None

    def _form(self, commit: int, change: Change, number: int, found: Words) -> _Form | None:
        line = id_at(self._lines.before(commit, change), number)
        return None if line is None else _Form(line, found)


def _words(change: Change, line: bytes) -> Words:
    return words(code_of(change, [line])[0])


def _tells(code: bytes) -> bool:
    """Brackets and a lone keyword say nothing of whose code stood there."""
    return len(code.strip()) > len(b"break;")
