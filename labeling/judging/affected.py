"""The affected-version labeling: the fix of a bug that lists the release."""

from collections.abc import Iterator, Mapping, Sequence, Set
from functools import cached_property

from labeling.facts import Facts
from labeling.judging.bugs import Bugs
from labeling.judging.causes import Cause
from labeling.judging.rules import Rules
from labeling.tracing.timeline import Inducing, Timeline
from miner.versions.releases import Place, Release


class Affected:
    def __init__(self, facts: Facts, rules: Rules, bugs: Bugs, inducing: Inducing) -> None:
        self._facts, self._rules, self._bugs, self._inducing = facts, rules, bugs, inducing

    def keys(self, commit: int) -> Sequence[str | None]:
        return self._bugs.named_by(commit)

    def candidates(self, release: Release) -> Iterator[tuple[int, str | None]]:
        is_range, commits = self._rules.affected == "range", self._bugs.commits
        for bug in commits if is_range else self._by_line.get(release.line, ()):
            if not self._against_versions(release, bug):
                yield from ((commit, bug) for commit in commits[bug])

    @cached_property
    def _by_line(self) -> dict[str, list[str]]:
        """The bugs that list a version of each release line, or are estimated to affect it."""
        found: dict[str, list[str]] = {}
        for bug in self._bugs.commits:
            listed = {version.line for version in self._bugs.listed(bug) or ()}
            for line in self.estimates.get(bug, listed):
                found.setdefault(line, []).append(bug)
        return found

    def objection(self, release: Release, commit: int, key: str | None) -> Cause | None:
        if (cause := self._bugs.against_bug(key)) or not key:
            return cause
        if cause := self._against_versions(release, key) or self._bugs.against_commit(commit, key):
            return cause
        is_past = self._rules.affected == "range" and self._range_ended(release, key)
        return Cause.IN_RELEASE if is_past else None

    @cached_property
    def estimates(self) -> Mapping[str, Set[str]]:
        """The estimated release lines of each bug that lists no usable version."""
        if self._rules.estimate == "none":
            return {}
        timeline = Timeline(self._facts, self._inducing)
        return timeline.estimated_lines(self._rules.estimate, self.unversioned_bugs())

    def unversioned_bugs(self) -> list[str]:
        """The fixed, linked bugs that list no usable version."""
        bugs = self._bugs
        return [
            key for key in bugs.commits if key in self._facts.issue_commits and not bugs.listed(key)
        ]

    def _range_ended(self, release: Release, bug: str) -> bool:
        facts, commits = self._facts, self._bugs.commits[bug]
        merged = [commit for commit in commits if facts.graph.on_default_branch(commit)]
        if merged and all(facts.shipped_in[commit] & release.bit for commit in merged):
            return True
        return facts.is_past(release, commits)

    def _against_versions(self, release: Release, bug: str) -> Cause | None:
        if bug in self.estimates:
            return None if release.line in self.estimates[bug] else Cause.OTHER_RELEASE
        cause = self._against_listed(release, self._bugs.listed(bug))
        if not cause or self._rules.follow_duplicates:
            return cause
        wider = self._bugs.listed_with_duplicates(bug)
        return cause if self._against_listed(release, wider) else Cause.ONLY_DUPLICATE

    def _against_listed(self, release: Release, listed: list[Place] | None) -> Cause | None:
        if not listed:
            return Cause.NO_VERSION if listed is None else Cause.UNUSABLE_VERSION
        rule, earliest = self._rules.affected, listed[0].position
        in_line = [version for version in listed if version.line == release.line]
        if (rule == "range" and earliest <= release.position) or (rule == "line" and in_line):
            return None
        if any(version.position == release.position for version in in_line):
            return (
                Cause.NOT_EARLIEST if rule == "earliest" and earliest < release.position else None
            )
        if in_line and in_line[-1].position > release.position:
            return Cause.ONLY_PATCH
        if in_line and not in_line[-1].is_final:
            return Cause.ONLY_PRERELEASE
        return Cause.OTHER_RELEASE
