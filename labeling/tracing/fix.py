"""A bug's fix, as tracing reads it: the commits that are its own work, and what they change."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from datetime import datetime, timedelta
from functools import cached_property
from typing import NamedTuple

from labeling.facts import Facts
from labeling.tracing.spots import Spot, find_spots, outside_tests
from miner.code.edits import Hunk
from miner.code.tokens import INDENTED
from miner.common.times import utc
from miner.git.diffs import Change
from miner.git.log import own_words
from miner.lines.texts import Text

_LONGEST_TEXT = 20_000
_DOUBT = timedelta(days=1)  # about when a bug was reported: exports lose time zones


class Part(NamedTuple):
    """What one commit of a fix does to a file that was there before it."""

    commit: int
    change: Change
    before: Text
    spots: list[Spot]


class Fix:
    def __init__(self, facts: Facts, commits: Sequence[int], key: str | None = None) -> None:
        self._facts, self._paths, self.key = facts, facts.path_rules, key
        graph = facts.graph
        self.own = set(commits)
        self.commits: list[int] = []  # those that have changes to read, parents first
        for commit in sorted(self.own):
            merged = graph.merged_by(commit) if len(graph.parents[commit]) > 1 else []
            if not merged or (facts.changes(commit) and self.own.isdisjoint(merged)):
                self.commits.append(commit)
            elif not set(merged) & set(commits):
                self.commits += (c for c in merged if len(graph.parents[c]) == 1)
            else:
                continue  # it only brings the fix's other commits
            self.own.update(merged)
        self.originals = [
            commit for commit in self.commits if self.own.isdisjoint(facts.sources.get(commit, ()))
        ] or self.commits
        self._latest: str | None = None  # when the bug can last have been written
        if (issue := facts.issues.get(key or "")) and issue.key in facts.reported_bugs:
            attempts = facts.commits_of.get(issue.key, ())
            self.own.update(c for c in attempts if facts.commits[c].committed >= issue.created)
            self._latest = utc(datetime.fromisoformat(issue.created) + _DOUBT)
        self._bases = [parent for c in self.originals for parent in graph.parents[c][:1]]
        self.last_followed = max(self._bases, default=-1)  # it follows no commit after this one
        self._follows: dict[int, bool] = {}

    def follows(self, commit: int) -> bool:
        """Whether a commit came before the report and the fix, so may have brought the bug."""
        if commit not in self._follows:
            self._follows[commit] = self._is_earlier(commit)
        return self._follows[commit]

    def _is_earlier(self, commit: int) -> bool:
        if commit in self.own:
            return False
        if self._latest and self._facts.commits[commit].authored > self._latest:
            return False
        contains = self._facts.graph.contains
        if len(self.originals) == 1 == len(self._bases):
            return contains(self._bases[0], commit)
        is_behind = any(contains(base, commit) for base in self._bases)
        return is_behind and not any(contains(commit, own) for own in self.originals)

    def followed(self, commits: Sequence[int]) -> int:
        """Those of some commits, in the graph's order, that it follows: a bit for each."""
        earlier = commits[: bisect_right(commits, self.last_followed)]
        others = (at for at, commit in enumerate(earlier) if not self._is_earlier(commit))
        return (1 << len(earlier)) - 1 - sum(1 << at for at in others)

    def order(self, commit: int) -> tuple[int, str]:
        """Sorts commits, ancestors first, by what no later fetch can change."""
        return self._facts.graph.depths[commit], self._facts.commits[commit].hash

    @cached_property
    def said(self) -> str:
        """Its issue's title, and its messages."""
        issue = self._facts.issues.get(self.key or "")
        messages = (own_words(self._facts.commits[c].message).strip() for c in self.originals)
        return "\n".join([issue.summary if issue else "", *messages])[:_LONGEST_TEXT]

    @cached_property
    def parts(self) -> list[Part]:
        """Of the commits that are not backports. Tests count only where nothing else changes."""
        return self._product_parts or self._parts(self.originals, tests=True)

    @property
    def is_in_tests(self) -> bool:
        return not self._product_parts and bool(self.parts)

    @cached_property
    def _product_parts(self) -> list[Part]:
        return self._parts(self.originals, tests=False)

    def backported_parts(self, *, tests: bool) -> list[Part]:
        return self._parts([c for c in self.commits if c not in self.originals], tests=tests)

    def changes(self, commits: Sequence[int], *, tests: bool) -> Iterator[tuple[int, Change]]:
        for commit in commits:
            for change in self._facts.changes(commit):
                if change.edited and change.old_blob and self._paths.is_test(change.path) == tests:
                    yield commit, change

    def _parts(self, commits: Sequence[int], *, tests: bool) -> list[Part]:
        lines, parts = self._facts.lines, []
        changes = [*self.changes(commits, tests=False)]
        if tests:
            changes += self.changes(commits, tests=True)
        for commit, change in changes:
            before = lines.before(commit, change)
            if change.kind == "D":
                hunks = [Hunk(range(1, len(before.lines) + 1), range(1, 1), before.lines, [])]
            else:
                hunks = lines.hunks(change)
            if not before.lines or (
                before.ending in INDENTED and lines.is_cosmetic(commit, change)
            ):
                continue
            after = lines.after(commit, change)
            spots = find_spots(before, after, hunks)
            spots = spots if tests else outside_tests(spots, before, after)
            if spots:
                parts.append(Part(commit, change, before, spots))
        major = [p._replace(spots=[spot for spot in p.spots if not spot.is_minor]) for p in parts]
        return [part for part in major if part.spots] or parts
