"""The traced labeling: a release holds a bug from the commit that brought it until its fix."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property

from labeling.facts import Facts
from labeling.judging.bugs import Bugs
from labeling.judging.causes import Cause
from labeling.judging.fixes import Fixes
from labeling.judging.heuristic import Heuristic
from labeling.judging.rules import Rules
from labeling.tracing.tracer import Trace, Tracer
from miner.versions.releases import Release


class Traced:
    def __init__(
        self, facts: Facts, rules: Rules, bugs: Bugs, fixes: Fixes, heuristic: Heuristic
    ) -> None:
        self._facts, self._rules, self._bugs = facts, rules, bugs
        self._fixes, self._heuristic = fixes, heuristic

    @property
    def by_keywords(self) -> bool:
        return self._rules.fixes_by == "keywords" or not self._facts.has_tracker

    def keys(self, commit: int) -> Sequence[str | None]:
        return (None,) if self.by_keywords else self._bugs.named_by(commit)

    def candidates(self, release: Release) -> Iterator[tuple[int, str | None]]:
        for bug, commits in self._commits.items():
            yield from ((commit, None if self.by_keywords else bug) for commit in commits)

    def objection(self, release: Release, commit: int, key: str | None) -> Cause | None:
        if self.by_keywords:
            cause = None if self._is_keyword_fix(commit) else Cause.NO_KEYWORD
        else:
            cause = self._bugs.against_bug(key) or self._bugs.against_commit(commit, key or "")
        return cause or self._against_span(release, key or self._name(commit))

    @cached_property
    def fixes(self) -> dict[str, list[int]]:
        """The commits that fix each bug. With no issue, a bug is named by its fix's hash."""
        found = {}
        for bug, commits in self._commits.items():
            key = None if self.by_keywords else bug
            if key and self._bugs.against_commit(commits[0], key):
                continue
            if kept := [commit for commit in commits if self._fixes.is_fix(commit, key)]:
                found[bug] = kept
        return found

    def trace(self, bug: str) -> Trace:
        commits = self.fixes.get(bug) or self._commits[bug]
        return Tracer.of(self._facts).trace(commits, None if self.by_keywords else bug)

    def holds(self, bug: str, release: Release) -> bool:
        """Whether the release has the bug: it has come, and some of its fix has not."""
        key = None if self.by_keywords else bug
        unfixed = (
            not self._fixes.objection(release, commit, key, change)
            for commit in self.fixes.get(bug, ())
            if not self._facts.shipped_in[commit] & ~self._fixes.lost(commit) & release.bit
            for change in self._facts.changes(commit)
        )
        return any(unfixed) and not self._against_span(release, bug)

    def _against_span(self, release: Release, bug: str) -> Cause | None:
        if not (commits := self._commits.get(bug)):
            return Cause.NOT_KNOWN_YET
        if self._facts.is_past(release, commits):
            return Cause.IN_RELEASE
        listed = None if self.by_keywords else self._bugs.listed(bug)
        if listed and listed[0].position <= release.position:
            return None
        has_come = any(self._facts.shipped_in[c] & release.bit for c in self.trace(bug).inducing)
        return None if has_come else Cause.INDUCED_LATER

    def _is_keyword_fix(self, commit: int) -> bool:
        """A backport of a fix is one, whatever it says."""
        said = (commit, self._facts.original(commit))
        return len(self._facts.graph.parents[commit]) == 1 and any(
            map(self._heuristic.has_keyword, said)
        )

    def _name(self, commit: int) -> str:
        return self._facts.commits[self._facts.original(commit)].hash

    @cached_property
    def _commits(self) -> dict[str, list[int]]:
        """The commits that were made for each bug, by the cut-off date."""
        facts, found = self._facts, defaultdict(list)
        if self.by_keywords:
            everything = filter(self._is_keyword_fix, range(len(facts.commits)))
            made = [(self._name(commit), commit) for commit in everything]
        else:
            made = [(bug, c) for bug, commits in self._bugs.commits.items() for c in commits]
        for bug, commit in made:
            if self._rules.knows(facts.commits[commit].committed) and commit not in facts.unmerged:
                found[bug].append(commit)
        return dict(found)
