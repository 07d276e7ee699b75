"""Where a fix changes code, and which of the lines that it deletes are the fix."""

import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from miner.code.edits import Hunk
from miner.code.tokens import INDENTED
from miner.lines.texts import Text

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
        old = {n: code for n, code in _numbered(before, hunk.old).items() if code}
        new = after.code(hunk.new) if hunk.new else []
        was, now = b" ".join(filter(None, old.values())), b" ".join(filter(None, new))
        # Indentation alone can be a fix, where it is syntax.
        is_shifted = before.ending in INDENTED and _depths(hunk.deleted) != _depths(hunk.added)
        if was == now and not (was and is_shifted):
            continue
        is_minor = was != now and _without_final(was) == _without_final(now)
        kept = set() if is_minor or was == now else set(map(_without_final, new))
        spots.append(
            Spot(
                hunk,
                [number for number, code in old.items() if _without_final(code) not in kept],
                [n for n in old if _WORD.search(old[n])][:2] or _neighbours(before, hunk.old),
                set(NAME.findall(was)),
                set(NAME.findall(now)),
                [line for line, code in zip(hunk.added, new, strict=True) if code],
                is_minor or all(map(_IMPORT.match, filter(None, [*old.values(), *new]))),
            )
        )
    return spots


def _numbered(text: Text, numbers: range) -> dict[int, bytes]:
    inside = range(max(numbers.start, 1), min(numbers.stop, len(text.lines) + 1))
    return dict(zip(inside, text.code(inside), strict=True))


def _neighbours(text: Text, gap: range) -> list[int]:
    near = _numbered(text, range(gap.start - _REACH, gap.stop + _REACH))
    worded = [number for number, code in near.items() if _WORD.search(code)]
    return [n for n in worded if n < gap.start][-1:] + [n for n in worded if n >= gap.stop][:1]


def _without_final(code: bytes) -> bytes:
    return code.replace(b"final ", b"")


def _depths(lines: Iterable[bytes]) -> set[int]:
    return {
        len(line.expandtabs()) - len(line.expandtabs().lstrip()) for line in lines if line.strip()
    }
