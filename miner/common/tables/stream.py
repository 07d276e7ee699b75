"""What the reader of each format gives."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

ROWS_ABOVE_HEADER = 20

Rows = Iterator[tuple[int, list[str]]]  # each with the line on which it starts
IsHeader = Callable[[list[str]], bool]


class StoredNumber(str):
    """A workbook's cell that holds a fraction, whose trailing zeros are gone."""


class Stream(NamedTuple):
    header: list[str]
    rows: Rows
    separator: str  # empty for a workbook


def filled(cells: list[str]) -> bool:
    return any(map(str.strip, cells))
