"""One trustworthy time for each commit, whatever its committer's clock said.

No commit is older than its parents. Where the dates say otherwise, as few commits as possible are
taken to be wrong, and each of those gets the time of its latest parent.
"""

import math
from bisect import bisect_right
from collections.abc import Iterator, Sequence

SLACK = 86400  # seconds by which a clock may be off, as with a wrong time zone, and be believed
EARLIEST = 347155200  # 1981. A clock that was never set starts in 1970 or 1980.


def corrections(
    parents: Sequence[Sequence[int]], dated: Sequence[int], now: float
) -> dict[int, int]:
    """The time, in seconds, of each commit whose own cannot be right.

    Commits are numbered parents first. `dated` is what each one says.
    """
    possible = [EARLIEST <= time <= now + SLACK for time in dated]
    if all(possible) and _is_in_order(parents, dated):
        return {}
    ceilings, believed = _believed(parents, dated, possible)
    times: list[float] = []
    for commit, own in enumerate(parents):
        earlier = [times[parent] for parent in own]
        if commit in believed:
            earlier.append(dated[commit])
        # A root has only its children to go by.
        times.append(max((time for time in earlier if time < math.inf), default=ceilings[commit]))
    return {
        commit: int(time)
        for commit, time in enumerate(times)
        if time < math.inf and abs(time - dated[commit]) > SLACK
    }


def _is_in_order(parents: Sequence[Sequence[int]], dated: Sequence[int]) -> bool:
    return all(dated[p] <= time for own, time in zip(parents, dated, strict=True) for p in own)


def _believed(
    parents: Sequence[Sequence[int]], dated: Sequence[int], possible: Sequence[bool]
) -> tuple[list[float], set[int]]:
    """The latest that each commit can be, and the commits whose dates agree with each other.

    Long lines of commits have the most witnesses, so they are judged first, and bound the others.
    """
    floors, ceilings = [-math.inf] * len(dated), [math.inf] * len(dated)
    believed: set[int] = set()
    for line in _lines(parents):
        floor, fitting = -math.inf, []
        for commit in line:
            floor = floors[commit] = max([floor, *(floors[p] for p in parents[commit])])
        ceiling = math.inf
        for commit in reversed(line):
            ceiling = min(ceiling, ceilings[commit])
            if possible[commit] and floors[commit] - SLACK <= dated[commit] <= ceiling + SLACK:
                fitting.append(commit)
        believed.update(_longest_in_order(fitting[::-1], dated))

        floor, ceiling = -math.inf, math.inf
        for commit in line:
            floor = floors[commit] = max(
                floor, dated[commit] if commit in believed else floors[commit]
            )
        for commit in reversed(line):
            ceiling = min(ceiling, dated[commit] if commit in believed else ceilings[commit])
            for bounded in (commit, *parents[commit]):
                ceilings[bounded] = min(ceilings[bounded], ceiling)
    return ceilings, believed


def _lines(parents: Sequence[Sequence[int]]) -> Iterator[list[int]]:
    """Every commit once, in lines from parent to child. The longest path comes first."""
    depths: list[int] = []
    for own in parents:
        depths.append(1 + max((depths[parent] for parent in own), default=0))
    seen: set[int] = set()
    for tip in sorted(range(len(parents)), key=depths.__getitem__, reverse=True):
        line, choices = [], [] if tip in seen else [tip]
        while choices:
            line.append(max(choices, key=depths.__getitem__))
            seen.add(line[-1])
            choices = [parent for parent in parents[line[-1]] if parent not in seen]
        if line:
            yield line[::-1]


def _longest_in_order(line: Sequence[int], dated: Sequence[int]) -> list[int]:
    """The most commits of a line whose dates never fall, found by patience sorting.

    Of two commits that contradict only each other, the parent is kept: then later commits, which
    the next fetch brings, seldom change the choice.
    """
    piles: list[list[int]] = []
    for commit in line:
        place = bisect_right(piles, dated[commit], key=lambda pile: dated[pile[-1]])
        if place == len(piles):
            piles.append([])
        piles[place].append(commit)
    kept = [piles.pop()[-1]] if piles else []
    for pile in reversed(piles):
        kept.append(next(commit for commit in pile if dated[commit] <= dated[kept[-1]]))
    return kept
