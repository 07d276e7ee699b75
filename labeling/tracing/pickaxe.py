"""Searching a file's history for names and lines, as `git log -S` does."""

import re
from collections import defaultdict
from collections.abc import Iterator

from labeling.tracing.spots import NAME
from miner.git.diffs import Change
from miner.lines.texts import LineHistory

# What looks like a comment is taken for one, which spares reading whole versions.
_COMMENT = re.compile(rb"\n(?:\* |/\*|//|# ).*| (?://|# |/\*).*")


class Pickaxe:
    """Answers are sets of the file's edits: numbers whose bit i stands for `commits[i]`."""

    def __init__(self, lines: LineHistory, file_id: int) -> None:
        self.commits: list[int] = []
        self.changes: dict[int, Change] = {}
        self.created = 0
        self.rewording = 0  # the edits that bring or drop any name
        self.keeping: defaultdict[bytes, int] = defaultdict(int)  # on both sides of a change
        self.bringing: defaultdict[bytes, int] = defaultdict(int)
        self.dropping: defaultdict[bytes, int] = defaultdict(int)
        self._deleting: defaultdict[int, int] = defaultdict(int)
        for commit, change in lines.edits(file_id):
            if not (hunks := lines.hunks(change)):
                continue
            bit = 1 << len(self.commits)
            self.commits.append(commit)
            self.changes[commit] = change
            self.created |= bit * (change.kind == "A")
            deleted = [line for hunk in hunks for line in hunk.deleted]
            added = [line for hunk in hunks for line in hunk.added]
            gone, come = set(map(bytes.strip, deleted)), set(map(bytes.strip, added))
            gone, come = gone - come, come - gone
            old, new = _names(gone), _names(come)
            self.rewording |= bit * (old != new)
            for index, keys in (
                (self.keeping, old & new),
                (self.bringing, new - old),
                (self.dropping, old - new),
            ):
                for key in keys:
                    index[key] |= bit
            for digest in map(hash, gone):
                self._deleting[digest] |= bit

    def touching(self, name: bytes) -> int:
        return self.keeping.get(name, 0) | self.bringing.get(name, 0) | self.dropping.get(name, 0)

    def deleting(self, line: bytes) -> int:
        return self._deleting.get(hash(line.strip()), 0)

    def newest_first(self, edits: int) -> Iterator[int]:
        while edits:
            last = edits.bit_length() - 1
            edits ^= 1 << last
            yield self.commits[last]


def _names(lines: set[bytes]) -> set[bytes]:
    return set(NAME.findall(_COMMENT.sub(b"\n", b"\n" + b"\n".join(lines))))
