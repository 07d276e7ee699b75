"""Which files of earlier commits had turned out defective by a given commit.

The judge's labels use hindsight, such as later reverts and backports, so these are drawn from
`Past` alone: from the commits that the given one holds, and the issues resolved before it.
"""

from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from experiments.prediction.points import HORIZON, Point, half_years_before, releases_before
from labeling.datasets.past import Past
from labeling.facts import Facts

LEAST_BUGS = 10
_RELEASES, _YEARS = 4, 3  # how far back training goes
_STALE = 365  # days without a fixed bug, after which a tracker is taken to be out of use


class Lesson(NamedTuple):
    point: Point
    labels: str  # affected, issues or keywords
    defective: NDArray[np.intp]  # files' identities
    bugs: frozenset[str]


class Hindsight:
    """What was known at one commit of those before it."""

    def __init__(self, past: Past, now: Point) -> None:
        self._past, self._now = past, now
        self._changes = past.changes(now.commit)

    @cached_property
    def training(self) -> list[Lesson]:
        """The recent lessons with the best labels that show enough bugs. Empty if none do."""
        for lessons in self._choices():
            if len({bug for lesson in lessons for bug in lesson.bugs}) >= LEAST_BUGS:
                return lessons
        return []

    @property
    def by_keywords(self) -> bool:
        """Whether fixes are found by their messages, not by their issues."""
        return self.training[0].labels == "keywords" if self.training else not self._has_tracker

    def best(self, point: Point) -> Lesson | None:
        """The best labels of an earlier commit. None if it is too recent to have any."""
        lessons = (self._lesson(point, labels) for labels in ("affected", "issues"))
        return next((s for s in lessons if s and s.bugs), None) or self._lesson(point, "keywords")

    def _choices(self) -> Iterator[list[Lesson]]:
        past, now = self._past, self._now
        if self._has_tracker:
            ripe = [p for p in releases_before(past, now) if p.moment + HORIZON <= self._end]
            lessons = (self._lesson(point, "affected") for point in ripe[-_RELEASES:])
            yield [lesson for lesson in lessons if lesson and lesson.bugs]
        recent = [p for p in half_years_before(past, now) if now.moment - p.moment < _YEARS * 365]
        for labels in ("issues", "keywords") if self._has_tracker else ("keywords",):
            yield [lesson for point in recent if (lesson := self._lesson(point, labels))]

    def _lesson(self, point: Point, labels: str) -> Lesson | None:
        past, then = self._past, self._past.behind(point.commit)
        fixes = self._keywords if labels == "keywords" else self._linked
        start = -np.inf if labels == "keywords" else fixes["known"].min()
        end = self._now.moment if labels == "keywords" else self._end
        if not start < point.moment + HORIZON <= end:
            return None
        shown = ~then[fixes["commit"]]
        if labels == "affected":
            listing = past.facts.shared(_listing)[point.release.position] if point.release else []
            shown &= fixes["bug"].isin(listing)
        else:
            shown &= past.times[fixes["commit"]] <= point.moment + HORIZON
        if labels != "keywords":
            # A release made on a branch may have had the fix as a backport.
            linked, aside = past.linked_fixes, then & ~past.behind(self._now.commit)
            shown &= ~fixes["bug"].isin(linked["bug"][aside[linked["commit"]]])
        return Lesson(point, labels, fixes["file"][shown].unique(), frozenset(fixes["bug"][shown]))

    @cached_property
    def _linked(self) -> pd.DataFrame:
        fixes = self._past.fixes(self._changes, self._now.moment, keywords=False)
        return fixes[:0] if self._past.judge.rules.fixes_by == "keywords" else fixes

    @cached_property
    def _keywords(self) -> pd.DataFrame:
        return self._past.fixes(self._changes, self._now.moment, keywords=True)

    @cached_property
    def _end(self) -> float:
        """When the tracker last resolved a bug."""
        return float(self._linked["known"].to_numpy().max(initial=-np.inf))

    @property
    def _has_tracker(self) -> bool:
        return self._now.moment - self._end < _STALE


def _listing(facts: Facts) -> defaultdict[int, list[str]]:
    """The issues that list each version as affected, by its position."""
    found = defaultdict(list)
    for key, places in facts.listed.items():
        for place in places:
            found[place.position].append(key)
    return found
