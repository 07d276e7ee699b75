"""Which commits are fixes, and of which bug."""

from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property

from labeling.classification.fix_prediction import fix_probabilities
from labeling.classification.model import THRESHOLD
from labeling.classification.prediction import bug_probabilities
from labeling.facts import Facts
from labeling.judging.bugs import Bugs
from labeling.judging.causes import Cause
from labeling.judging.fix_rules import FixRules
from labeling.judging.heuristic import Heuristic
from labeling.judging.rules import Rules
from miner.links.subjects import is_release


class FixFinder:
    """A bug is named by its issue's key, or with no issue by the hash of its fix."""

    def __init__(
        self, facts: Facts, rules: Rules, bugs: Bugs, fix_rules: FixRules, heuristic: Heuristic
    ) -> None:
        self._facts, self._rules, self._bugs = facts, rules, bugs
        self._fix_rules, self._heuristic = fix_rules, heuristic
        self._fix_of: dict[str, list[int]] = {}

    @property
    def method(self) -> str:
        """The rule `fixes_by`, but without a tracker the model stands in for it."""
        asked = self._rules.fixes_by
        return "predicted" if asked == "issues" and not self._facts.has_tracker else asked

    @property
    def by_issues(self) -> bool:
        """Whether the tracker says what a fix is. Otherwise each commit is judged by itself."""
        return self.method == "issues"

    def keys(self, commit: int) -> Sequence[str | None]:
        """The issues that a commit may be for, or None alone."""
        return self._bugs.named_by(commit) if self.by_issues else (None,)

    def objection(self, commit: int, key: str | None) -> Cause | None:
        """Why the commit was not made to fix that issue's bug, or with no key, any bug."""
        if self.by_issues:
            return self._bugs.against_bug(key) or self._bugs.against_commit(commit, key or "")
        if self.reads_as_fix(commit):
            return None
        return Cause.NO_KEYWORD if self.method == "keywords" else Cause.NO_FIX

    def reads_as_fix(self, commit: int) -> bool:
        """Whether the commit seems a fix with no tracker's word for it. A backport of one does."""
        if self.method != "keywords":
            return self._predicted(commit) >= THRESHOLD
        said = (commit, self._facts.original(commit))
        is_merge = len(self._facts.graph.parents[commit]) != 1
        return not is_merge and any(map(self._heuristic.has_keyword, said))

    def is_fix(self, commit: int) -> bool:
        """Whether the commit repairs the product, for whichever bug."""
        return self._facts.knows(commit) and any(
            not self.objection(commit, key) and self._fix_rules.is_fix(commit, key)
            for key in self.keys(commit)
        )

    def fix_probability(self, commit: int) -> float:
        """The model's chance that the commit is a fix, or 0 if the rules find it to be none."""
        chance = self._predicted(commit)
        return chance if chance < THRESHOLD or self._fix_rules.is_fix(commit, None) else 0.0

    def probability(self, bug: str) -> float:
        """The chance that this is truly a bug: by the oracle or a model of issues, or with no
        issue, by the model of fixes."""
        if not self.by_issues:
            return max(map(self._predicted, self.made_for[bug]))
        if bug in self._facts.oracle:
            return float(self._facts.oracle[bug])
        return self._facts.whole.shared(bug_probabilities).get(bug, 1.0)

    def bug(self, commit: int, key: str | None) -> str:
        """The name of the bug that a commit fixes. A backport fixes that of its source."""
        return key or self._facts.commits[self._facts.original(commit)].hash

    def key(self, bug: str) -> str | None:
        """The bug's issue, if it has one."""
        return bug if self.by_issues else None

    @cached_property
    def made_for(self) -> dict[str, list[int]]:
        """The commits that were made for each bug, whatever they change."""
        facts, found = self._facts, defaultdict(list)
        if self.by_issues:
            made = [(bug, c) for bug, commits in self._bugs.commits.items() for c in commits]
        else:
            commits = filter(self.reads_as_fix, filter(facts.knows, range(len(facts.commits))))
            made = [(self.bug(commit, None), commit) for commit in commits]
        for bug, commit in made:
            if commit not in facts.unmerged:
                found[bug].append(commit)
        return dict(found)

    def fix(self, bug: str) -> list[int]:
        """Those of a bug's commits that repair the product, parents first."""
        if bug not in self._fix_of:
            key = self.key(bug)
            self._fix_of[bug] = [
                commit
                for commit in self.made_for.get(bug, ())
                if not self.objection(commit, key) and self._fix_rules.is_fix(commit, key)
            ]
        return self._fix_of[bug]

    @cached_property
    def fixes(self) -> dict[str, list[int]]:
        """The fix of each bug that has one."""
        return {bug: self.fix(bug) for bug in self.made_for if self.fix(bug)}

    def _predicted(self, commit: int) -> float:
        """A backport is as likely a fix as what it repeats, whatever it says itself."""
        chances = self._facts.whole.shared(fix_probabilities)
        chance = max(chances[commit], chances[self._facts.original(commit)])
        return 0.0 if chance and self._gathers_others(commit) else chance

    def _gathers_others(self, commit: int) -> bool:
        """A release, or a squash of commits among which is a fix, fixes nothing new."""
        facts, chances = self._facts, self._facts.whole.shared(fix_probabilities)
        parts = facts.squashed.get(commit) or facts.sources.get(commit, [])
        merged = {facts.original(part) for part in parts} - facts.unmerged - {commit}
        if len(merged) > 1 and max(chances[part] for part in merged) >= THRESHOLD:
            return True
        return commit in facts.sources and is_release(facts.subject(commit))
