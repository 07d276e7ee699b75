"""Tracing a bug's fix to the commit that brought the bug, and to the lines that are the fix."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property
from typing import NamedTuple, Self

from labeling.facts import Facts
from labeling.tracing.fix import Fix, Part
from labeling.tracing.ranking import Candidate, rank, shipped
from labeling.tracing.suspects import Search


class FixLine(NamedTuple):
    """A line that a fix deletes, or one beside a place where it only adds."""

    commit: int
    path: str  # in the commit's parent
    file_id: int
    number: int
    id: int  # in the line history
    is_deleted: bool


class Trace:
    """Each part is worked out on first use."""

    def __init__(
        self, candidates: Callable[[], list[Candidate]], lines: Callable[[], list[FixLine]]
    ) -> None:
        self._candidates, self._lines = candidates, lines

    @cached_property
    def candidates(self) -> list[Candidate]:
        """Every suspect that has a chance, best first."""
        return self._candidates()

    @cached_property
    def inducing(self) -> tuple[int, ...]:
        """Best first. It is empty if there is no suspect, or none that is likely enough."""
        return tuple(candidate.commit for candidate in self.candidates if candidate.is_named)

    @cached_property
    def lines(self) -> list[FixLine]:
        return self._lines()


class Tracer:
    """Commits are named by their position in the graph."""

    def __init__(self, facts: Facts, *, messages: bool = True) -> None:
        """Without `messages`, what a fix and its issue say is not read."""
        facts.require_lines("Tracing")
        self._facts, self.reads_messages = facts, messages
        self._search = Search(facts)
        self._traces: dict[tuple[tuple[int, ...], str | None], Trace] = {}
        self._own_lines: dict[tuple[int, ...], tuple[list[FixLine], bool]] = {}

    @classmethod
    def of(cls, facts: Facts) -> Self:
        """The one that all readers of these facts share."""
        return facts.shared(cls)

    def trace(self, commits: Sequence[int], key: str | None = None) -> Trace:
        """`commits` are all of one bug's fix, with any backports, and `key` is its issue."""
        own = tuple(sorted(set(commits)))
        if (own, key) not in self._traces:
            self._traces[own, key] = Trace(lambda: self._rank(own, key), lambda: self._lines(own))
        return self._traces[own, key]

    def pairs(self, commits: Sequence[int], key: str | None) -> Iterator[tuple[int, int]]:
        """Each commit of a fix with each inducing commit, or the copy of it on the fix's branch."""
        facts, contains = self._facts, self._facts.graph.contains
        for inducing in self.trace(commits, key).inducing:
            copies = [inducing, *self._copies.get(facts.original(inducing), ())]
            for commit in commits:
                if not contains(inducing, commit):
                    yield commit, next((c for c in copies if contains(commit, c)), inducing)

    @cached_property
    def _copies(self) -> dict[int, list[int]]:
        """Each commit that was backported, with its backports."""
        found: dict[int, list[int]] = {}
        for commit, sources in sorted(self._facts.sources.items()):
            for source in sources:
                found.setdefault(source, [source]).append(commit)
        return found

    def _rank(self, commits: Sequence[int], key: str | None) -> list[Candidate]:
        fix = Fix(self._facts, commits, key)
        self._note_lines(fix)  # while its files are at hand
        return rank(self._search.suspects(fix, fix.said if self.reads_messages else ""), shipped())

    def _lines(self, commits: Sequence[int]) -> list[FixLine]:
        own, tests = self._note_lines(fix := Fix(self._facts, commits))
        return own + _lines_of(fix.backported_parts(tests=tests))

    def _note_lines(self, fix: Fix) -> tuple[list[FixLine], bool]:
        """Those of the commits that are not backports, and whether they are in tests."""
        if (originals := tuple(fix.originals)) not in self._own_lines:
            self._own_lines[originals] = _lines_of(fix.parts), fix.is_in_tests
        return self._own_lines[originals]


def _lines_of(parts: Iterable[Part]) -> list[FixLine]:
    found = []
    for commit, change, before, spots in parts:
        where = commit, change.renamed_from or change.path, change.file_id
        for spot in spots:
            for number in spot.deleted or spot.neighbours:
                found.append(FixLine(*where, number, before.ids[number - 1], bool(spot.deleted)))
    return found
