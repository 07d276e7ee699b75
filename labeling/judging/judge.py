"""The label rules. Building, explaining and finding causes all ask this one judge."""

import re
from collections.abc import Iterable, Iterator, Mapping, Set
from datetime import datetime, timedelta
from functools import cached_property
from typing import NamedTuple

from dateutil.relativedelta import relativedelta

from labeling.facts import Facts
from labeling.judging.causes import Cause
from labeling.judging.rules import Rules
from labeling.tracing.timeline import estimated_lines
from miner.common.errors import InputError
from miner.common.times import utc
from miner.git.diffs import Change
from miner.git.log import own_words
from miner.history.snapshots import File
from miner.versions.releases import Release


class Evidence(NamedTuple):
    """A commit's change to a release's file, made for an issue or for none."""

    path: str  # at the release
    commit: int
    key: str | None
    changed_path: str


class Judge:
    def __init__(self, facts: Facts, rules: Rules) -> None:
        if rules.types == "true" and not facts.oracle:
            raise InputError(
                f"The true types of {facts.project.key}'s issues are not known. Import them with "
                "`labeling oracle FILE|herzig`, or collect them with `labeling review`."
            )
        if rules.types == "true" and (unknown := facts.fixes.keys() - facts.oracle.keys()):
            facts.warn(
                f"{len(unknown)} linked issues of {facts.project.key} have no true type and keep "
                "their own."
            )
        self.facts, self.rules = facts, rules
        words = "|".join(map(re.escape, rules.keywords))
        whole = rf"(?i)(?<!\w)(?:{words})(?!\w)"
        self._keyword = re.compile(whole if rules.match == "word" else words)
        self._windows = {release: self._window(release) for release in facts.releases}

    def files(self, release: Release) -> list[File]:
        """The files that are labelled."""
        return [
            file
            for file in self.facts.files(release)
            if (self.rules.keep_tests or not file.is_test)
            and (self.rules.keep_excluded or not file.is_excluded)
        ]

    def window(self, release: Release) -> tuple[str, str]:
        """When the heuristic's window starts, and the first moment after it."""
        return self._windows[release]

    def is_incomplete(self, release: Release) -> bool:
        return self.facts.end < self.window(release)[1]

    def evidence(self, kind: str, release: Release) -> Iterator[Evidence]:
        """Everything that makes a file of this release defective."""
        candidates = self._candidates(kind, release)
        fixes = (fix for fix in candidates if not self._against_kind(kind, release, *fix))
        return self.changed_files(release, fixes)

    def labels(self, kind: str, release: Release) -> dict[str, list[Evidence]]:
        """Each defective file, with one reason for each of its bugs and commits."""
        reasons = {(e.path, self.bug(e), e.commit): e for e in self.evidence(kind, release)}
        found: dict[str, list[Evidence]] = {}
        for _, seen in sorted(reasons.items()):
            found.setdefault(seen.path, []).append(seen)
        return found

    def changed_files(
        self, release: Release, fixes: Iterable[tuple[int, str | None]]
    ) -> Iterator[Evidence]:
        """The release's files that these commits change, by the rules that both kinds share."""
        by_path = {file.path: file for file in self.files(release)}
        for commit, key in fixes:
            for change in (
                () if self._against_commit(release, commit, key) else self.facts.changes(commit)
            ):
                for path in self._paths(release, change):
                    if path in by_path and not self._against_change(commit, key, change):
                        yield Evidence(path, commit, key, change.path)

    def objection(self, kind: str, release: Release, seen: Evidence) -> Cause | None:
        """The first rule by which this change does not make the file defective, if there is one."""
        _, commit, key, changed_path = seen
        cause = self._against_kind(kind, release, commit, key)
        if cause := cause or self._against_commit(release, commit, key):
            return cause
        change = next(c for c in self.facts.changes(commit) if c.path == changed_path)
        if seen.path not in self._paths(release, change):
            return Cause.OTHER_FILE if self.rules.follow_renames else Cause.RENAMED
        return self._against_change(commit, key, change)

    def bug(self, seen: Evidence) -> str:
        """What is counted once: the issue, or else the commit that a backport repeats."""
        return (
            seen.key
            or self.facts.commits[self.facts.sources.get(seen.commit, [seen.commit])[0]].hash
        )

    def is_estimated(self, kind: str, key: str | None) -> bool:
        return kind == "affected" and key in self.estimates

    @cached_property
    def estimates(self) -> Mapping[str, Set[str]]:
        """The estimated release lines of each bug that lists no usable version."""
        if self.rules.estimate == "none":
            return {}
        return estimated_lines(self.facts, self.rules.estimate, self.unversioned_bugs())

    def unversioned_bugs(self) -> list[str]:
        """The fixed, linked bugs that list no usable version."""
        return [key for key in self._fixed_bugs if not self.facts.listed.get(key)]

    def is_fixed_bug(self, key: str) -> bool:
        return self._is_bug(key) and key in self.facts.fixed

    def _is_bug(self, key: str) -> bool:
        reported = key in self.facts.reported_bugs
        return self.facts.oracle.get(key, reported) if self.rules.types == "true" else reported

    def _window(self, release: Release) -> tuple[str, str]:
        if self.rules.window_start == "release":
            start = datetime.fromisoformat(f"{release.date}T00:00Z")
        else:
            start = datetime.fromisoformat(release.tag_committed) + timedelta(seconds=1)
        return utc(start), utc(start + relativedelta(months=self.rules.window))

    def _candidates(self, kind: str, release: Release) -> Iterator[tuple[int, str | None]]:
        """Commits worth judging. This only saves time: the rules are checked again in full."""
        facts = self.facts
        if kind == "heuristic":
            start, end = self.window(release)
            for at, commit in enumerate(facts.commits):
                if start <= commit.committed < end:
                    yield from ((at, key) for key in facts.cited(at))
        else:
            for key in self._fixed_bugs:
                if not self._against_versions(release, key):
                    yield from ((commit, key) for commit in facts.fixes[key])

    @cached_property
    def _fixed_bugs(self) -> list[str]:
        return list(filter(self.is_fixed_bug, self.facts.fixes))

    def _against_kind(
        self, kind: str, release: Release, commit: int, key: str | None
    ) -> Cause | None:
        if kind == "heuristic":
            return self._against_message(release, commit, key)
        if cause := self._against_issue(release, key):
            return cause
        is_past = key and self.rules.affected == "range" and self._range_ended(release, key)
        return Cause.IN_RELEASE if is_past else None

    def _range_ended(self, release: Release, key: str) -> bool:
        """A fix on a maintenance branch never reaches later releases, so it cannot say."""
        facts, commits = self.facts, self.facts.fixes[key]
        if merged := [commit for commit in commits if facts.graph.on_default_branch(commit)]:
            return all(facts.shipped_in[commit] & release.bit for commit in merged)
        return max(facts.commits[commit].committed for commit in commits) < release.date

    def _against_commit(self, release: Release, commit: int, key: str | None) -> Cause | None:
        facts, rules = self.facts, self.rules
        if rules.known_by and facts.commits[commit].committed >= rules.known_by:
            return Cause.NOT_KNOWN_YET
        if rules.commits == "default-branch" and not facts.graph.on_default_branch(commit):
            return Cause.OFF_BRANCH
        if not rules.count_contained and self._is_shipped(release, commit, key):
            return Cause.IN_RELEASE
        return None

    def _is_shipped(self, release: Release, commit: int, key: str | None) -> bool:
        parts = self._parts(commit, key) or [commit]
        return all(self.facts.shipped_in[part] & release.bit for part in parts)

    def _against_message(self, release: Release, commit: int, key: str | None) -> Cause | None:
        *_, committed, message = self.facts.commits[commit]
        start, end = self.window(release)
        if committed < start:
            return Cause.BEFORE_WINDOW
        if committed >= end:
            return Cause.AFTER_WINDOW
        if not self._keyword.search(own_words(message)):
            return Cause.NO_KEYWORD
        return Cause.NO_ISSUE if key is None and self.rules.require_key else None

    def _against_issue(self, release: Release, key: str | None) -> Cause | None:
        if key is None:
            return Cause.NO_ISSUE
        if not (issue := self.facts.issues.get(key)):
            return Cause.UNKNOWN_ISSUE
        if not self._is_bug(key):
            return Cause.NOT_A_BUG
        if key not in self.facts.fixed:
            return Cause.NOT_FIXED
        if cause := self._against_versions(release, key):
            return cause
        if self.rules.known_by and (issue.resolved or issue.created) >= self.rules.known_by:
            return Cause.NOT_KNOWN_YET
        return None

    def _against_versions(self, release: Release, key: str) -> Cause | None:
        if key in self.estimates:
            return None if release.line in self.estimates[key] else Cause.OTHER_RELEASE
        listed = self.facts.listed.get(key)
        if not listed:
            return Cause.NO_VERSION if listed is None else Cause.UNUSABLE_VERSION
        rule, earliest = self.rules.affected, listed[0].position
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

    def _paths(self, release: Release, change: Change) -> list[str]:
        """What the changed file is called in the release."""
        named = [path for path in (change.path, change.renamed_from) if path]
        if not self.rules.follow_renames:
            return named
        # Two branches can leave one file under two paths; then the path decides.
        paths = self.facts.paths(release).get(change.file_id, [])
        return [path for path in paths if path in named] or paths

    def _against_change(self, commit: int, key: str | None, change: Change) -> Cause | None:
        parts = self._parts(commit, key)
        if parts and all(c.file_id != change.file_id for p in parts for c in self.facts.changes(p)):
            return Cause.OTHER_FIX
        return None if change.edited or self.rules.count_moves else Cause.NOT_EDITED

    def _parts(self, commit: int, key: str | None) -> list[int]:
        """When one backport carries several commits, those that are for this issue."""
        sources = self.facts.sources.get(commit, ())
        if len(sources) < 2:
            return []
        return [source for source in sources if key in self.facts.keys.get(source, ())]
