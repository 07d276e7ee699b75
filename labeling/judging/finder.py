"""Which commits are fixes, and of which bug."""

from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property

from labeling.facts import Facts
from labeling.judging.bugs import Bugs
from labeling.judging.causes import Cause
from labeling.judging.fixes import Fixes
from labeling.judging.heuristic import Heuristic
from labeling.judging.rules import Rules


class FixFinder:
    """A bug is named by its issue's key, or with no issue by the hash of its fix."""

    def __init__(
        self, facts: Facts, rules: Rules, bugs: Bugs, fixes: Fixes, heuristic: Heuristic
    ) -> None:
        self._facts, self._rules, self._bugs = facts, rules, bugs
        self._fixes, self._heuristic = fixes, heuristic
        self._fix_of: dict[str, list[int]] = {}

    @property
    def by_issues(self) -> bool:
        """Whether the tracker says what a fix is. Otherwise each commit is judged by itself."""
        return self._rules.fixes_by == "issues" and self._facts.has_tracker

    def keys(self, commit: int) -> Sequence[str | None]:
        """The issues that a commit may be for, or None alone."""
        return self._bugs.named_by(commit) if self.by_issues else (None,)

    def objection(self, commit: int, key: str | None) -> Cause | None:
        """Why the commit was not made to fix that issue's bug, or with no key, any bug."""
        if self.by_issues:
            return self._bugs.against_bug(key) or self._bugs.against_commit(commit, key or "")
        return None if self._has_keyword(commit) else Cause.NO_KEYWORD

    def bug(self, commit: int, key: str | None) -> str:
        """The name of the bug that a commit fixes. A backport fixes that of its source."""
        return key or self._facts.commits[self._facts.original(commit)].hash

    def key(self, bug: str) -> str | None:
        """The bug's issue, if it has one."""
        return bug if self.by_issues else None

    @cached_property
    def made_for(self) -> dict[str, list[int]]:
        """The commits that were made for each bug by the cut-off date, whatever they change."""
        facts, found = self._facts, defaultdict(list)
        if self.by_issues:
            made = [(bug, c) for bug, commits in self._bugs.commits.items() for c in commits]
        else:
            commits = filter(self._has_keyword, range(len(facts.commits)))
            made = [(self.bug(commit, None), commit) for commit in commits]
        for bug, commit in made:
            if self._rules.knows(facts.commits[commit].committed) and commit not in facts.unmerged:
                found[bug].append(commit)
        return dict(found)

    def fix(self, bug: str) -> list[int]:
        """Those of a bug's commits that repair the product, parents first."""
        if bug not in self._fix_of:
            key = self.key(bug)
            self._fix_of[bug] = [
                commit
                for commit in self.made_for.get(bug, ())
                if not self.objection(commit, key) and self._fixes.is_fix(commit, key)
            ]
        return self._fix_of[bug]

    @cached_property
    def fixes(self) -> dict[str, list[int]]:
        """The fix of each bug that has one."""
        return {bug: self.fix(bug) for bug in self.made_for if self.fix(bug)}

    def _has_keyword(self, commit: int) -> bool:
        """A backport of a fix is one, whatever it says."""
        said = (commit, self._facts.original(commit))
        is_merge = len(self._facts.graph.parents[commit]) != 1
        return not is_merge and any(map(self._heuristic.has_keyword, said))
