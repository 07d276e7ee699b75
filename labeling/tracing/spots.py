"""Where a fix changes code, and which of the lines that it deletes are the fix."""

import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from miner.history.hunks import Hunk
from miner.history.lines import Text

NAME = re.compile(rb"[A-Za-z_]\w+|\d+|[<>!=]=+|&&|\|\|")
_IMPORT = re.compile(rb"(?:import|package|# include|using|use|from \S+(?: \. \S+)* import) [^(]")
_WORD = re.compile(rb"\w")
_REACH = 6  # lines that are searched for a neighbour


class Spot(NamedTuple):
    """One hunk. Lines are numbered in the text before the fix."""

    hunk: Hunk
    deleted: list[int]  # the lines that are the fix
    neighbours: list[int]  # the nearest line of code on each side
    old_names: set[bytes]
    new_names: set[bytes]
    added: list[bytes]  # the lines of code that it adds


def find_spots(before: Text, after: Text, hunks: Sequence[Hunk]) -> list[Spot]:
    """Imports count only where nothing else changes."""
    code: list[Spot] = []
    imports: list[Spot] = []
    for hunk in hunks:
        around = range(
            max(hunk.old.start - _REACH, 1), min(hunk.old.stop + _REACH, len(before.lines) + 1)
        )
        near = dict(zip(around, before.code(around), strict=True))
        old = {number: near[number] for number in hunk.old if near.get(number)}
        new = after.code(hunk.new) if hunk.new else []
        if _bare(old.values()) == _bare(new):
            continue
        sides = range(hunk.old.start - 1, around.start - 1, -1), range(hunk.old.stop, around.stop)
        nearest = (next((n for n in side if _WORD.search(near[n])), 0) for side in sides)
        spot = Spot(
            hunk,
            _real(old, new),
            list(filter(None, nearest)),
            set(NAME.findall(b" ".join(old.values()))),
            set(NAME.findall(b" ".join(new))),
            [line for line, said in zip(hunk.added, new, strict=True) if said],
        )
        is_imports = all(map(_IMPORT.match, filter(None, [*old.values(), *new])))
        (imports if is_imports else code).append(spot)
    return code or imports


def _real(old: dict[int, bytes], new: Sequence[bytes]) -> list[int]:
    kept = set(new)
    return [number for number, code in old.items() if code not in kept]


def _bare(code: Iterable[bytes]) -> bytes:
    return b"".join(code).replace(b" ", b"")
