"""Reading text and delimited files as people save them."""

import csv
import io
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from miner.common.errors import InputError

_SEPARATORS = ",;\t|^"
_ROWS_ABOVE_HEADER = 20
_GUARDED_FORMULA = re.compile(r"'+[=+\-@\t\r]")


@dataclass(frozen=True)
class Table:
    """Stripped cells under a header, which may repeat names. Every row is as wide as it."""

    header: list[str]
    rows: list[list[str]]
    lines: list[int]  # where each row starts in the file, for messages
    separator: str


def read_text(path: Path) -> str:
    """The file's text, whether saved as UTF-8, UTF-16 or Windows-1252."""
    from bs4.dammit import UnicodeDammit

    try:
        data = path.read_bytes()
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}. Check the path.") from error
    return UnicodeDammit(data, user_encodings=["utf-8", "windows-1252"]).unicode_markup or ""


def plain(name: str) -> str:
    """A column name without case, spaces or punctuation: `Issue key` gives `issuekey`."""
    return re.sub(r"[\W_]+", "", name).casefold()


def read_table(path: Path, is_header: Callable[[list[str]], bool], expected: str) -> Table:
    """Read a delimited file, passing over title rows, empty rows and repeats of the header.

    The header is the first row whose `plain` names satisfy `is_header`, and its separator is
    the file's. `expected` describes that row, for the error when there is none.
    """
    text = read_text(path)
    csv.field_size_limit(2**31 - 1)
    try:
        for separator in _SEPARATORS:
            rows = _rows(text, separator)
            for _, cells in islice(rows, _ROWS_ABOVE_HEADER):
                if is_header([plain(cell) for cell in cells]):
                    return _table(path, cells, rows, separator)
    except csv.Error as error:
        raise InputError(f"{path} is not valid CSV: {error}. Save it again as CSV.") from error
    raise InputError(f"{path} has no header row with {expected}. Add one, or check the file.")


def _rows(text: str, separator: str) -> Iterator[tuple[int, list[str]]]:
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=separator, skipinitialspace=True)
    line = 1
    for row in reader:
        cells = [cell.strip() for cell in row]
        if any(cells):
            yield line, [c[1:] if c[:1] == "'" and _GUARDED_FORMULA.match(c) else c for c in cells]
        line = reader.line_num + 1


def _table(
    path: Path, header: list[str], rows: Iterator[tuple[int, list[str]]], separator: str
) -> Table:
    while not header[-1]:
        header.pop()
    width = len(header)
    table = Table(header, [], [], separator)
    for line, cells in rows:
        if any(cells[width:]):
            raise InputError(
                f"{path}, line {line}: {len(cells)} cells under a header of {width}. "
                f"Put quotes around cells that contain {separator!r}."
            )
        row = cells[:width] + [""] * (width - len(cells))
        if row != header:
            table.rows.append(row)
            table.lines.append(line)
    return table
