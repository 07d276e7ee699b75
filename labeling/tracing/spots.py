"""Where a fix changes code, and which of the lines that it deletes are the fix."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from miner.code.edits import Hunk
from miner.code.imports import is_import
from miner.code.inline_tests import inline_test_lines
from miner.code.likeness import unstyled, words
from miner.code.tokens import INDENTED, read
from miner.lines.forms import Words
from miner.lines.texts import Text

_REACH = 6  # lines that are searched for a neighbour


class Spot(NamedTuple):
    """One hunk. Lines are numbered in the text before the fix."""

    hunk: Hunk
    deleted: list[int]  # the lines that are the fix
    neighbours: list[int]  # the lines of code that it wraps, or else the nearest on each side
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
    is_same = _tokens(before, hunk.old) == _tokens(after, hunk.new)
    # Indentation alone can be a fix, where it is syntax.
    is_shifted = before.ending in INDENTED and _depths(old.values()) != _depths(new)
    if is_same and not (old and is_shifted):
        return None

    is_style = not is_same and list(map(unstyled, old.values())) == list(map(unstyled, new))
    kept = set() if is_same or is_style else set(map(unstyled, new))
    wrapped = [number for number, code in old.items() if _has_name(code)]
    return Spot(
        hunk,
        deleted=[number for number, code in old.items() if unstyled(code) not in kept],
        neighbours=wrapped[:2] or _neighbours(before, hunk.old),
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
    near = _code(text, range(gap.start - _REACH, gap.stop + _REACH))
    named = [number for number, code in near.items() if _has_name(code)]
    return [n for n in named if n < gap.start][-1:] + [n for n in named if n >= gap.stop][:1]


def _has_name(code: bytes) -> bool:
    return any(word[:1].isalnum() or word[:1] == b"_" for word in words(code))


def _depths(lines: Iterable[bytes]) -> set[int]:
    return {len(line.expandtabs()) - len(line.expandtabs().lstrip()) for line in lines}
