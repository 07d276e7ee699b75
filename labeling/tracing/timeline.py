"""Guessing which releases a bug affected, when it lists none.

Releases here are the first of each line, numbered by date from 0. A bug affects those from the
one that a method names up to the first that holds its fix.
"""

from bisect import bisect_right
from collections.abc import Callable, Iterable, Mapping, Sequence, Set
from functools import cached_property
from itertools import accumulate
from math import ceil

from labeling.facts import Facts
from miner.store.rows import add_rows
from miner.versions.releases import Release

_LEAST_TO_LEARN_FROM = 5
METHODS = ("newest", "proportion", "szz")
# The commits that brought each of some issues' bugs.
Inducing = Callable[[Sequence[str]], Mapping[str, Sequence[int]]]


class Timeline:
    """Where each bug's report, listed versions and fix fall among the releases."""

    def __init__(self, facts: Facts, inducing: Inducing) -> None:
        self.facts, self._inducing = facts, inducing
        self.releases: list[Release] = [r for r in facts.releases if r.opens_line]
        self._dates = [release.date for release in self.releases]
        self._of_line = {release.line: index for index, release in enumerate(self.releases)}

    def opening(self, key: str) -> int:
        """The first release after the report."""
        return bisect_right(self._dates, self.facts.issues[key].created[:10])

    def fixing(self, key: str) -> int | None:
        return self.fixing_by(self.facts.issue_commits[key])

    def fixing_by(self, commits: Sequence[int]) -> int | None:
        """The release by which all of the fix that ever shipped had done so.

        A fix made on a maintenance branch alone counts for the next release by date.
        """
        facts = self.facts
        firsts = [first for first in map(self.first_holding, commits) if first is not None]
        if firsts or any(map(facts.graph.on_default_branch, commits)):
            return max(firsts, default=None)
        after = bisect_right(self._dates, max(facts.commits[c].committed for c in commits))
        return after if after < len(self.releases) else None

    def first_holding(self, commit: int) -> int | None:
        bits = self.facts.shipped_in[commit]
        return next((i for i, release in enumerate(self.releases) if bits & release.bit), None)

    def listed(self, key: str) -> set[int]:
        lines = (version.line for version in self.facts.listed.get(key, ()))
        return {self._of_line[line] for line in lines if line in self._of_line}

    def affected(self, key: str, first: int) -> range:
        fixing = self.fixing(key)
        return range(first, len(self.releases) if fixing is None else fixing)

    def newest(self, key: str) -> int | None:
        """The newest release when the bug was reported."""
        return max(self.opening(key) - 1, 0)

    def proportion(self, key: str) -> int | None:
        """Vandehei et al.'s Proportion, learnt from the bugs that earlier releases fixed."""
        fixing, opening = self.fixing(key), self.opening(key)
        if fixing is None or opening > fixing:
            return None
        span = max(fixing - opening, 1)
        return max(ceil(round(fixing - span * self._proportions[fixing], 9)), 0)

    def szz(self, inducing: Iterable[int]) -> int | None:
        """The first release to hold an inducing commit."""
        firsts = map(self.first_holding, inducing)
        return min((first for first in firsts if first is not None), default=None)

    def firsts(self, method: str, keys: Sequence[str]) -> dict[str, int]:
        """The first release that each bug affected, but for those that the method cannot place."""
        if method == "szz":
            found = {key: self.szz(commits) for key, commits in self._inducing(keys).items()}
        else:
            estimate = {"newest": self.newest, "proportion": self.proportion}[method]
            found = {key: estimate(key) for key in keys}
        return {key: first for key, first in found.items() if first is not None}

    def estimated_lines(self, method: str, keys: Sequence[str]) -> dict[str, set[str]]:
        """The release lines that each bug affected, from its first."""
        return {
            key: {self.releases[index].line for index in self.affected(key, first)}
            for key, first in self.firsts(method, keys).items()
        }

    @cached_property
    def _proportions(self) -> list[float]:
        """For each release, the mean proportion among the bugs that were fixed before it."""
        known: list[list[float]] = [[] for _ in self.releases]
        bugs = self.facts.reported_bugs & self.facts.fixed_issues
        for key in self.facts.issue_commits:
            listed, fixing = self.listed(key), self.fixing(key)
            if key in bugs and listed and fixing is not None:
                first, opening = min(listed), self.opening(key)
                if first <= opening <= fixing and first < fixing:
                    known[fixing].append((fixing - first) / max(fixing - opening, 1))
        totals = accumulate(map(sum, known), initial=0.0)
        counts = accumulate(map(len, known), initial=0)
        return [
            total / count if count >= _LEAST_TO_LEARN_FROM else 1.0
            for total, count in zip(totals, counts, strict=True)
        ]


def store_estimates(
    facts: Facts, method: str, lines: Mapping[str, Set[str]]
) -> Sequence[tuple[str, str, str]]:
    openers = [release for release in facts.releases if release.opens_line]
    rows = [(method, key, r.name) for key in lines for r in openers if r.line in lines[key]]
    facts.rows("delete from estimates where project = ? and method = ?", method)
    add_rows(facts.db, "estimates", facts.project.key, "method, issue_key, release", rows)
    return rows
