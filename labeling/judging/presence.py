"""How likely a release is to hold a bug: the sum of the suspects that are in force there."""

from collections import defaultdict
from collections.abc import Sequence
from functools import cache

from labeling.facts import Facts
from labeling.judging.fix_rules import FixRules
from labeling.tracing.tracer import Trace
from miner.versions.releases import Release


class Presence:
    """Sets of releases are numbers with a bit for each."""

    def __init__(self, facts: Facts, fix_rules: FixRules) -> None:
        self._facts, self._fix_rules = facts, fix_rules
        self._files = cache(lambda commit: {change.file_id for change in facts.changes(commit)})
        self._shares: dict[Trace, dict[int, float]] = {}

    def chance(self, release: Release, fix: Sequence[int], trace: Trace) -> float:
        """That the bug had come by this release. Whether its fix had too is not asked."""
        if trace not in self._shares:
            self._shares[trace] = self._by_holders(fix, trace)
        held = (share for holders, share in self._shares[trace].items() if holders & release.bit)
        return round(sum(held), 6)

    def holders(self, suspect: int, fix: Sequence[int]) -> int:
        """The releases with a commit in force. A branch may have reverted it, or made it anew."""
        files = self._files(suspect)
        if not files:
            return self._facts.shipped_in[suspect]
        holders = 0
        for file_id in files & set().union(*map(self._files, fix)) or [min(files)]:
            holders |= self._fix_rules.holders(suspect, file_id)
        return holders

    def _by_holders(self, fix: Sequence[int], trace: Trace) -> dict[int, float]:
        """A bug that came with no suspect is taken to be as old as one that did."""
        total = sum(suspect.probability for suspect in trace.candidates)
        shares: defaultdict[int, float] = defaultdict(float)
        for suspect in trace.candidates:
            shares[self.holders(suspect.commit, fix)] += suspect.probability / total
        return shares
