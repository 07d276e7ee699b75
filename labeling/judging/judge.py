"""Building, explaining and finding causes all ask this one judge."""

from collections.abc import Iterable, Iterator, Mapping, Sequence, Set
from dataclasses import replace
from functools import cached_property
from typing import NamedTuple, Protocol

from labeling.facts import Facts
from labeling.judging.affected import Affected
from labeling.judging.ahead import Ahead
from labeling.judging.as_of import at_commit, on_day
from labeling.judging.bugs import Bugs
from labeling.judging.causes import Cause
from labeling.judging.delays import ENOUGH, Delays, days_between
from labeling.judging.finder import FixFinder
from labeling.judging.fix_rules import FixRules
from labeling.judging.heuristic import Heuristic
from labeling.judging.kinds import no_versions, usable_kinds
from labeling.judging.rules import Rules
from labeling.judging.traced import Traced
from miner.common.errors import InputError
from miner.git.diffs import Change
from miner.history.paths import is_common_language
from miner.history.snapshots import File
from miner.versions.releases import Release


class Evidence(NamedTuple):
    """A commit's change to a release's file, made for an issue or for none."""

    path: str  # at the release
    commit: int
    key: str | None
    changed_path: str


class _Kind(Protocol):
    """What one labeling asks of a commit. The judge has the rules about its files."""

    def keys(self, commit: int) -> Sequence[str | None]:
        """A commit is judged once for each of these."""

    def candidates(self, release: Release) -> Iterator[tuple[int, str | None]]:
        """Commits worth judging. This only saves time: the rules are checked again in full."""

    def objection(self, release: Release, commit: int, key: str | None) -> Cause | None: ...


