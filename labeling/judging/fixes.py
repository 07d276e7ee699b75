"""Which of a commit's changes are part of a fix, and whether a release lacks them.

The heuristic labeling asks none of this: its noise is what is studied.
"""

from collections.abc import Sequence

from labeling.facts import Facts
from labeling.judging.bugs import Bugs
from labeling.judging.causes import Cause
from labeling.judging.rules import Rules
from labeling.judging.shipping import Shipping
from miner.git.diffs import Change
from miner.versions.releases import Release


class Fixes:
    def __init__(self, facts: Facts, rules: Rules, bugs: Bugs) -> None:
        self._facts, self._rules, self._bugs = facts, rules, bugs
        self._shipping = Shipping(facts)

    def is_fix(self, commit: int, key: str | None) -> bool:
        """Whether any of its changes to the source is part of a fix."""
        edits = (c for c in self._facts.changes(commit) if c.edited or self._rules.count_moves)
        return any(not self.against_part(commit, key, change) for change in edits)

    def against_part(self, commit: int, key: str | None, change: Change) -> Cause | None:
        """Why this change is no part of the fix, in any release."""
        facts, rules, shipping = self._facts, self._rules, self._shipping
        if not rules.count_cosmetic and change.edited and facts.lines.is_cosmetic(commit, change):
            return Cause.COSMETIC
        if self._is_sweeping(commit):
            return Cause.SWEEPING
        if rules.count_reverted:
            return None
        if shipping.is_reverted(commit, change.file_id):
            return Cause.REVERTED
        undone = shipping.undone_by(commit, change.file_id)
        is_attempt = undone and not set(undone).isdisjoint(self._work(commit, key))
        return Cause.UNDOES_ATTEMPT if is_attempt else None

    def objection(
        self, release: Release, commit: int, key: str | None, change: Change
    ) -> Cause | None:
        """Why this change shows no defect of the release, which may hold some of its commit."""
        rules, shipping, file_id = self._rules, self._shipping, change.file_id
        if (cause := self.against_part(commit, key, change)) or rules.count_contained:
            return cause
        if not rules.count_reverted:
            same = (commit, *shipping.restored_by(commit, file_id))
            if any(shipping.holding(other, file_id) & release.bit for other in same):
                return Cause.IN_RELEASE
            undone = shipping.undone_by(commit, file_id)
            if undone and not any(self.holds(release, other, file_id) for other in undone):
                return Cause.UNDOES_LATER
        if not rules.count_redone and shipping.is_redone(release, commit, self._work(commit, key)):
            return Cause.REDONE
        return None

    def holds(self, release: Release, commit: int, file_id: int) -> bool:
        """Whether any commit's change to a file is in force in the release, in whatever form."""
        if self._shipping.holding(commit, file_id) & release.bit:
            return True
        return self._shipping.is_redone(release, commit, self._work(commit, None))

    def lost(self, commit: int) -> int:
        """The bits of the releases that got this commit, and in which some of it was reverted."""
        return 0 if self._rules.count_reverted else self._shipping.lost(commit)

    def _is_sweeping(self, commit: int) -> bool:
        most = self._rules.max_files
        return 0 < most < len(self._facts.changes(commit)) and most < len(self._facts.code(commit))

    def _work(self, commit: int, key: str | None) -> Sequence[int]:
        """The commits that were made for the same issue."""
        facts = self._facts
        if key in self._bugs.commits:
            return self._bugs.commits[key]
        keys = [key] if key else facts.keys.get(commit, ())
        return sorted({other for key in keys for other in facts.commits_of.get(key, ())})
