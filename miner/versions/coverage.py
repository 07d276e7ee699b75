"""The time that a project's mined issues and commits cover, and whether a release lies in it."""

from collections.abc import Mapping, Set
from datetime import date
from itertools import accumulate
from typing import NamedTuple

from dateutil.relativedelta import relativedelta
from sqlite_utils import Database

FOLLOW_UP_MONTHS = 6
_THIN = 0.25  # of the share of cited keys that the newest issues cover
_CHANCE = 0.01
_LEAST_MISSING = 3


class Coverage(NamedTuple):
    start: str  # when the issues start; empty with no tracker
    is_cut: bool  # commits cite older issues, which were not mined
    end: str  # when the issues or the commits end, whichever is sooner

    def gap(self, released: str, until: str | None = None) -> str:
        """Why a release of that day cannot be labelled in full up to `until`, if it cannot."""
        usual = date.fromisoformat(released[:10]) + relativedelta(months=FOLLOW_UP_MONTHS)
        until = until or str(usual)
        if self.end < until:
            return f"the mined data ends on {self.end[:10]}"
        if self.start[:10] > (released[:10] if self.is_cut else max(until[:10], str(usual))):
            return f"the mined issues start on {self.start[:10]}"
        return ""


def read_coverage(db: Database, project: str) -> Coverage:
    def rows(sql: str) -> list[tuple[str, str]]:
        return db.conn.execute(sql, [project]).fetchall()

    [(issues_end, end)] = rows("select issues_end, commits_end from projects where key = ?")
    issues = rows("select key, created from issues where project = ?")
    if not issues:
        return Coverage("", False, end)
    cited = rows(
        """select issue_key, '' from links where project = ?1
        union select issue_key, '' from unknown_keys where project = ?1"""
    )
    created = _by_number(issues, project)
    first = _first_covered(created.keys(), _by_number(cited, project).keys())
    start = created[first] if first else min(when for _, when in issues)
    return Coverage(start, bool(first), min(issues_end, end))


def _by_number(rows: list[tuple[str, str]], project: str) -> Mapping[int, str]:
    parts = ((key.removeprefix(f"{project}-"), value) for key, value in rows)
    return {int(number): value for number, value in parts if number.isdecimal()}


def _first_covered(mined: Set[int], cited: Set[int]) -> int | None:
    """The number at which the issues start, if commits cite older ones that are missing.

    An export of bugs alone lacks keys throughout, and one of recently updated issues has a few
    old ones. So the start ends the stretch of oldest keys that is covered far more thinly than
    the newest are, by more than chance would give.
    """
    newest = max(mined, default=0)
    numbers = sorted(number for number in cited if number <= newest)
    known = [at for at, number in enumerate(numbers) if number in mined]
    recent = known[len(known) // 2 :]
    share = len(recent) / (len(numbers) - recent[0]) if recent else 1.0
    steps = (1 - (number in mined) / (share * _THIN) for number in numbers)
    missing, last = max(zip(accumulate(steps), numbers, strict=True), default=(0, 0))
    if missing < _LEAST_MISSING or (1 - share) ** missing > _CHANCE:
        return None
    return min(number for number in mined if number > last)
