"""The commits that a message names, by their hashes or their Subversion revisions."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from functools import cached_property

from miner.git.log import Commit

_HASH = re.compile(r"\b[0-9a-f]{7,64}\b")
_OWN_REVISION = re.compile(r"git-svn-id: \S+@(\d+)")
_REVISIONS = re.compile(
    r"(?:(?:(?<![a-z])r|\brev(?:ision)?s?[ .=#]*|-[cr] ?-?)(\d+)|(?<![\w.-])(\d{5,}))"
    r"(?:([:-])r?(\d+))?\b",
    re.I,
)


class References:
    """Commits are named by their position."""

    def __init__(self, commits: Sequence[Commit]) -> None:
        self._commits = commits

    @cached_property
    def _hashes(self) -> list[tuple[str, int]]:
        return sorted((commit.hash, at) for at, commit in enumerate(self._commits))

    @cached_property
    def _own(self) -> dict[int, int]:
        found = (_OWN_REVISION.search(commit.message) for commit in self._commits)
        return {at: int(match[1]) for at, match in enumerate(found) if match}

    @cached_property
    def _revisions(self) -> list[tuple[int, int]]:
        return sorted((revision, at) for at, revision in self._own.items())

    def by_hash(self, text: str) -> Iterator[int]:
        for start in _HASH.findall(text):
            first, end = (bisect_left(self._hashes, (edge,)) for edge in (start, f"{start}~"))
            yield from (commit for _, commit in self._hashes[first:end])

    def by_revision(self, commit: int, text: str) -> Iterator[int]:
        """Only a commit that came from Subversion names revisions, and only earlier ones."""
        for marked, bare, sign, last in _REVISIONS.findall(text) if commit in self._own else ():
            low, high = int(marked or bare), int(last or marked or bare)
            if sign == ":":  # A:B leaves the lower out, and runs backwards in a revert
                low, high = min(low, high) + 1, max(low, high)
            end = bisect_right(
                self._revisions, (min(high, self._own[commit] - 1), len(self._commits))
            )
            yield from (at for _, at in self._revisions[bisect_left(self._revisions, (low,)) : end])
