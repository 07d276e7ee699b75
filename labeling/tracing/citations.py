"""The commits that a fix's words cite, and whether they lay blame on them."""

import re
from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

from miner.git.log import Commit
from miner.links.references import References

_TICKET = re.compile(r"\b(?!UTF|SHA-|ISO-|CVE-|RFC-|JSR-|JDK-)[A-Z][A-Z0-9_]*-\d+\b|#[1-9]\d*\b")
_SENTENCE_END = re.compile(r"\n\s*\n|[.!?]\s+(?=[A-Z])")
_BLAMING = re.compile(
    r"regress|\b(?:introduced|caused|broken|induced) (?:\w+ ){0,2}(?:by|in|with|since)\b|\bbroke\b"
    r"|\b(?:introduced|caused) (?:an?|the|this)\b|revert|fallout|\bundo|\bback(?:ed|ing)? out"
    r"|\b(?:bug|typo|error|mistake|breakage)s? (?:in|from|since) (?:commit )?[\w#-]*\d"
    r"|^\s*fixes: [0-9a-f]{7}",
    re.I | re.M,
)
_QUOTED = re.compile(
    r"""(?m)^\s*fixes:\s*(?:commit\s+)?(?:[0-9a-f]{6,}\s*)?\(?["'“]?(.{12,}?)["'”]?\)?\s*$""", re.I
)
_MOST = 5  # a sentence that cites more commits lists what was merged


class Citation(NamedTuple):
    commits: Sequence[int]
    key: str | None  # the issue or pull request; None for a hash or revision
    is_blamed: bool


def ticket(message: str) -> str | None:
    """What a commit was made for: the first issue in its subject, of whichever tracker."""
    found = _TICKET.search(message.lstrip().partition("\n")[0])
    return found[0] if found else None


def without_blame(text: str) -> str:
    """The sentences that blame nothing."""
    return "\n\n".join(s for s in _SENTENCE_END.split(text) if not _BLAMING.search(s))


def _plain(subject: str) -> str:
    return " ".join(re.findall(r"\w+", subject.lower()))


class Citations:
    def __init__(self, commits: Sequence[Commit]) -> None:
        self._commits = commits

    def within(
        self, text: str, commit: int, own: Collection[str | None], follows: Callable[[int], bool]
    ) -> Iterator[Citation]:
        """`text` is about `commit`, whose `own` issues are no citations. Of the commits that it
        names outright, only those count that it `follows`."""
        for sentence in _SENTENCE_END.split(text):
            references = self._references
            exact = [*references.by_hash(sentence), *references.by_revision(commit, sentence)]
            exact = list(filter(follows, exact))
            keys = [key for key in _TICKET.findall(sentence) if key not in own]
            is_blamed = bool((exact or keys) and _BLAMING.search(sentence))
            if 0 < len(exact) <= _MOST:
                yield Citation(exact, None, is_blamed)
            yield from (Citation(self._of_ticket.get(key, ()), key, is_blamed) for key in keys)

    def by_subject(self, text: str) -> Iterator[Sequence[int]]:
        """The commits that each `Fixes:` line quotes. Its hash is stale after a rebase."""
        for subject in _QUOTED.findall(text):
            yield self._of_subject.get(_plain(subject), ())

    @cached_property
    def _of_subject(self) -> dict[str, list[int]]:
        found = defaultdict(list)
        for at, commit in enumerate(self._commits):
            found[_plain(commit.message.lstrip().partition("\n")[0])].append(at)
        return dict(found)

    @cached_property
    def _references(self) -> References:
        return References(self._commits)

    @cached_property
    def _of_ticket(self) -> dict[str | None, list[int]]:
        found = defaultdict(list)
        for at, commit in enumerate(self._commits):
            found[ticket(commit.message)].append(at)
        return dict(found)
