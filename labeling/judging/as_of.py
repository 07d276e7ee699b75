"""The facts as they stood at an earlier time. It is the one place that cuts time.

A judge of this view knows nothing later, so it needs no rule of its own about dates.
"""

from datetime import date, timedelta
from functools import cached_property
from typing import Any

from labeling.facts import Facts
from labeling.judging.copies import read_copies
from miner.common.times import from_epoch, seconds
from miner.git.diffs import Change
from miner.git.graph import Graph
from miner.history.snapshots import File
from miner.links.reverts import Revert
from miner.trackers.model import Issue
from miner.versions.coverage import Coverage
from miner.versions.releases import Place, Release

_MOVED_AFTER = timedelta(30)


def on_day(facts: Facts, day: str) -> Facts:
    """What was known when a day began, on every branch. Judges of one day share the view."""
    views = facts.whole.shared(_views_by_day)
    if isinstance(facts, FactsAsOf) and facts.before <= day:
        return facts
    if day not in views:
        views[day] = FactsAsOf(facts.whole, day)
    return views[day]


def at_commit(facts: Facts, commit: int, moment: str | None = None) -> Facts:
    """What was known at a commit: its ancestors, the releases that were out, and closed issues.

    `moment` is when it is looked at, if that is not when it was made.
    """
    before = from_epoch(int(seconds(moment or facts.commits[commit].committed)) + 1)
    if isinstance(facts, FactsAsOf):
        before = min(before, facts.before)
    return FactsAsOf(facts.whole, before, commit)


def closed(issue: Issue) -> str:
    """When an issue's outcome was known, as nearly as the tracker says."""
    return issue.resolved or (None if issue.resolution else issue.updated) or issue.created


def finished(facts: Facts, release: Release) -> str:
    """When a release's last commit was made.

    A tag that was moved, as from Subversion, ends in an empty commit of a much later day.
    """
    made = facts.commits[facts.whole.graph.position[release.commit]].committed
    is_moved = made[:10] > str(date.fromisoformat(release.date) + _MOVED_AFTER)
    return f"{release.date}T23:59:59Z" if is_moved else made


def _views_by_day(_: Facts) -> dict[str, Facts]:
    return {}


def _timeless(name: str) -> Any:
    """A part of the facts that no later event changes, and that every view shares."""
    return property(lambda view: getattr(view.whole, name))


class FactsAsOf(Facts):
    """Commits keep their numbers, and releases their bits. Ask `knows` before using a commit.

    What is later is left out of the parts below. `Facts` derives its others from them.
    """

    commits = _timeless("commits")
    lines = _timeless("lines")
    origins = _timeless("origins")
    forms = _timeless("forms")
    ignored = _timeless("ignored")
    path_rules = _timeless("path_rules")
    auxiliary = _timeless("auxiliary")
    has_lines = _timeless("has_lines")
    has_tracker = _timeless("has_tracker")
    oracle = _timeless("oracle")
    why_no_lines = _timeless("why_no_lines")

    def __init__(self, whole: Facts, before: str, head: int | None = None) -> None:
        """What came `before` a time: on every branch, or behind `head` and the releases."""
        super().__init__(whole.db, whole.project)
        self._whole, self.before, self.head = whole, before, head
        self.warn = whole.warn

    @property
    def whole(self) -> Facts:
        return self._whole

    def knows(self, commit: int) -> bool:
        return self._known[commit]

    def is_out(self, release: Release) -> bool:
        return not release.bit & ~self._out

    @cached_property
    def _out(self) -> int:
        return sum(release.bit for release in self.releases)

    @cached_property
    def _known(self) -> list[bool]:
        if self.head is None:
            return [commit.committed < self.before for commit in self.commits]
        tips = [self.commits[self.head].hash, *(release.commit for release in self.releases)]
        # Dates within a day of each other may be out of order, so ancestry alone decides.
        return list(map(bool, self.whole.graph.containment(tips)))

    @cached_property
    def releases(self) -> list[Release]:
        return [r for r in self.whole.releases if max(r.date, finished(self, r)) < self.before]

    @cached_property
    def graph(self) -> Graph:
        graph, head = self.whole.graph, self.head
        if head is None:
            head = graph.head
            while not self.knows(head) and graph.parents[head]:
                head = graph.parents[head][0]
        return graph.with_head(head)

    @cached_property
    def ancestor_of(self) -> list[int]:
        return [bits & self._out for bits in self.whole.ancestor_of]

    @cached_property
    def coverage(self) -> Coverage:
        whole = self.whole.coverage
        return whole._replace(end=min(whole.end, self.before))

    @cached_property
    def links(self) -> dict[int, dict[str, str]]:
        return {commit: keys for commit, keys in self.whole.links.items() if self.knows(commit)}

    @cached_property
    def sources(self) -> dict[int, list[int]]:
        return self._known_pairs(self.whole.sources)

    @cached_property
    def squashed(self) -> dict[int, list[int]]:
        return self._known_pairs(self.whole.squashed)

    def _known_pairs(self, repeated: dict[int, list[int]]) -> dict[int, list[int]]:
        found = {}
        for commit, sources in repeated.items():
            if self.knows(commit) and any(map(self.knows, sources)):
                found[commit] = list(filter(self.knows, sources))
        return found

    @cached_property
    def reverts(self) -> list[Revert]:
        return [revert for revert in self.whole.reverts if self.knows(revert.commit)]

    @cached_property
    def unmerged(self) -> set[int]:
        return self.whole.unmerged if self.head is None else set()

    @cached_property
    def issues(self) -> dict[str, Issue]:
        """An issue that was still open is left out: the tracker tells only how it ended."""
        return {key: one for key, one in self.whole.issues.items() if closed(one) < self.before}

    @cached_property
    def reported_bugs(self) -> set[str]:
        return self.whole.reported_bugs.intersection(self.issues)

    @cached_property
    def fixed_issues(self) -> set[str]:
        return self.whole.fixed_issues.intersection(self.issues)

    @cached_property
    def listed(self) -> dict[str, list[Place]]:
        return {key: places for key, places in self.whole.listed.items() if key in self.issues}

    def is_new_copy(self, change: Change) -> bool:
        return (change.file_id, change.path) in self._new_copies

    @cached_property
    def _new_copies(self) -> set[tuple[int, str]]:
        copies = self.whole.shared(read_copies)
        return {(copy.file_id, copy.path) for copy in copies if copy.is_unfinished(self.knows)}

    def renames(self, file_id: int) -> list[tuple[int, str, str]]:
        return [rename for rename in self.whole.renames(file_id) if self.knows(rename[0])]

    def changes(self, commit: int) -> list[Change]:
        return self.whole.changes(commit)

    def code(self, commit: int) -> list[Change]:
        return self.whole.code(commit)

    def files(self, release: Release) -> list[File]:
        return self.whole.files(release)

    def paths(self, release: Release) -> dict[int, list[str]]:
        return self.whole.paths(release)
