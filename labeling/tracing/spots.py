"""Where a fix changes code, and which of the lines that it deletes are the fix."""

import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from miner.history.hunks import Hunk
from miner.history.lines import Text
from miner.history.tokens import INDENTED

NAME = re.compile(rb"[A-Za-z_]\w+|\d+|[<>!=]=+|&&|\|\|")
_IMPORT = re.compile(rb"(?:import|package|# ?include|using|use|from [\w. ]+ import)\b ?[^( ]")
_WORD = re.compile(rb"\w")
_REACH = 6  # lines that are searched for a neighbour


class Spot(NamedTuple):
    """One hunk. Lines are numbered in the text before the fix."""

    hunk: Hunk
    deleted: list[int]  # the lines that are the fix
    neighbours: list[int]  # the lines of code that it wraps, or else the nearest on each side
    old_names: set[bytes]
    new_names: set[bytes]
    added: list[bytes]  # the lines of code that it adds
    is_minor: bool  # it changes imports or the word `final` alone


def find_spots(before: Text, after: Text, hunks: Sequence[Hunk]) -> list[Spot]:
    """The hunks that change more than comments and layout."""
    spots = []
    for hunk in hunks:
        around = range(
            max(hunk.old.start - _REACH, 1), min(hunk.old.stop + _REACH, len(before.lines) + 1)
        )
        near = dict(zip(around, before.code(around), strict=True))
        old = {number: near[number] for number in hunk.old if near.get(number)}
        new = after.code(hunk.new) if hunk.new else []
        was, now = b" ".join(filter(None, old.values())), b" ".join(filter(None, new))
        # Indentation alone can be a fix, where it is syntax.
        is_shifted = before.ending in INDENTED and _depths(hunk.deleted) != _depths(hunk.added)
        if was == now and not (was and is_shifted):
            continue
        is_minor = was != now and _without_final(was) == _without_final(now)
        kept = set() if is_minor or was == now else set(map(_without_final, new))
        sides = range(hunk.old.start - 1, around.start - 1, -1), range(hunk.old.stop, around.stop)
        nearest = (next((n for n in side if _WORD.search(near[n])), 0) for side in sides)
        spots.append(
            Spot(
                hunk,
                [number for number, code in old.items() if _without_final(code) not in kept],
                [n for n in old if _WORD.search(old[n])][:2] or list(filter(None, nearest)),
                set(NAME.findall(was)),
                set(NAME.findall(now)),
                [line for line, code in zip(hunk.added, new, strict=True) if code],
                is_minor or all(map(_IMPORT.match, filter(None, [*old.values(), *new]))),
            )
        )
    return spots


def _without_final(code: bytes) -> bytes:
    return code.replace(b"final ", b"")


def _depths(lines: Iterable[bytes]) -> set[int]:
    return {
        len(line.expandtabs()) - len(line.expandtabs().lstrip()) for line in lines if line.strip()
    }