class Judge:
    def __init__(self, facts: Facts, rules: Rules) -> None:
        facts = on_day(facts, rules.known_by) if rules.known_by else facts
        self.facts, self.rules = facts, rules
        self.bugs = Bugs(facts, rules)
        self._fix_rules = FixRules(facts, rules, self.bugs)
        self._heuristic = Heuristic(facts, rules)
        self._affected = Affected(facts, rules, self.bugs, self.inducing)
        self.finder = FixFinder(facts, rules, self.bugs, self._fix_rules, self._heuristic)
        self.traced = Traced(facts, rules, self.bugs, self._fix_rules, self.finder)
        self.ahead = Ahead(self)

    def at(self, commit: int, moment: str | None = None) -> "Judge":
        """The judge who knows only what was known at a commit, or with it at a later moment."""
        return Judge(at_commit(self.facts, commit, moment), self.rules)

    def with_fixes_by(self, method: str) -> "Judge":
        """The judge of the same facts who finds fixes in this way."""
        rules = replace(self.rules, fixes_by=method)
        return self if rules == self.rules else Judge(self.facts, rules)

    def without_issues(self) -> "Judge":
        """The judge of the same facts who finds fixes from git alone."""
        return self.with_fixes_by("predicted") if self.finder.by_issues else self

    def kinds(self, asked: str | Sequence[str] = ()) -> tuple[str, ...]:
        """The labelings that were asked for, or else the default pair, as far as they exist."""
        kinds = usable_kinds(self.facts, self.rules, asked)
        for kind in kinds:
            self._kind(kind)
        return kinds

    def files(self, release: Release) -> list[File]:
        """The files that are labelled."""
        return [file for file in self.facts.files(release) if not self.leaves_out(file)]

    def leaves_out(self, file: File) -> str | None:
        """The rule that would have to be switched on for this file to be labelled."""
        rules = self.rules
        if file.is_excluded and not rules.keep_excluded:
            return "keep_excluded"
        if file.is_test and not rules.keep_tests:
            return "keep_tests"
        if file.is_auxiliary and not rules.keep_auxiliary:
            return "keep_auxiliary"
        is_source = rules.every_language or is_common_language(self.facts.project, file.path)
        return None if is_source else "every_language"

    def incompleteness(self, release: Release, kinds: Sequence[str] = ()) -> str:
        """Why the mined data is too short to give this release these labels in full, if it is."""
        gap = self.facts.coverage.gap(release.date, self._heuristic.window(release)[1])
        if not gap and "traced" in kinds and self.bugs_shown(release) < ENOUGH:
            return (
                f"half of its bugs take over {self.delays.median:.0f} days to come to light, so "
                f"under {ENOUGH:.0%} of them can have been traced yet"
            )
        return gap

    def is_incomplete(self, release: Release, kinds: Sequence[str] = ()) -> bool:
        return bool(self.incompleteness(release, kinds))

    def bugs_shown(self, release: Release) -> float:
        """The share of its bugs that a release has had time to show."""
        return self.delays.shown_by_release(days_between(release.date, self.facts.coverage.end))

    @cached_property
    def delays(self) -> Delays:
        """How long the project's bugs took to come to light."""
        facts, days = self.facts, []
        self.ahead.trace_bugs()
        for bug in self.fixes():
            inducing = self.traced.trace(bug).inducing
            if inducing and self.labelling_fix(bug):
                brought = facts.commits[facts.original(inducing[0])].committed
                days.append(days_between(brought, self.known_at(bug)))
        return Delays(days)

    def fixed_at(self, bug: str) -> str:
        """When a bug that labels something was first fixed."""
        return min(self.facts.commits[commit].committed for commit in self.labelling_fix(bug))

    def known_at(self, bug: str) -> str:
        """When it was both fixed and resolved."""
        key = self.finder.key(bug)
        return max(self.fixed_at(bug), self.bugs.closed(key) if key else "")

    def keys(self, kind: str, commit: int) -> Sequence[str | None]:
        """A commit is judged once for each issue that it may be for, or once for none."""
        return self._kind(kind).keys(commit)

    def evidence(self, kind: str, release: Release) -> Iterator[Evidence]:
        """Everything that makes a file of this release defective."""
        labeling = self._kind(kind)
        if kind == "traced" and self.facts.is_out(release):
            self.ahead.prepare_traced_labels(release)
        candidates = labeling.candidates(release) if self.facts.is_out(release) else ()
        fixes = (f for f in candidates if not labeling.objection(release, *f))
        return self.changed_files(release, fixes, kind)

    def labels(self, kind: str, release: Release) -> dict[str, list[Evidence]]:
        """Each defective file, with one reason for each of its bugs and commits."""
        reasons = {(e.path, self.bug(e), e.commit): e for e in self.evidence(kind, release)}
        found: dict[str, list[Evidence]] = {}
        for _, seen in sorted(reasons.items()):
            found.setdefault(seen.path, []).append(seen)
        return found

    def changed_files(
        self, release: Release, fixes: Iterable[tuple[int, str | None]], kind: str = "affected"
    ) -> Iterator[Evidence]:
        """The release's files that these commits change, by the rules about commits and files."""
        labelled = {file.path for file in self.files(release)}
        for commit, key in fixes:
            if self._against_commit(kind, release, commit, key):
                continue
            for change in self.facts.changes(commit):
                moved = self._moved_from(kind, release, commit, key, change)
                paths = [path for path in moved or self._paths(release, change) if path in labelled]
                if paths and not self._against_change(kind, release, commit, key, change):
                    yield from (Evidence(path, commit, key, change.path) for path in paths)

    def objection(self, kind: str, release: Release, seen: Evidence) -> Cause | None:
        """The first rule by which this change does not make the file defective, if there is one."""
        if not (self.facts.knows(seen.commit) and self.facts.is_out(release)):
            return Cause.NOT_KNOWN_YET
        keys = self.keys(kind, seen.commit)
        # Another labeling may have taken the commit for a sub-task's, or for no issue's.
        meant = seen.key and (seen.key if kind == "heuristic" else self.bugs.meant_by(seen.key))
        causes = [
            self._objection(kind, release, seen._replace(key=key))
            for key in ([meant] if meant in keys else keys)
        ]
        return max(causes, key=lambda cause: cause.nearness if cause else len(Cause))

    def bug(self, seen: Evidence) -> str:
        """What is counted once: the issue, or else the commit that a backport repeats."""
        return self.finder.bug(seen.commit, seen.key)

    def fixes(self) -> Mapping[str, list[int]]:
        """The commits that fix each bug, whatever releases it affects. Parents come first."""
        return self.finder.fixes

    def labelling_fix(self, bug: str) -> list[int]:
        """Those of a bug's fixing commits that the rules let label a file, in any release."""
        facts, key = self.facts, self.finder.key(bug)

        def labels_a_file(commit: int, change: Change) -> bool:
            return (
                (change.edited or self.rules.count_moves)
                and not self.leaves_out(facts.changed_file(change))
                and not self._fix_rules.against_part(commit, key, change)
            )

        return [
            commit
            for commit in self.finder.fix(bug)
            if self.is_searched(commit)
            and any(labels_a_file(commit, change) for change in facts.changes(commit))
        ]

    def is_searched(self, commit: int) -> bool:
        """Whether it is on a branch that the rules take commits from."""
        if commit in self.facts.unmerged:
            return False
        return self.rules.commits == "all" or self.facts.graph.on_default_branch(commit)

    def inducing(self, keys: Sequence[str]) -> dict[str, Sequence[int]]:
        """The commits that `trace` names for each of these issues."""
        judge = self._by_issues
        judge.ahead.trace_bugs(keys)
        traces = {key: judge.traced.trace(key) for key in keys if judge.finder.fix(key)}
        return {key: traces[key].inducing if key in traces else () for key in keys}

    @cached_property
    def _by_issues(self) -> "Judge":
        return self.with_fixes_by("issues")

    def holds(self, bug: str, release: Release) -> bool:
        """Whether the release has this bug, by the traced labeling."""
        return self.traced.holds(bug, release)

    def is_fixed_bug(self, key: str) -> bool:
        return self.bugs.is_fixed_bug(key)

    def is_estimated(self, kind: str, key: str | None) -> bool:
        return kind == "affected" and key in self.estimates

    @property
    def estimates(self) -> Mapping[str, Set[str]]:
        return self._affected.estimates

    def unversioned_bugs(self) -> list[str]:
        return self._affected.unversioned_bugs()

    def _kind(self, kind: str) -> _Kind:
        if kind == "affected" and not self.facts.has_tracker:
            raise InputError(no_versions(self.facts))
        if kind == "traced":
            self.facts.require_lines("The traced labeling")
        if kind == "affected" and not self.rules.count_cosmetic and not self.facts.has_lines:
            self.facts.warn(
                f"The rules that need the line history of {self.facts.project.key} find nothing, "
                f"because {self.facts.why_no_lines}"
            )
        kinds: dict[str, _Kind] = {
            "heuristic": self._heuristic,
            "affected": self._affected,
            "traced": self.traced,
        }
        return kinds[kind]

    def _objection(self, kind: str, release: Release, seen: Evidence) -> Cause | None:
        _, commit, key, changed_path = seen
        cause = self._kind(kind).objection(release, commit, key)
        if cause := cause or self._against_commit(kind, release, commit, key):
            return cause
        change = next(c for c in self.facts.changes(commit) if c.path == changed_path)
        own = self._paths(release, change)
        if seen.path not in (self._moved_from(kind, release, commit, key, change) or own):
            is_named = seen.path in (change.path, change.old_path)
            is_same = seen.path in self.facts.paths(release).get(change.file_id, ())
            if seen.path in own or not (is_named or is_same):
                return Cause.MOVED
            return Cause.OTHER_FILE if self.rules.follow_renames else Cause.RENAMED
        return self._against_change(kind, release, commit, key, change)

    def _against_commit(
        self, kind: str, release: Release, commit: int, key: str | None
    ) -> Cause | None:
        facts, rules = self.facts, self.rules
        if not facts.knows(commit):
            return Cause.NOT_KNOWN_YET
        if commit in facts.unmerged:
            return Cause.UNMERGED
        if not self.is_searched(commit):
            return Cause.OFF_BRANCH
        parts = self._parts(kind, commit, key) or [commit]
        if rules.count_contained or not all(facts.shipped_in[p] & release.bit for p in parts):
            return None
        is_lost = kind != "heuristic" and not all(
            self._fix_rules.is_shipped(release, p) for p in parts
        )
        return None if is_lost else Cause.IN_RELEASE

    def _paths(self, release: Release, change: Change) -> list[str]:
        """What the changed file is called in the release."""
        named = [path for path in (change.path, change.renamed_from) if path]
        if not self.rules.follow_renames or self.facts.is_new_copy(change):
            return named
        # Two branches can leave one file under two paths; then the path decides.
        paths = self.facts.paths(release).get(change.file_id, [])
        return [path for path in paths if path in named] or paths

    def _moved_from(
        self, kind: str, release: Release, commit: int, key: str | None, change: Change
    ) -> list[str]:
        return self.traced.moved_from(release, commit, key, change) if kind == "traced" else []

    def _against_change(
        self, kind: str, release: Release, commit: int, key: str | None, change: Change
    ) -> Cause | None:
        parts = self._parts(kind, commit, key)
        if parts and all(c.file_id != change.file_id for p in parts for c in self.facts.changes(p)):
            return Cause.OTHER_FIX
        if not change.edited and not self.rules.count_moves:
            return Cause.NOT_EDITED
        if kind == "heuristic":
            return None
        cause = self._fix_rules.objection(release, commit, key, change)
        is_minor = not cause and kind == "traced" and self.traced.is_minor(commit, key, change)
        return Cause.MINOR if is_minor else cause

    def _parts(self, kind: str, commit: int, key: str | None) -> list[int]:
        """When one backport carries several commits, those that are for this issue."""
        sources = self.facts.sources.get(commit, ())
        if len(sources) < 2 or not key:
            return []
        return [source for source in sources if key in self.keys(kind, source)]
