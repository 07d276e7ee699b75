"""Releases' names that a spreadsheet took for numbers."""

import re
from collections.abc import Collection, Iterable

from miner.common.errors import InputError
from miner.common.tables.stream import StoredNumber


def with_points(cell: str) -> str:
    """Where the decimal mark is a comma, a spreadsheet writes the release 1.2 as 1,2."""
    return cell.replace(",", ".") if re.fullmatch(r"\d+,\d+", cell) else cell


def check_no_zero_is_lost(
    place: object, cells: Iterable[str], releases: Collection[str] | None = None
) -> None:
    """Refuse the number 1.1 where it may have been the release 1.10.

    That is so if the project's `releases` have 1.10. Without them, it is so if the cells
    themselves reach 1.9.
    """
    cells = list(cells)
    numbers = {with_points(c) for c in cells if isinstance(c, StoredNumber) or with_points(c) != c}
    if releases is None:
        known = {_line(with_points(cell)) for cell in set(cells)}
    else:
        known = set(map(_line, releases))
    for number in sorted(numbers):
        major, minor = _line(number)
        if releases is None:
            doubtful = any(a == major and b >= 10 * minor - 1 for a, b in known)
        else:
            doubtful = (major, 10 * minor) in known or (major, 100 * minor) in known
        if minor and doubtful and ".0" not in number:
            raise InputError(
                f"{place} holds the release {number} as a number, so it may have been {number}0. "
                "Format that column as text, and write its releases again, with points."
            )


def _line(name: str) -> tuple[int, int]:
    """The first two numbers of a release's name."""
    found = re.search(r"(\d{1,9})\.(\d{1,9})", name)
    return (int(found[1]), int(found[2])) if found else (0, 0)
