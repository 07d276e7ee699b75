"""Tracing a bug's fix to the commit that brought the bug, and to the lines that are the fix."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property, lru_cache, partial
from typing import Any, NamedTuple

from labeling.facts import Facts
from labeling.tracing.fix import Fix, Part
from labeling.tracing.keys import TraceKeys
from labeling.tracing.ranking import Candidate, rank, shipped
from labeling.tracing.suspects import Search


class FixLine(NamedTuple):
    """A line that a fix deletes, or one beside a place where it only adds."""

    commit: int
    path: str  # in the commit's parent
    file_id: int
    number: int
    is_deleted: bool


class Home(NamedTuple):
    """The file in which a commit left a line, or an earlier form of it."""

    commit: int
    file_id: int


class Trace:
    """Each part is worked out on first use, and cached with commits named by their hashes."""

    def __init__(self, tracer: "Tracer", commits: Sequence[int], key: str | None) -> None:
        self._tracer, self._facts, self._commits, self._key = tracer, tracer.facts, commits, key

    @cached_property
    def candidates(self) -> list[Candidate]:
        """Every suspect that has a chance, best first."""
        position = self._facts.graph.position
        rows = self._facts.lines.cache.recall("suspects", self._suspects_key, self._rank)
        return [Candidate(position[c], p, tuple(why), is_named) for c, p, why, is_named in rows]

    def prepare(self) -> None:
        """Leave the candidates in the cache, where they take far less room than here."""
        self._facts.lines.cache.fill("suspects", self._suspects_key, self._rank)

    @cached_property
    def _suspects_key(self) -> str:
        return f"{self._tracer.keys.of(self._commits, self._key)} {self._tracer.reads_messages}"

    @cached_property
    def inducing(self) -> tuple[int, ...]:
        """Best first. It is empty if there is no suspect, or none that is likely enough."""
        return tuple(candidate.commit for candidate in self.candidates if candidate.is_named)

    @cached_property
    def lines(self) -> list[FixLine]:
        found: list[FixLine] = []
        key = self._tracer.keys.of(self._commits)
        for name, path, numbers in self._facts.lines.cache.recall("lines", key, self._list_lines):
            commit = self._facts.graph.position[name]
            changes = self._facts.changes(commit)
            file_id = next(c.file_id for c in changes if (c.renamed_from or c.path) == path)
            found += (FixLine(commit, path, file_id, *line) for line in numbers)
        return found

    @cached_property
    def homes(self) -> dict[int, list[list[Home]]]:
        """For each fixed file with lines that came from another: each line's homes, newest first.

        The lines are those that the fix deletes there, or else those beside what it adds.
        """
        key = self._tracer.keys.of(self._commits)
        rows = self._facts.lines.cache.recall("homes", key, self._follow_lines)
        return {
            self._home(*fixed).file_id: [[self._home(*home) for home in line] for line in lines]
            for fixed, lines in rows
        }

    def _home(self, name: str, path: str) -> Home:
        commit = self._facts.graph.position[name]
        changes = (*self._facts.lines.changes(commit), *self._facts.changes(commit))
        return Home(commit, next(change.file_id for change in changes if change.path == path))

    def _rank(self) -> list[Any]:
        fix, commits = self._tracer.fix(self._commits, self._key), self._facts.commits
        suspects = self._tracer.search.suspects(
            fix, fix.said if self._tracer.reads_messages else ""
        )
        return [(commits[commit].hash, *rest) for commit, *rest in rank(suspects, shipped())]

    def _list_lines(self) -> list[Any]:
        return [
            (self._hash(part.commit), part.change.renamed_from or part.change.path, _numbers(part))
            for part in self._parts()
        ]

    def _follow_lines(self) -> list[Any]:
        key = self._tracer.keys.of(self._commits)
        self._facts.lines.cache.fill("lines", key, self._list_lines)  # while they are at hand
        by_file = defaultdict(list)
        for part in self._parts():
            by_file[part.change.file_id].append(part)
        found = []
        for file_id, parts in by_file.items():
            lines = [
                (p.before.ids[n - 1], is_deleted) for p in parts for n, is_deleted in _numbers(p)
            ]
            wanted = [line for line, is_deleted in lines if is_deleted] or [n for n, _ in lines]
            pasts = [list(map(self._facts.lines.writer, self._forms(line))) for line in wanted]
            if any(form.change.file_id != file_id for past in pasts for form in past):
                homes = (tuple((self._hash(f.commit), f.change.path) for f in p) for p in pasts)
                fixed = self._hash(parts[0].commit), parts[0].change.path
                found.append((fixed, list(dict.fromkeys(homes))))
        return found

    def _forms(self, line: int) -> Iterator[int]:
        return (step.line for step in self._facts.forms.steps(line))

    def _parts(self) -> list[Part]:
        return self._tracer.parts(self._commits, self._key)

    def _hash(self, commit: int) -> str:
        return self._facts.commits[commit].hash


def _numbers(part: Part) -> list[tuple[int, bool]]:
    """Each of the fix's lines in one file, with whether it is deleted."""
    return [(n, bool(spot.deleted)) for spot in part.spots for n in spot.deleted or spot.neighbours]


class Tracer:
    """Commits are named by their position in the graph."""

    def __init__(self, facts: Facts, *, messages: bool = True) -> None:
        """Without `messages`, what a fix and its issue say is not read."""
        facts.require_lines("Tracing")
        self.facts, self.reads_messages = facts, messages
        self.search, self.keys = facts.shared(Search), facts.shared(TraceKeys)
        # A fix holds its files' texts, so only the latest is kept.
        self.fix = lru_cache(1)(partial(Fix, facts))
        self.parts = lru_cache(1)(self._parts)
        self._traces: dict[tuple[tuple[int, ...], str | None], Trace] = {}

    @classmethod
    def of(cls, facts: Facts, *, messages: bool = True) -> "Tracer":
        """The one that all readers of these facts share."""
        return facts.shared(cls if messages else _without_messages)

    def trace(self, commits: Sequence[int], key: str | None = None) -> Trace:
        """`commits` are all of one bug's fix, with any backports, and `key` is its issue."""
        own = tuple(sorted(set(commits)))
        if (own, key) not in self._traces:
            self._traces[own, key] = Trace(self, own, key)
        return self._traces[own, key]

    def _parts(self, commits: Sequence[int], key: str | None) -> list[Part]:
        fix = self.fix(commits, key)
        return fix.parts + fix.backported_parts(tests=fix.is_in_tests)

    def pairs(self, commits: Sequence[int], key: str | None) -> Iterator[tuple[int, int]]:
        """Each commit of a fix with each inducing commit, or the copy of it on the fix's branch."""
        facts, contains = self.facts, self.facts.graph.contains
        for inducing in self.trace(commits, key).inducing:
            copies = [inducing, *self._copies.get(facts.original(inducing), ())]
            for commit in commits:
                if not contains(inducing, commit):
                    yield commit, next((c for c in copies if contains(commit, c)), inducing)

    @cached_property
    def _copies(self) -> dict[int, list[int]]:
        """Each commit that was backported, with its backports."""
        found: dict[int, list[int]] = {}
        for commit, sources in sorted(self.facts.sources.items()):
            for source in sources:
                found.setdefault(source, [source]).append(commit)
        return found


def _without_messages(facts: Facts) -> Tracer:
    return Tracer(facts, messages=False)
