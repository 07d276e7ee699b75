"""The deleted lines that a commit only moves."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping

_DISTINCTIVE = 20  # letters and digits in a block, as for `git diff --color-moved`
LETTER = re.compile(rb"[^\W_]")  # or digit
_MOST_PLACES = 20  # at which one line is looked for

Run = Mapping[int, bytes]  # neighbouring lines of code by their numbers, without space or comments


def moved_lines(deleted: Iterable[Run], added: Iterable[Run]) -> set[int]:
    """The numbers of the deleted lines that are added again, alone or in a block, unchanged."""
    arrived: list[bytes | None] = []  # None parts two runs, or marks a line that is accounted for
    for run in added:
        arrived += [*run.values(), None]
    places = defaultdict(list)
    for at, line in enumerate(arrived):
        places[line].append(at)

    found: set[int] = set()
    for run in deleted:
        numbers, lines, at = list(run), list(run.values()), 0
        while at < len(lines):
            starts = places.get(lines[at], [])[:_MOST_PLACES]
            blocks = [(_shared(lines, at, arrived, start), start) for start in starts]
            length, start = max(blocks, default=(0, 0))
            if len(LETTER.findall(b"".join(lines[at : at + length]))) < _DISTINCTIVE:
                at += 1
                continue
            found.update(numbers[at : at + length])
            arrived[start : start + length] = [None] * length
            at += length
    return found


def _shared(lines: list[bytes], at: int, others: list[bytes | None], start: int) -> int:
    length = 0
    while at + length < len(lines) and lines[at + length] == others[start + length]:
        length += 1
    return length
