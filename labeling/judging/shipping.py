"""Whether a release holds a fix: itself, as a backport, or made again by hand, and not reverted."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cached_property, reduce
from operator import or_

from labeling.facts import Facts
from miner.common.times import seconds
from miner.links.backports import with_copies
from miner.links.reverts import Revert
from miner.versions.releases import Release

_FORWARD_PORT = 60 * 86400  # a fix that takes longer to reach the default branch is a new one


class Shipping:
    """Sets of releases are numbers with a bit for each. Reverts are followed file by file."""

    def __init__(self, facts: Facts, reverts: Sequence[Revert]) -> None:
        self._facts, self._reverts = facts, reverts
        self._standing_files: dict[int, set[int]] = {}

    def holding(self, commit: int, file_id: int) -> int:
        """The releases in which this change is in force."""
        shipped = self._facts.shipped_in[commit]
        copies = self._copies(commit)
        if not any(file_id in self._reverted.get(copy, ()) for copy in copies):
            return shipped
        ever = _any(self._facts.ancestor_of[copy] for copy in copies)
        return shipped & ~(ever & ~_any(self._in_force(copy, file_id) for copy in copies))

    def lost(self, commit: int) -> int:
        """The releases that got a commit, but in which some of it is not in force."""
        files = {f for copy in self._copies(commit) for f in self._reverted.get(copy, ())}
        return _any(self._facts.shipped_in[commit] & ~self.holding(commit, f) for f in files)

    def is_reverted(self, commit: int, file_id: int) -> bool:
        """Whether the change was undone for good, on its own branch."""
        on_default = self._facts.graph.on_default_branch
        return any(
            (on_default(revert) or not on_default(commit)) and not self.is_reverted(revert, file_id)
            for revert in self._reverted.get(commit, {}).get(file_id, ())
        )

    def undone_by(self, commit: int, file_id: int) -> list[int]:
        """The commits whose change to the file this one takes back, if that is all it does."""
        undone = [r.reverted for r in self._undoing.get((commit, file_id), ()) if r.is_pure]
        return [other for other in undone if not self.undone_by(other, file_id)]

    def restored_by(self, commit: int, file_id: int) -> list[int]:
        """The commits whose change to the file this one brings back, by reverting their revert."""
        reverts = [r.reverted for r in self._undoing.get((commit, file_id), ()) if r.is_pure]
        return [other for revert in reverts for other in self.undone_by(revert, file_id)]

    def is_redone(self, release: Release, commit: int, work: Sequence[int]) -> bool:
        """Whether the release holds another branch's own version of this commit. `work` is every
        commit that was made for the same bug."""
        if not any(self._facts.shipped_in[other] & release.bit for other in work):
            return False
        sources = self._facts.sources.get(commit, ())
        return all(
            (source != commit and self._is_held(release, source))
            or self._has_twin(release, source, sorted({source, *work}))
            for source in [source for source in sources if source in work] or sources or [commit]
        )

    def _has_twin(self, release: Release, commit: int, work: Sequence[int]) -> bool:
        line = [c for c in work if self._standing(c) and not self._are_apart(c, commit)]
        paired = {copy for c in line for copy in self._copies(c)}
        lacked = [c for c in line if not self._facts.shipped_in[c] & release.bit]
        held = [c for c in work if c not in paired and self._is_held(release, c)]
        on_default = self._facts.graph.on_default_branch
        if not on_default(commit) and self._facts.commits[commit].committed[:10] <= release.date:
            # What a maintenance branch alone needed by then was never missing on the default one.
            apart = (c for c in work if on_default(c) and self._are_apart(c, commit))
            if any(self._is_held(release, c) for c in apart):
                return True
        return any(commit in self._stood_for(twin, lacked) for twin in held)

    def _stood_for(self, twin: int, lacked: list[int]) -> list[int]:
        """Those of one branch's commits for a bug that `twin` stands for on another.

        They are the ones made before it, or else the first: a later one is a further fix.
        """
        facts = self._facts
        keys = set(facts.keys.get(twin, ()))
        alike = [c for c in lacked if self._standing(c) & self._standing(twin)]
        alike = alike or [c for c in lacked if keys.intersection(facts.keys.get(c, ()))]
        made = seconds(facts.commits[twin].authored)
        later = {c: seconds(facts.commits[c].authored) - made for c in alike}
        return [c for c in alike if later[c] <= 0] or [
            c
            for c in alike[:1]
            if later[c] <= _FORWARD_PORT or not facts.graph.on_default_branch(c)
        ]

    def _is_held(self, release: Release, commit: int) -> bool:
        return any(self.holding(commit, f) & release.bit for f in self._standing(commit))

    def _standing(self, commit: int) -> set[int]:
        """The files whose code a commit changes, but for reverts and what they undid."""
        if commit not in self._standing_files:
            self._standing_files[commit] = {
                file_id
                for file_id in (change.file_id for change in self._facts.code(commit))
                if not self.is_reverted(commit, file_id) and not self.undone_by(commit, file_id)
            }
        return self._standing_files[commit]

    def _are_apart(self, one: int, other: int) -> bool:
        """Whether they lie on different release lines. Topics of one line do only if
        each changes the same file without knowing of the other."""
        graph, masks = self._facts.graph, self._facts.ancestor_of
        if graph.contains(max(one, other), min(one, other)):
            return False
        if self._standing(one) & self._standing(other):
            return True
        if masks[one] & ~masks[other] and masks[other] & ~masks[one]:
            return True
        return not (masks[one] & masks[other] or all(map(graph.on_default_branch, (one, other))))

    def _in_force(self, commit: int, file_id: int) -> int:
        reverts = self._reverted.get(commit, {}).get(file_id, ())
        return self._facts.ancestor_of[commit] & ~_any(self._in_force(r, file_id) for r in reverts)

    def _copies(self, commit: int) -> set[int]:
        """The commit, what it repeats, and the backports of those."""
        return with_copies(commit, self._facts.sources, self._backports)

    @cached_property
    def _backports(self) -> dict[int, list[int]]:
        found = defaultdict(list)
        for commit, sources in self._facts.sources.items():
            for source in sources:
                found[source].append(commit)
        return found

    @cached_property
    def _reverted(self) -> dict[int, dict[int, list[int]]]:
        """For each commit that was reverted, the reverts of each of its files."""
        found: dict[int, dict[int, list[int]]] = {}
        for commit, reverted, file_id, *_ in self._reverts:
            found.setdefault(reverted, {}).setdefault(file_id, []).append(commit)
        return found

    @cached_property
    def _undoing(self) -> dict[tuple[int, int], list[Revert]]:
        found = defaultdict(list)
        for revert in self._reverts:
            found[revert.commit, revert.file_id].append(revert)
        return found


def _any(masks: Iterable[int]) -> int:
    return reduce(or_, masks, 0)
