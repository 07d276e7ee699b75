"""The traced labeling: a release holds a bug from the commit that brought it until its fix."""

from collections import Counter
from collections.abc import Iterator, Sequence

from labeling.facts import Facts
from labeling.judging.bugs import Bugs
from labeling.judging.causes import Cause
from labeling.judging.finder import FixFinder
from labeling.judging.fixes import Fixes
from labeling.judging.rules import Rules
from labeling.tracing.tracer import Trace, Tracer
from miner.common.progress import tracked
from miner.git.diffs import Change
from miner.versions.releases import Release

_FEW_FILES = 3  # in a fix of more, most changes only follow from another
_MINOR_SHARE = 0.2  # of the fix's changed lines


class Traced:
    def __init__(
        self, facts: Facts, rules: Rules, bugs: Bugs, fixes: Fixes, finder: FixFinder
    ) -> None:
        self._facts, self._rules, self._bugs = facts, rules, bugs
        self._fixes, self._finder = fixes, finder
        self._sizes: dict[str, Counter[int]] = {}  # the lines that a bug's fix changes, by file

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
        own = [line for line in self.trace(bug).lines if line.file_id == change.file_id]
        homes = set()
        for line in [line for line in own if line.is_deleted] or own:
            if (home := self._home(release, line.id)) == change.file_id:
                return []
            if home is not None:
                homes.add(home)
        return sorted(path for home in homes for path in facts.paths(release).get(home, ()))

    def is_minor(self, commit: int, key: str | None, change: Change) -> bool:
        """Whether a fix of many files changes this one too little for the fault to lie there."""
        if self._rules.count_minor:
            return False
        if (bug := self._finder.bug(commit, key)) not in self._sizes:
            self._sizes[bug] = Counter()
            for part in (
                part for other in self._finder.fix(bug) for part in self._facts.code(other)
            ):
                self._sizes[bug][part.file_id] += (part.added or 0) + (part.deleted or 0)
        sizes = self._sizes[bug]
        if len(sizes) <= _FEW_FILES or change.file_id not in sizes:
            return False
        return sizes[change.file_id] < min(max(sizes.values()), _MINOR_SHARE * sizes.total())

    def to_trace(self) -> Iterator[tuple[str, list[int]]]:
        """The fix of each bug, with a progress bar."""
        label = f"Tracing the bugs of {self._facts.project.key}"
        yield from tracked(label, self._finder.fixes.items())

    def trace(self, bug: str) -> Trace:
        """The commit that brought a bug, and the lines that are its fix."""
        return Tracer.of(self._facts).trace(self._finder.fix(bug), self._finder.key(bug))

    def holds(self, bug: str, release: Release) -> bool:
        """Whether the release has the bug: it has come, and some of its fix has not."""
        return any(
            not self._fixes.objection(release, commit, self._finder.key(bug), change)
            and not self._against_span(release, bug, commit)
            for commit in self._finder.fix(bug)
            if self._is_lacked(release, commit)
            for change in self._facts.code(commit)
        )

    def _against_span(self, release: Release, bug: str, commit: int) -> Cause | None:
        if not (commits := self._finder.made_for.get(bug)):
            return Cause.UNMERGED if commit in self._facts.unmerged else Cause.NOT_KNOWN_YET
        if not self._is_lacked(release, commit) or self._facts.is_past(release, commits):
            return Cause.IN_RELEASE
        listed = self._bugs.listed(bug) if self._finder.by_issues else None
        if (listed and listed[0].position <= release.position) or commit not in self._finder.fix(
            bug
        ):
            return None  # for a commit that is no fix, the rules about its files say why
        if not (inducing := self.trace(bug).inducing):
            return Cause.UNTRACED
        if not any(self._is_in_force(release, other, bug) for other in inducing):
            return Cause.INDUCED_LATER
        # Keywords find too few of the fixes for any to be spared.
        is_likely = not self._finder.by_issues or self._is_likely(release, bug)
        return None if is_likely else Cause.DOUBTFUL

    def _is_likely(self, release: Release, bug: str) -> bool:
        """Whether the release holds enough of the suspects: a wrong old one labels many."""
        suspects = self.trace(bug).candidates
        held = sum(s.probability for s in suspects if self._is_in_force(release, s.commit, bug))
        return held >= self._rules.confidence / 100 * sum(s.probability for s in suspects)

    def _is_in_force(self, release: Release, inducing: int, bug: str) -> bool:
        """A release branch may have reverted the commit, or made it again by hand."""
        facts = self._facts
        files = {change.file_id for change in facts.changes(inducing)}
        fixed = {
            change.file_id for commit in self._finder.fix(bug) for change in facts.changes(commit)
        }
        if not files:
            return bool(facts.shipped_in[inducing] & release.bit)
        return any(self._fixes.holds(release, inducing, f) for f in files & fixed or [min(files)])

    def _home(self, release: Release, line: int | None) -> int | None:
        """The file in which the release has a line, or what that was before it was moved."""
        facts = self._facts
        while line is not None:
            written = facts.lines.writer(line)
            if facts.shipped_in[written.commit] & release.bit:
                return written.change.file_id
            line = facts.origins.forerunner(line)
        return None

    def _is_lacked(self, release: Release, commit: int) -> bool:
        return self._rules.count_contained or not self._fixes.is_shipped(release, commit)
