"""The simple answers that tracing must beat, and the releases over which they are compared."""

from collections.abc import Sequence

from labeling.facts import Facts
from labeling.tracing.fix import Fix
from miner.versions.releases import Release


def newest_blamed(facts: Facts, commits: Sequence[int]) -> int | None:
    """The last commit to write any line of code that the fix deletes."""
    fix = Fix(facts, commits)
    blamed = {
        facts.lines.writer(part.before.ids[number - 1]).commit
        for part in fix.parts
        for spot in part.spots
        for number, code in zip(spot.hunk.old, part.before.code(spot.hunk.old), strict=True)
        if code
    }
    return max(blamed - fix.own, default=None)


def has_some(facts: Facts, release: Release, commits: Sequence[int]) -> bool:
    """Plain ancestry and backports, so that a baseline gains nothing from the judge's rules."""
    return any(facts.shipped_in[commit] & release.bit for commit in commits)


def first_releases_before(facts: Facts, commits: Sequence[int]) -> list[Release]:
    """Each line's first release, if it lacks this fix."""
    firsts = (release for release in facts.releases if release.opens_line)
    return [r for r in firsts if not (has_some(facts, r, commits) or facts.is_past(r, commits))]
