"""The commits that shaped a span of a file's lines, as `git log -L` finds them."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from itertools import accumulate
from typing import NamedTuple

from miner.code.edits import Hunk
from miner.git.diffs import Change
from miner.lines.texts import LineHistory

_GONE = range(0)


class Touch(NamedTuple):
    commit: int
    lines: int  # added and deleted within the span


class Spans:
    def __init__(self, lines: LineHistory, is_merge: Sequence[bool]) -> None:
        self._lines, self._is_merge = lines, is_merge
        self._changes: defaultdict[int, dict[int, list[Change]]] = defaultdict(dict)
        for commit in reversed(range(len(is_merge))):
            for change in lines.changes(commit):
                self._changes[change.file_id].setdefault(commit, []).append(change)

    def touches(
        self, file_id: int, blob: str, spans: Sequence[range], is_held: Callable[[int], bool]
    ) -> list[list[Touch]]:
        """For each span of this version, the held commits that changed it, newest first."""
        found: list[list[Touch]] = [[] for _ in spans]
        followed = {blob: spans} if spans else {}  # the spans in each version yet to be reached
        for commit, changes in self._changes[file_id].items():
            if not followed or not is_held(commit):
                continue
            reached = {c.blob: followed.pop(c.blob) for c in changes if c.blob in followed}
            for change in (change for change in changes if change.blob in reached):
                steps = list(_back(reached[change.blob], self._lines.hunks(change)))
                if change.added is None:  # it was binary, so its lines start anew
                    steps = [(_GONE, len(span)) for span in reached[change.blob]]
                for own, (_, lines) in zip(found, steps, strict=True):
                    if lines and not self._is_merge[commit]:
                        own.append(Touch(commit, lines))
                if change.old_blob:
                    others = followed.get(change.old_blob, [_GONE] * len(spans))
                    pairs = zip(steps, others, strict=True)
                    followed[change.old_blob] = [other or old for (old, _), other in pairs]
        return found


def _back(spans: Sequence[range], hunks: Sequence[Hunk]) -> Iterator[tuple[range, int]]:
    """Where each span was before the hunks, and how many of its lines they add or delete."""
    starts, stops = [h.new.start for h in hunks], [h.new.stop for h in hunks]
    shifts = list(accumulate((len(h.old) - len(h.new) for h in hunks), initial=0))
    for span in spans:
        first, last = bisect_right(stops, span.start), bisect_left(starts, span.stop)
        if not span or first >= last:
            yield (span and range(span.start + shifts[first], span.stop + shifts[first])), 0
            continue
        start, stop = span.start + shifts[first], span.stop + shifts[last]
        # A hunk that lies across an end is parted there, line for line.
        if (hunk := hunks[first]).new.start < span.start:
            start = min(hunk.old.start + span.start - hunk.new.start, hunk.old.stop)
        if (hunk := hunks[last - 1]).new.stop > span.stop:
            stop = min(hunk.old.start + span.stop - hunk.new.start, hunk.old.stop)
        added = sum(
            min(h.new.stop, span.stop) - max(h.new.start, span.start) for h in hunks[first:last]
        )
        kept = len(span) - added
        # Git often lends a new block its neighbour's closing line.
        is_new = stop - start == kept <= 1 < added
        yield _GONE if is_new else range(start, stop), added + stop - start - kept
