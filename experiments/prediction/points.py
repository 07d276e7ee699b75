"""Commits at which files are ranked, and the earlier ones that a ranking learns from."""

import re
from typing import NamedTuple

import numpy as np

from labeling.datasets.past import Past, days
from labeling.facts import Facts
from labeling.judging.as_of import finished
from miner.git.names import find_commit
from miner.versions.names import matching
from miner.versions.releases import Release

HORIZON = 182  # days that must pass before a commit's files can be called defective or not
_VERSION = re.compile(r"\d+(\.\d+)+")


class Point(NamedTuple):
    commit: int
    moment: float  # in days
    name: str
    release: Release | None = None


def point_at(facts: Facts, commit: int, release: Release | None = None) -> Point:
    made = facts.commits[commit]
    if not release:
        return Point(commit, days(made.committed), made.hash[:10])
    return Point(commit, days(finished(facts, release)), release.name, release)


def named_point(facts: Facts, name: str) -> Point | None:
    """A release by its tag or version, or else whatever git calls so. None if it was not mined.

    A release comes first, since its maintenance branch often has the same name.
    """
    position, releases = facts.graph.position, facts.releases
    names = matching(name, [r.name for r in releases]) if _VERSION.fullmatch(name) else [name]
    meant = [r for r in releases if r.tag == name] or [r for r in releases if r.name in names]
    if meant:
        return point_at(facts, position[meant[0].commit], meant[0])
    commit = find_commit(facts.project.repo, name)
    return point_at(facts, position[commit]) if commit and commit in position else None


def releases_before(facts: Facts, now: Point) -> list[Point]:
    """The first release of each line that was made before a commit, oldest first."""
    openers = (release for release in facts.releases if release.opens_line)
    points = (point_at(facts, facts.graph.position[r.commit], r) for r in openers)
    return sorted((p for p in points if p.moment <= now.moment), key=lambda p: p.moment)


def half_years_before(past: Past, now: Point) -> list[Point]:
    """The commit's line of first parents as it stood every six months, oldest first.

    The days are fixed in the calendar, so that rankings at different commits share them.
    """
    line, parents = [now.commit], past.facts.graph.parents
    while parents[line[-1]]:
        line.append(parents[line[-1]][0])
    # Dates may be out of order by a day.
    periods = np.minimum.accumulate(past.times[line]) // HORIZON
    lasts = np.flatnonzero(periods[1:] < periods[:-1]) + 1
    return [
        point_at(past.facts, line[at])._replace(moment=float(periods[at] + 1) * HORIZON)
        for at in lasts[::-1]
    ]
