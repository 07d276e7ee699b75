"""A line's earlier forms: which commits edited it, and which of its words each of them brought."""

from collections.abc import Iterator, Sequence, Set
from functools import cache, lru_cache
from itertools import islice
from typing import NamedTuple

from miner.code.likeness import likeness, words
from miner.git.diffs import Change
from miner.lines.origins import Origins, code_of, id_at
from miner.lines.texts import LineHistory

Words = frozenset[bytes]

_MOST_STEPS = 40
_ALIKE_IN_PLACE = 0.4  # the likeness from which a replaced line is an earlier form
_ALIKE_ELSEWHERE = 0.7  # the same, for one that the commit deleted in another place or file
_DISTINCTIVE = 20  # characters that the two must share then
_REACH = 150  # lines of a long hunk that are compared, on each side of the line's own place
_MOST_HITS = 20


class Step(NamedTuple):
    """What one commit did to a line."""

    commit: int
    line: int  # its id afterwards
    brought: Words
    dropped: Words
    keeps_behaviour: bool  # it only reformatted or moved the line, or renamed something in it


class Forms:
    """Lines are named by their ids in `LineHistory`. `ignored` commits never change behaviour."""

    def __init__(self, lines: LineHistory, origins: Origins, ignored: Set[int]) -> None:
        self._lines, self._origins, self._ignored = lines, origins, ignored
        self._step = cache(self._read_step)
        self._replaced = lru_cache(4096)(self._read_replaced)

    def steps(self, line: int) -> Iterator[Step]:
        """Newest first. The last one wrote the line's first form, and brought all of its words."""
        earlier: int | None = line
        for _ in range(_MOST_STEPS):
            if earlier is None:
                return
            step, earlier = self._step(earlier)
            yield step

    def _read_step(self, line: int) -> tuple[Step, int | None]:
        commit, change, number = self._lines.writer(line)
        forerunner = self._origins.forerunner(line)
        if forerunner is not None:
            return Step(commit, line, frozenset(), frozenset(), True), forerunner
        place = self._origins.place(change, number)
        if place is None:
            return Step(commit, line, frozenset(), frozenset(), False), None

        hunk = self._lines.hunks(change)[place]
        own = _words(change, hunk.added[number - hunk.new.start])
        is_ignored = commit in self._ignored
        found = self._in_place(commit, change, place, number, own, is_ignored)
        found = found or self._elsewhere(commit, own)
        if not found:
            return Step(commit, line, own, frozenset(), False), None
        earlier, former = found
        if is_ignored or (
            own & former in (own, former) and self._lines.is_cosmetic(commit, change)
        ):
            return Step(commit, line, frozenset(), frozenset(), True), earlier
        return Step(commit, line, own - former, former - own, False), earlier

    def _in_place(
        self, commit: int, change: Change, place: int, number: int, own: Words, is_ignored: bool
    ) -> tuple[int, Words] | None:
        """The likest of the lines that this one's hunk replaced, and of equals the nearest."""
        hunk = self._lines.hunks(change)[place]
        replaced = self._replaced(commit, change, place)
        if not replaced:
            return None
        level = (number - hunk.new.start) * len(hunk.old) // len(hunk.new)
        compared = range(max(level - _REACH, 0), min(level + _REACH, len(replaced)))
        best = max(compared, key=lambda at: (likeness(own, replaced[at]), -abs(at - level)))
        if likeness(own, replaced[best]) < _ALIKE_IN_PLACE and not is_ignored:
            return None
        earlier = id_at(self._lines.before(commit, change), hunk.old[best])
        return None if earlier is None else (earlier, replaced[best])

    def _read_replaced(self, commit: int, change: Change, place: int) -> Sequence[Words]:
        """The words of each line that a hunk deletes. One that the hunk adds again has none."""
        hunk = self._lines.hunks(change)[place]
        if not hunk.deleted:
            return []
        kept = set(self._origins.matches(commit, change, place).values())
        code = code_of(change, hunk.deleted).uncommented()
        numbered = zip(hunk.old, code, strict=True)
        return [frozenset() if number in kept else words(line) for number, line in numbered]

    def _elsewhere(self, commit: int, own: Words) -> tuple[int, Words] | None:
        """Code is often edited while it is moved. Its longest words find it again."""
        if sum(map(len, own)) < _DISTINCTIVE:
            return None
        best, most = None, _ALIKE_ELSEWHERE
        for word in sorted(own, key=lambda word: (-len(word), word))[:2]:
            for change, number, text in islice(self._origins.deleted(commit, word), _MOST_HITS):
                former = _words(change, text)
                alike = likeness(own, former)
                if alike > most and sum(map(len, own & former)) >= _DISTINCTIVE:
                    best, most = (change, number, former), alike
        if not best:
            return None
        change, number, former = best
        earlier = id_at(self._lines.before(commit, change), number)
        return None if earlier is None else (earlier, former)


def _words(change: Change, line: bytes) -> Words:
    return words(code_of(change, [line]).uncommented()[0])
