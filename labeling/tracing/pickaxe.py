"""Searching a file's history for words and lines, as `git log -S` does."""

from collections import defaultdict
from collections.abc import Iterator, Set
from typing import NamedTuple

from miner.code.edits import Hunk
from miner.code.likeness import unstyled, words
from miner.git.diffs import Change
from miner.lines.origins import code_of
from miner.lines.texts import LineHistory


class Removal(NamedTuple):
    """A hunk that takes code away, and so leaves no line for blame to find."""

    commit: int
    lines: Set[bytes]  # without comments


class Pickaxe:
    """Answers are sets of the file's edits: numbers whose bit i stands for `commits[i]`."""

    def __init__(self, lines: LineHistory, file_id: int) -> None:
        self._lines = lines
        self.commits: list[int] = []
        self.created = 0
        self.rewording = 0  # the edits that bring or drop any word
        self.keeping: defaultdict[bytes, int] = defaultdict(int)  # on both sides of a change
        self.bringing: defaultdict[bytes, int] = defaultdict(int)
        self.dropping: defaultdict[bytes, int] = defaultdict(int)
        self.removals: defaultdict[int, list[Removal]] = defaultdict(list)  # by the lines beside
        self._deleting: defaultdict[bytes, int] = defaultdict(int)
        self._read: dict[bytes, bytes] = {}  # each line's code
        for commit, change in lines.edits(file_id):
            hunks = lines.hunks(change)
            if hunks:
                self._add(commit, change, hunks)
        self._read.clear()

    def touching(self, word: bytes) -> int:
        return self.keeping.get(word, 0) | self.bringing.get(word, 0) | self.dropping.get(word, 0)

    def deleting(self, line: bytes) -> int:
        return self._deleting.get(unstyled(line), 0)

    def newest_first(self, edits: int) -> Iterator[int]:
        while edits:
            last = edits.bit_length() - 1
            edits ^= 1 << last
            yield self.commits[last]

    def _add(self, commit: int, change: Change, hunks: list[Hunk]) -> None:
        bit = 1 << len(self.commits)
        self.commits.append(commit)
        if change.kind == "A":
            self.created |= bit
        deleted = [self._code(change, hunk.deleted) for hunk in hunks]
        added = [self._code(change, hunk.added) for hunk in hunks]
        gone, come = set[bytes]().union(*deleted), set[bytes]().union(*added)
        gone, come = gone - come, come - gone
        old, new = words(b"\n".join(gone)), words(b"\n".join(come))
        if old != new:
            self.rewording |= bit
        for index, keys in (
            (self.keeping, old & new),
            (self.bringing, new - old),
            (self.dropping, old - new),
            (self._deleting, map(unstyled, gone)),
        ):
            for key in keys:
                index[key] |= bit
        for hunk, lost, gained in zip(hunks, deleted, added, strict=True):
            if len(lost) > len(gained):
                self._add_removal(commit, change, hunk, lost - gained)

    def _add_removal(self, commit: int, change: Change, hunk: Hunk, lost: set[bytes]) -> None:
        removal = Removal(commit, lost)
        ids = self._lines.after(commit, change).ids
        for line in ids[max(hunk.new.start - 2, 0) : hunk.new.stop]:
            self.removals[line].append(removal)

    def _code(self, change: Change, lines: list[bytes]) -> set[bytes]:
        """A line is read once, when it first comes: it may go without the comment that it is in."""
        stripped = list(map(bytes.strip, lines))
        if not all(map(self._read.__contains__, stripped)):
            code = map(bytes.strip, code_of(change, lines).uncommented())
            self._read.update(zip(stripped, code, strict=True))
        return set(map(self._read.__getitem__, stripped)) - {b""}
