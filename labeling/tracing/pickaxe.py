"""Searching a file's history for words and lines, as `git log -S` does."""

from collections import defaultdict, deque
from collections.abc import Iterator, Sequence, Set
from typing import NamedTuple

from miner.code.edits import Hunk
from miner.code.likeness import unstyled, words
from miner.git.diffs import Change
from miner.lines.origins import code_of
from miner.lines.texts import LineHistory


class Removal(NamedTuple):
    """A hunk that takes code away, and so leaves no line for blame to find."""

    commit: int
    lines: Sequence[bytes]  # distinct, without comments


class Pickaxe:
    """Answers are sets of the file's edits: numbers whose bit i stands for `commits[i]`.

    They cover only as much of the history as it has been told to read.
    """

    def __init__(self, lines: LineHistory, file_id: int) -> None:
        self._lines = lines
        self.commits: list[int] = []
        self.created = 0
        self.rewording = 0  # the edits that bring or drop any word
        self.keeping: dict[bytes, int] = {}  # on both sides of a change
        self.bringing: dict[bytes, int] = {}
        self.dropping: dict[bytes, int] = {}
        self.removals: defaultdict[int, list[Removal]] = defaultdict(list)  # by the lines beside
        self._deleting: dict[bytes, int] = {}
        self._read: dict[bytes, bytes] = {}  # each line's code
        self._unread = deque(lines.edits(file_id))

    def read_to(self, last: int) -> None:
        while self._unread and self._unread[0][0] <= last:
            commit, change = self._unread.popleft()
            if hunks := self._lines.hunks(change):
                self._add(commit, change, hunks)
        if not self._unread:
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
        _mark(self.keeping, old & new, bit)
        _mark(self.bringing, new - old, bit)
        _mark(self.dropping, old - new, bit)
        _mark(self._deleting, set(map(unstyled, gone)), bit)
        for hunk, lost, gained in zip(hunks, deleted, added, strict=True):
            if len(lost) > len(gained):
                self._add_removal(commit, change, hunk, lost - gained)

    def _add_removal(self, commit: int, change: Change, hunk: Hunk, lost: set[bytes]) -> None:
        removal = Removal(commit, tuple(lost))
        ids = self._lines.after(commit, change).ids
        for line in ids[max(hunk.new.start - 2, 0) : hunk.new.stop]:
            self.removals[line].append(removal)

    def _code(self, change: Change, lines: list[bytes]) -> set[bytes]:
        """A line is read once, when it first comes: it may go without the comment that it is in."""
        if not lines:
            return set()
        stripped = list(map(bytes.strip, lines))
        if not all(map(self._read.__contains__, stripped)):
            for line, code in zip(stripped, map(bytes.strip, code_of(change, lines)), strict=True):
                self._read[line] = line if code == line else code  # one copy is enough
        return set(filter(None, map(self._read.__getitem__, stripped)))


def _mark(index: dict[bytes, int], keys: Set[bytes], edit: int) -> None:
    """Most keys are in one edit only. They share its number, which may be long."""
    known = {key: index[key] | edit for key in index.keys() & keys}
    index.update(dict.fromkeys(keys, edit))
    index.update(known)
