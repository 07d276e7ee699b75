"""How long a project's bugs take to come to light, and so how many a row has had time to show.

Only bugs that were found can be counted, so every share here is on the hopeful side.
"""

from bisect import bisect_right
from collections.abc import Iterable
from datetime import date
from math import nan
from statistics import median

ENOUGH = 0.75  # the share of its bugs that a complete row has had time to show
_LEAST_BUGS = 5


def days_between(earlier: str, later: str) -> int:
    """Of two stored days or times."""
    return (date.fromisoformat(later[:10]) - date.fromisoformat(earlier[:10])).days


class Delays:
    def __init__(self, days: Iterable[float]) -> None:
        """For each bug, the days from its inducing commit until it was known as a fixed bug."""
        self._days = sorted(max(delay, 0) for delay in days)
        self.are_known = len(self._days) >= _LEAST_BUGS

    @property
    def median(self) -> float:
        return median(self._days)

    def shown_by_commit(self, age: float) -> float:
        """The share of bugs that come to light within this many days. NaN with too few bugs."""
        return bisect_right(self._days, age) / len(self._days) if self.are_known else nan

    def shown_by_release(self, age: float) -> float:
        """The same, of the bugs that a release holds.

        A bug is in a release in proportion to its life, and the release falls anywhere in that
        life. So slow bugs weigh more, and each has shown with a chance of age over life.
        """
        if not self.are_known:
            return nan
        lives = sum(self._days)
        return sum(min(life, max(age, 0)) for life in self._days) / lives if lives else 1.0
