"""Where a fix changes code, and which of the lines that it deletes are the fix."""

import re
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from miner.code.edits import Hunk
from miner.code.imports import is_import
from miner.code.inline_tests import inline_test_lines
from miner.code.likeness import unstyled, words
from miner.code.tokens import INDENTED, read
from miner.lines.forms import Words
from miner.lines.texts import Text

_REACH = 6  # lines that are searched for a neighbour
_NAME_START = re.compile(rb"(?<![\w\x80-\xff])\w")


class Spot(NamedTuple):
    """One hunk. Lines are numbered in the text before the fix."""

    hunk: Hunk
    deleted: list[int]  # the lines that are the fix
    neighbours: list[int]  # if there are none: the code that it wraps, or the nearest on each side
    old_words: Words
    new_words: Words
    added: list[bytes]  # the lines of code that it adds, without comments
    is_minor: bool  # it changes imports or style alone


def find_spots(before: Text, after: Text, hunks: Sequence[Hunk]) -> list[Spot]:
    """The hunks that change more than comments and layout."""
    spots = (_spot(before, after, hunk) for hunk in hunks)
    return [spot for spot in spots if spot]


def outside_tests(spots: Sequence[Spot], before: Text, after: Text) -> list[Spot]:
    """Those that do not lie wholly in tests inside the file."""
    old, new = (inline_test_lines(text.lines, text.ending) for text in (before, after))
    if not old and not new:
        return list(spots)
    return [
        spot
        for spot in spots
        if _code(before, spot.hunk.old).keys() - old or _code(after, spot.hunk.new).keys() - new
    ]


def _spot(before: Text, after: Text, hunk: Hunk) -> Spot | None:
    old = _code(before, hunk.old)
    new = list(_code(after, hunk.new).values())
    is_respaced = _unspaced(old.values()) == _unspaced(new)
    is_same = is_respaced and _tokens(before, hunk.old) == _tokens(after, hunk.new)
    # Indentation alone can be a fix, where it is syntax.
    is_shifted = before.ending in INDENTED and _depths(old.values()) != _depths(new)
    if is_same and not (old and is_shifted):
        return None

    old_forms, new_forms = list(map(unstyled, old.values())), list(map(unstyled, new))
    is_style = not is_same and old_forms == new_forms
    kept = set() if is_same or is_style else set(new_forms)
    deleted = [number for number, form in zip(old, old_forms, strict=True) if form not in kept]
    return Spot(
        hunk,
        deleted,
        neighbours=[] if deleted else _named(old)[:2] or _neighbours(before, hunk.old),
        old_words=words(b"\n".join(old.values())),
        new_words=words(b"\n".join(new)),
        added=new,
        is_minor=is_style or all(is_import(code, before.ending) for code in [*old.values(), *new]),
    )


def _code(text: Text, numbers: range) -> dict[int, bytes]:
    """Those of these lines that are code, without their comments."""
    lines = read(text.lines, text.ending).uncommented(numbers) if numbers else []
    return {number: code for number, code in zip(numbers, lines, strict=True) if code}


def _tokens(text: Text, numbers: range) -> list[bytes]:
    return (
        [token for line in read(text.lines, text.ending).tokens(numbers) for token in line]
        if numbers
        else []
    )


def _neighbours(text: Text, gap: range) -> list[int]:
    named = _named(_code(text, range(gap.start - _REACH, gap.stop + _REACH)))
    return [n for n in named if n < gap.start][-1:] + [n for n in named if n >= gap.stop][:1]


def _named(code: Mapping[int, bytes]) -> list[int]:
    """The lines that have more than brackets and operators."""
    return [number for number, line in code.items() if _NAME_START.search(line)]


def _unspaced(lines: Iterable[bytes]) -> bytes:
    return b"".join(b"".join(lines).split())


def _depths(lines: Iterable[bytes]) -> set[int]:
    return {len(line.expandtabs()) - len(line.expandtabs().lstrip()) for line in lines}
