"""The earlier commits that a message names: by hash, Subversion revision, issue or pull request."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property

from miner.git.log import Commit, own_words

SHORTEST_HASH = 6
_TICKET = re.compile(r"\b[A-Z][A-Z0-9]+-\d+\b|#\d+\b")
_REFERENCE = re.compile(
    rf"(?P<ticket>{_TICKET.pattern})|\b(?:r|rev\.? ?|[Rr]evision )(?P<revision>\d{{3,}})\b"
    rf"|\b(?P<hash>[0-9a-f]{{{SHORTEST_HASH},64}})\b"
)
_REVISION = re.compile(r"git-svn-id: \S+@(\d+)")
_BLAMING = re.compile(
    r"regress|introduc|caus|\bbr[eo]a?k|revert|\bsince\b|\bafter\b|\bdue to|fallout|^\s*fixes:"
    r"|\bundo|\bback(?:ed|ing)? out|\b(?:missed|missing|bug|typo|error) (?:in|from)",
    re.I | re.M,
)
_STANDARDS = ("UTF-", "SHA-", "ISO-", "CVE-", "RFC-", "JSR-", "JDK-")
_NEAR = 60  # characters on either side of a reference in which blame is looked for


def tickets(message: str) -> list[str]:
    """What a commit was made for: the issues in its subject, of whichever tracker."""
    subject = message.lstrip().partition("\n")[0]
    found = [key for key in _TICKET.findall(subject) if not key.startswith(_STANDARDS)]
    return found[:1]


class References:
    def __init__(self, commits: Sequence[Commit]) -> None:
        self._commits = commits

    def named(self, text: str, own: Sequence[str]) -> Iterator[tuple[Sequence[int], bool, bool]]:
        """For each reference: its commits, whether it is exact, and whether the text blames it."""
        text = own_words(text)
        for match in _REFERENCE.finditer(text):
            if ticket := match["ticket"]:
                commits = [] if ticket in own else self.of_ticket.get(ticket, [])
            elif match["revision"]:
                commits = self._of_revision.get(match["revision"], [])
            else:
                commits = self.of_hash(match["hash"])
            if commits:
                near = text[max(match.start() - _NEAR, 0) : match.end() + _NEAR]
                yield commits, not ticket, bool(_BLAMING.search(near))

    def of_hash(self, start: str) -> list[int]:
        alike = self._of_start.get(start[:SHORTEST_HASH], ())
        return [commit for commit in alike if self._commits[commit].hash.startswith(start)]

    @cached_property
    def of_ticket(self) -> dict[str, list[int]]:
        found = defaultdict(list)
        for at, commit in enumerate(self._commits):
            for ticket in tickets(commit.message):
                found[ticket].append(at)
        return dict(found)

    @cached_property
    def _of_revision(self) -> dict[str, list[int]]:
        found = ((_REVISION.search(commit.message), at) for at, commit in enumerate(self._commits))
        return {match[1]: [at] for match, at in found if match}

    @cached_property
    def _of_start(self) -> dict[str, list[int]]:
        found = defaultdict(list)
        for at, commit in enumerate(self._commits):
            found[commit.hash[:SHORTEST_HASH]].append(at)
        return dict(found)
