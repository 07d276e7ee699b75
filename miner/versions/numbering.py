"""Which versions open a line of development, and which are patches of one."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from datetime import date
from itertools import groupby, pairwise

from miner.versions.names import Version

_RELEASES_PER_STRAY = 5  # one release in this many may have a third number all the same


class Numbering:
    """A line is a major.minor, except where the project calls the patches of 20 "20.1".

    It does so in a run of major numbers whose releases have no third number, if most of them were
    still being released after the next one was out. PostgreSQL's lines are 9.5, 9.6, 10 and 11.
    """

    def __init__(self, days: Mapping[Version, date]) -> None:
        releases: dict[int, dict[Version, date]] = defaultdict(dict)
        for version, day in sorted(days.items()):
            if version.is_final:
                releases[version.numbers[0]][version] = day
        self._major_lines: set[int] = set()
        for has_third, group in groupby(releases, lambda major: _has_third(releases[major])):
            run = list(group)
            if not has_third and _are_kept_up([releases[major] for major in run]):
                self._major_lines.update(run)

    def line(self, version: Version) -> str:
        major = version.numbers[0]
        return str(major) if major in self._major_lines else version.major_minor


def _has_third(releases: Mapping[Version, date]) -> bool:
    return _RELEASES_PER_STRAY * sum(len(v.numbers) > 2 for v in releases) > len(releases)


def _are_kept_up(majors: Sequence[Mapping[Version, date]]) -> bool:
    """Whether two or more, and most that have a second release, outlived the next one's start."""
    outlived = []
    for releases, following in pairwise(majors):
        _, *later_days = releases.values()
        if later_days:
            outlived.append(max(later_days) > min(following.values()))
    return sum(outlived) >= 2 and 2 * sum(outlived) > len(outlived)
