"""Earlier commits to train on, with their files labelled by the judge of a later time."""

from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

import numpy as np

from experiments.prediction.points import HORIZON, Point, half_years_before, releases_before
from labeling.datasets.past import Past, days
from labeling.judging.judge import Evidence, Judge

LEAST_BUGS = 10
_RELEASES, _YEARS = 4, 3  # how far back training goes
_STALE = 365  # days without a fixed bug, after which a tracker is taken to be out of use


class Snapshot(NamedTuple):
    """An earlier commit, and which of its files turned out defective."""

    point: Point
    labels: str  # affected, or how the next six months' fixes were found: see `Rules.fixes_by`
    defective: frozenset[str]  # paths
    bugs: frozenset[str]


class Snapshots:
    """The commits before `now`, labelled from what a judge knows."""

    def __init__(self, past: Past, now: Point, judge: Judge) -> None:
        self._past, self._now, self._judge = past, now, judge
        self._from_git = judge.without_issues()

    @classmethod
    def known_at(cls, past: Past, now: Point) -> "Snapshots":
        return cls(past, now, past.judge_at(now.commit, now.moment))

    @cached_property
    def training(self) -> list[Snapshot]:
        """The recent ones with the best labels that show enough bugs. Empty if none do."""
        for snapshots in self._choices():
            if len({bug for snapshot in snapshots for bug in snapshot.bugs}) >= LEAST_BUGS:
                return snapshots
        return []

    @property
    def by_issues(self) -> bool:
        """Whether fixes are found by their issues, and not from git alone."""
        if self.training:
            return self.training[0].labels in ("affected", "issues")
        return self._has_tracker

    @cached_property
    def releases(self) -> list[Point]:
        return releases_before(self._judge.facts, self._now)

    @cached_property
    def half_years(self) -> list[Point]:
        return half_years_before(self._past, self._now)

    def best(self, point: Point) -> Snapshot | None:
        """The best labels of an earlier commit. None if it is too recent to have any."""
        if self._is_followed_up(point):
            for label in (self._affected, self._by_issues):
                snapshot = label(point)
                if snapshot.bugs:
                    return snapshot
        return self._by_git(point) if point.moment + HORIZON <= self._now.moment else None

    def _choices(self) -> Iterator[list[Snapshot]]:
        now = self._now
        if self._has_tracker:
            ripe = list(filter(self._is_followed_up, self.releases))[-_RELEASES:]
            yield [snapshot for snapshot in map(self._affected, ripe) if snapshot.bugs]
        recent = [p for p in self.half_years if HORIZON <= now.moment - p.moment < _YEARS * 365]
        if self._has_tracker:
            yield list(map(self._by_issues, filter(self._is_followed_up, recent)))
        yield list(map(self._by_git, recent))

    def _affected(self, point: Point) -> Snapshot:
        """The labels of `labeling export`."""
        evidence: list[Evidence] = []
        if point.release:
            release = self._past.as_release(point.commit, point.release)
            evidence += self._judge.evidence("affected", release)
        return self._snapshot(point, "affected", evidence)

    def _by_issues(self, point: Point) -> Snapshot:
        return self._fixed_soon(point, self._judge)

    def _by_git(self, point: Point) -> Snapshot:
        return self._fixed_soon(point, self._from_git)

    def _fixed_soon(self, point: Point, judge: Judge) -> Snapshot:
        """A file is defective if a fix that the commit lacks changed it within six months."""
        past, held = self._past, self._past.behind(point.commit)
        is_soon = ~held & (past.times <= point.moment + HORIZON)
        fixes = [
            (commit, judge.finder.key(bug))
            for bug, commits in judge.finder.made_for.items()
            for commit in commits
            if is_soon[commit] and not held[judge.facts.original(commit)]
        ]
        evidence = judge.changed_files(past.as_release(point.commit, point.release), fixes)
        return self._snapshot(point, judge.finder.method, list(evidence))

    def _snapshot(self, point: Point, labels: str, evidence: list[Evidence]) -> Snapshot:
        paths = frozenset(seen.path for seen in evidence)
        return Snapshot(point, labels, paths, frozenset(map(self._judge.bug, evidence)))

    def _is_followed_up(self, point: Point) -> bool:
        """Whether the tracker was in use when the six months after the commit ended."""
        first, last = self._tracker_span
        return first < point.moment + HORIZON <= last

    @property
    def _has_tracker(self) -> bool:
        return self._now.moment - self._tracker_span[1] < _STALE

    @cached_property
    def _tracker_span(self) -> tuple[float, float]:
        """When the tracker first and last resolved a bug that has a commit."""
        judge = self._judge
        bugs = judge.finder.made_for if judge.finder.by_issues else ()
        closed = list(map(judge.bugs.closed, bugs))
        return (days(min(closed)), days(max(closed))) if closed else (np.inf, -np.inf)
