"""When a tag's content was made, and which of its last commits are no part of the release."""

import re
from collections import Counter
from collections.abc import Sequence
from datetime import UTC, date, datetime, timedelta
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

from miner.git.repository import Repository, Tag
from miner.git.tails import Step, off_default_branch, read_tails

GRACE = timedelta(7)  # a tag may follow the tracker's date by this much and still be on time
_PAUSE = timedelta(21)  # work towards a late release does not stop for longer
# A tag this much younger than its commit was made again later, as in a move from Subversion.
_RETAGGED = timedelta(90)
_TAGGED_AT_ONCE = 3
_RELEASING = re.compile(
    r"(?i)\b(releas(?!e.?notes)|prepar|bump|tagg|(for|creat\w+) tag\b|version\b.*\d)"
    r"|^(tag\b|v?\d+\.\d)"
)
_REGRETTING = re.compile(r"(?i)\b(revert|back\w* out|mistake|accident)")
_ON_SUBVERSION_TAG = re.compile(r"(?m)^git-svn-id: \S*/tags/")


class Ending(NamedTuple):
    commit: str  # the release's last
    changed: date  # when its content last changed
    day: date  # when it was released, as far as git says
    strays: int  # commits after it that change something


class Endings:
    def __init__(self, repository: Repository, tags: Sequence[Tag]) -> None:
        self._repository = repository
        self._tails = read_tails(repository, (tag.commit for tag in tags))
        self._tagged_on = Counter(
            _day(tagged) for tagged, _ in {(t.tagged, t.commit) for t in tags}
        )

    def of(self, tag: Tag, due: date | None = None) -> Ending:
        """`due` is a day by which the tracker says that the release was out."""
        tail = self._tails[tag.commit]
        edits = [a for a, b in pairwise(tail) if a.tree != b.tree] + tail[-1:]
        late = self._added_late(tail, due)
        last = max(
            self._undone(edits), late if late and self._is_only_on_tag(edits[late - 1]) else 0
        )
        changed, tagged = _day(edits[last].committed), _day(tag.tagged)
        is_tagged_then = (
            edits[last] is tail[0]
            and timedelta(0) <= tagged - changed <= _RETAGGED
            and self._tagged_on[tagged] < _TAGGED_AT_ONCE
        )
        commit = edits[last].hash if last else tag.commit
        return Ending(commit, changed, tagged if is_tagged_then else changed, last)

    @staticmethod
    def _undone(edits: Sequence[Step]) -> int:
        """How many of the last commits came long after the rest, and together change nothing."""
        same = max(at for at, step in enumerate(edits) if step.tree == edits[0].tree)
        return same if _day(edits[0].committed) - _day(edits[same].committed) > GRACE else 0

    def _added_late(self, tail: Sequence[Step], due: date | None) -> int:
        """How many followed the finished release after a pause, and do not make a release."""
        count = 0
        for later, earlier in pairwise(tail):
            was_tag = _ON_SUBVERSION_TAG.search(earlier.message)
            if earlier.hash in self._tails and not was_tag:
                break  # what follows another tag is a release of its own
            if later.tree == earlier.tree:
                continue
            subject = later.message.partition("\n")[0]
            if _RELEASING.search(subject) and not _REGRETTING.search(subject):
                break
            count += 1
            after, before = _day(later.committed), _day(earlier.committed)
            if after - before > _PAUSE and (was_tag or (due and before <= due + GRACE < after)):
                return count
        return 0

    def _is_only_on_tag(self, step: Step) -> bool:
        return bool(_ON_SUBVERSION_TAG.search(step.message)) or step.hash in self._off_branch

    @cached_property
    def _off_branch(self) -> set[str]:
        return off_default_branch(self._repository, self._tails)


def _day(seconds: int) -> date:
    return datetime.fromtimestamp(seconds, UTC).date()
