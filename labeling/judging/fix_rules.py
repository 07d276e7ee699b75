"""Which of a commit's changes are part of a fix, and whether a release lacks them.

The heuristic labeling asks none of this: its noise is what is studied.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, reduce
from itertools import chain
from operator import or_

from labeling.facts import Facts
from labeling.judging.bugs import Bugs
from labeling.judging.causes import Cause
from labeling.judging.rules import Rules
from labeling.judging.shipping import Shipping
from miner.git.diffs import Change
from miner.versions.releases import Release

_FOCUSED = 3  # files in a commit that is a fix even if its bug's other commits are a sweep
_REVISITS = 1.1


@dataclass
class _Work:
    """The commits that were made for one issue."""

    commits: list[int]
    is_branched: bool
    is_sweep: bool | None = None


class FixRules:
    def __init__(self, facts: Facts, rules: Rules, bugs: Bugs) -> None:
        self._facts, self._rules, self._bugs = facts, rules, bugs
        self._works: dict[tuple[str, ...], _Work] = {}
        self._holders: dict[tuple[int, int], int] = {}

    def is_fix(self, commit: int, key: str | None) -> bool:
        """Whether any of its changes to the product is part of a fix."""
        edits = (c for c in self._facts.changes(commit) if c.edited or self._rules.count_moves)
        return any(
            self._is_product(change) and not self.against_part(commit, key, change)
            for change in edits
        )

    def against_part(self, commit: int, key: str | None, change: Change) -> Cause | None:
        """Why this change is no part of the fix, in any release."""
        facts, rules, shipping = self._facts, self._rules, self._shipping
        if not rules.count_cosmetic and change.edited and facts.lines.is_cosmetic(commit, change):
            return Cause.COSMETIC
        if (
            not rules.keep_tests
            and change.edited
            and facts.lines.changes_only_tests(commit, change)
        ):
            return Cause.INLINE_TESTS
        if self._is_sweeping(commit, key):
            return Cause.SWEEPING
        if rules.count_reverted:
            return None
        if shipping.is_reverted(commit, change.file_id):
            return Cause.REVERTED
        undone = shipping.undone_by(commit, change.file_id)
        is_attempt = undone and not set(undone).isdisjoint(self._work(commit, key).commits)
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
            if undone and not any(self.holders(other, file_id) & release.bit for other in undone):
                return Cause.UNDOES_LATER
        if not rules.count_redone and self._is_redone(release, commit, key):
            return Cause.REDONE
        return None

    def holders(self, commit: int, file_id: int) -> int:
        """The releases in which any commit's change to a file is in force, in whatever form."""
        if (commit, file_id) not in self._holders:
            holders = self._shipping.holding(commit, file_id)
            work = self._work(commit, None)
            others = [self._facts.shipped_in[other] for other in work.commits if work.is_branched]
            may_have_twin = reduce(or_, others, 0) & ~holders
            for release in self._facts.releases if may_have_twin else ():
                if may_have_twin & release.bit and self._is_redone(release, commit, None):
                    holders |= release.bit
            self._holders[commit, file_id] = holders
        return self._holders[commit, file_id]

    def is_shipped(self, release: Release, commit: int) -> bool:
        """Whether all of a commit is in force in the release, itself or as a backport."""
        shipped = self._facts.shipped_in[commit] & release.bit
        return bool(
            shipped and (self._rules.count_reverted or shipped & ~self._shipping.lost(commit))
        )

    @cached_property
    def _shipping(self) -> Shipping:
        return Shipping(self._facts, self._facts.reverts)

    def _is_product(self, change: Change) -> bool:
        """Tests and auxiliary files count only if the rules label them."""
        file, rules = self._facts.changed_file(change), self._rules
        return (rules.keep_tests or not file.is_test) and (
            rules.keep_auxiliary or not file.is_auxiliary
        )

    def _is_redone(self, release: Release, commit: int, key: str | None) -> bool:
        work = self._work(commit, key)
        return work.is_branched and self._shipping.is_redone(release, commit, work.commits)

    def _is_sweeping(self, commit: int, key: str | None) -> bool:
        if self._exceeds([commit]):
            return True
        if not key or len(self._facts.changes(commit)) <= _FOCUSED:
            return False
        work = self._work(commit, key)
        if work.is_sweep is None:
            work.is_sweep = self._is_swept_in_steps(work.commits)
        return work.is_sweep and len(list(self._edited(commit))) > _FOCUSED

    def _is_swept_in_steps(self, work: Sequence[int]) -> bool:
        """A sweep visits each file once, where a hard bug's commits return to the same ones."""
        steps = [c for c in work if c not in self._facts.sources and not self._exceeds([c])]
        if not self._exceeds(steps):
            return False
        visits = [file for step in steps for file in self._edited(step)]
        return len(visits) <= _REVISITS * len(set(visits))

    def _exceeds(self, commits: Sequence[int]) -> bool:
        most = self._rules.max_files
        if not 0 < most < sum(len(self._facts.changes(commit)) for commit in commits):
            return False
        files: set[int] = set()
        for file in chain.from_iterable(map(self._edited, commits)):
            files.add(file)
            if len(files) > most:
                return True  # which spares reading the rest
        return False

    def _edited(self, commit: int) -> Iterator[int]:
        """A file that a fix adds is in no release that has the bug, so it makes no sweep."""
        facts = self._facts.whole
        changes = (change for change in facts.changes(commit) if change.kind != "A")
        return (change.file_id for change in changes if facts.is_code(commit, change))

    def _work(self, commit: int, key: str | None) -> _Work:
        """With no key, that of whichever issues the commit is for."""
        facts, linked = self._facts, self._bugs.linked
        keys = (key,) if key else tuple(facts.keys.get(commit, ()))
        if keys not in self._works:
            made = {c for one in keys for c in linked.get(one) or facts.commits_of.get(one, [])}
            commits = sorted(made)
            self._works[keys] = _Work(commits, not all(map(facts.graph.on_mainline, commits)))
        return self._works[keys]
