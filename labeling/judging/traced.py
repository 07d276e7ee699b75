"""The traced labeling: a release holds a bug from the commit that brought it until its fix."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import islice

from labeling.facts import Facts
from labeling.judging.bugs import Bugs
from labeling.judging.causes import Cause
from labeling.judging.finder import FixFinder
from labeling.judging.fix_rules import FixRules
from labeling.judging.presence import Presence
from labeling.judging.rules import Rules
from labeling.tracing.tracer import Trace, Tracer
from miner.git.diffs import Change
from miner.versions.releases import Release

_FEW_FILES = 3  # in a fix of more, most changes only follow from another
_MINOR_SHARE = 0.2  # of the fix's changed lines
_DOUBTFUL = 0.25  # the chance under which a bug is said outright to have come later
_NOT_NEEDED = {Cause.IN_RELEASE, Cause.REDONE, Cause.UNDOES_LATER}


class Traced:
    def __init__(
        self, facts: Facts, rules: Rules, bugs: Bugs, fix_rules: FixRules, finder: FixFinder
    ) -> None:
        self._facts, self._rules, self._bugs = facts, rules, bugs
        self._fix_rules, self._finder = fix_rules, finder
        self._sizes: dict[str, Counter[int]] = {}
        self.presence = Presence(facts, fix_rules)

    def keys(self, commit: int) -> Sequence[str | None]:
        return self._finder.keys(commit)

    def candidates(self, release: Release) -> Iterator[tuple[int, str | None]]:
        for bug, commits in self._finder.made_for.items():
            for commit in commits:
                if self._is_lacked(release, commit) and commit in self._finder.fix(bug):
                    yield commit, self._finder.key(bug)

    def objection(self, release: Release, commit: int, key: str | None) -> Cause | None:
        cause = self._finder.objection(commit, key)
        return cause or self._against_span(release, self._finder.bug(commit, key), commit)

    def moved_from(
        self, release: Release, commit: int, key: str | None, change: Change
    ) -> list[str]:
        """The release's files that held the lines which a fix changes, if this one held none."""
        facts, bug = self._facts, self._finder.bug(commit, key)
        if not self._rules.follow_renames or commit not in self._finder.fix(bug):
            return []
        homes: set[int] = set()
        for past in self.trace(bug).homes.get(change.file_id, ()):
            held = (home.file_id for home in past if facts.shipped_in[home.commit] & release.bit)
            homes.update(islice(held, 1))
        if change.file_id in homes:
            return []
        return sorted(path for home in homes for path in facts.paths(release).get(home, ()))

    def is_minor(self, commit: int, key: str | None, change: Change) -> bool:
        """Whether a fix of many files changes this one too little for the fault to lie there."""
        if self._rules.count_minor:
            return False
        sizes = self.sizes(self._finder.bug(commit, key))
        if len(sizes) <= _FEW_FILES or change.file_id not in sizes:
            return False
        return sizes[change.file_id] < min(max(sizes.values()), _MINOR_SHARE * sizes.total())

    def sizes(self, bug: str) -> Counter[int]:
        """How many lines of each file a bug's fix changes."""
        if bug not in self._sizes:
            self._sizes[bug] = Counter()
            for commit in self._finder.fix(bug):
                for change in self._facts.code(commit):
                    self._sizes[bug][change.file_id] += (change.added or 0) + (change.deleted or 0)
        return self._sizes[bug]

    def lacks_a_commit(self, release: Release, bug: str) -> bool:
        """Whether it lacks any that was made for the bug, be that a fix or not."""
        return any(self._is_lacked(release, commit) for commit in self._finder.made_for[bug])

    def trace(self, bug: str) -> Trace:
        """The commit that brought a bug, and the lines that are its fix."""
        return Tracer.of(self._facts).trace(self._finder.fix(bug), self._finder.key(bug))

    def holds(self, bug: str, release: Release) -> bool:
        """Whether the release has the bug: it has likely come, and some of its fix has not."""
        fix, key = self._finder.fix(bug), self._finder.key(bug)
        is_lacked = any(self.lacks(release, commit, fix, key) for commit in fix)
        return is_lacked and self.is_likely(self.chance(release, fix, key))

    def lacks(self, release: Release, commit: int, fix: Sequence[int], key: str | None) -> bool:
        """Whether a release is without one commit of a fix, in any form."""
        if not self._is_lacked(release, commit) or self._facts.is_past(release, fix):
            return False
        changes = self._facts.code(commit)
        causes = {self._fix_rules.objection(release, commit, key, change) for change in changes}
        return None in causes or causes.isdisjoint(_NOT_NEEDED)

    def chance(
        self, release: Release, fix: Sequence[int], key: str | None, tracer: Tracer | None = None
    ) -> float:
        """That the bug had come by this release. Its reporter is believed."""
        if (not tracer or tracer.reads_messages) and self.is_listed(release, key):
            return 1.0
        trace = (tracer or Tracer.of(self._facts)).trace(fix, key)
        return self.presence.chance(release, fix, trace)

    def is_listed(self, release: Release, key: str | None) -> bool:
        """Whether the bug was reported for this release or an earlier one."""
        listed = self._bugs.listed(key) if key and key in self._facts.issues else None
        return bool(listed and listed[0].position <= release.position)

    def is_likely(self, chance: float) -> bool:
        return chance > 0 and chance >= self._rules.confidence / 100

    def _against_span(self, release: Release, bug: str, commit: int) -> Cause | None:
        commits, fix = self._finder.made_for.get(bug), self._finder.fix(bug)
        if not commits:
            return Cause.UNMERGED if commit in self._facts.unmerged else Cause.NOT_KNOWN_YET
        if not self._is_lacked(release, commit) or self._facts.is_past(release, commits):
            return Cause.IN_RELEASE
        if commit not in fix:
            return None  # the rules about its files say why it is no fix
        chance = self.chance(release, fix, self._finder.key(bug))
        if self.is_likely(chance):
            return None
        if not self.trace(bug).candidates:
            return Cause.UNTRACED
        return Cause.DOUBTFUL if chance >= _DOUBTFUL else Cause.INDUCED_LATER

    def _is_lacked(self, release: Release, commit: int) -> bool:
        return self._rules.count_contained or not self._fix_rules.is_shipped(release, commit)
