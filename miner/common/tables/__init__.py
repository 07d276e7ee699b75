"""Reading a table as people save it: delimited text, a workbook, ARFF or Parquet, packed or not."""

import re
import unicodedata
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path

from miner.common.errors import InputError
from miner.common.inputs import PACKED, Input, check_size, only_input, unpacked
from miner.common.tables import arff, delimited, parquet, workbook
from miner.common.tables.stream import Rows, StoredNumber, Stream

SUFFIXES = (".csv", ".tsv", ".xlsx", ".xlsm", ".arff", ".parquet")
MAX_TABLE_BYTES = 2**28
MAX_ROWS = 2_000_000
MAX_COLUMNS = 100_000
MAX_CELLS = 30_000_000

# As people, R, pandas, spreadsheets, databases and Weka write them.
_MISSING = {
    "",
    "-",
    "–",
    "—",
    "?",
    "na",
    "n/a",
    "#n/a",
    "<na>",
    "nan",
    "nat",
    "none",
    "null",
    "\\n",
}
_GUARDED_FORMULA = re.compile(r"'+[=+\-@\t\r]")


class NoHeader(InputError):
    """The file is not the table that was looked for, as opposed to a damaged one."""


@dataclass(frozen=True)
class Table:
    """Stripped cells under a header, which may repeat names. Every row is as wide as it."""

    header: list[str]
    rows: list[list[str]]
    lines: list[int]  # where each row starts in the file, for messages
    separator: str


def plain(name: str) -> str:
    """A column name without case, spaces or punctuation: `Issue key` gives `issuekey`."""
    return re.sub(r"[\W_]+", "", unicodedata.normalize("NFKC", name)).casefold()


def is_missing(cell: str) -> bool:
    """Whether a cell says that there is no value."""
    return cell.casefold() in _MISSING


def tables_in(path: Path) -> list[Input]:
    """The file itself, or the tables in a folder or an archive."""
    if not path.is_dir():
        found = unpacked(path)
        if len(found) == 1:
            return found
    else:
        files = (p for p in sorted(path.iterdir()) if not p.name.startswith((".", "~$")))
        found = [i for p in files if p.suffix.lower() in SUFFIXES + PACKED for i in unpacked(p)]
    if not (tables := [source for source in found if source.name.suffix.lower() in SUFFIXES]):
        raise InputError(
            f"{path} holds no CSV, .xlsx, ARFF or Parquet file. Name the files themselves."
        )
    return tables


@contextmanager
def open_table(
    source: Path | Input, is_header: Callable[[list[str]], bool], expected: str
) -> Iterator[Stream]:
    """Stream a table, passing over title rows, empty rows and repeats of the header.

    The header is the first row whose `plain` names satisfy `is_header`, and its separator is
    the file's. `expected` describes that row, for the error when there is none.
    """
    source = only_input(source) if isinstance(source, Path) else source

    def heads(cells: list[str]) -> bool:
        if len(cells) > MAX_COLUMNS:
            raise NoHeader(
                f"{source} has more than the limit of {MAX_COLUMNS:,} columns. Check that it is a "
                "table."
            )
        return is_header([plain(cell) for cell in cells])

    with ExitStack() as stack:
        data = stack.enter_context(source.bytes())
        if workbook.is_one(data.peek(8)):
            found = stack.enter_context(workbook.read(source, data, heads))
        elif parquet.is_one(data.peek(8)):
            found = parquet.read(source, data, heads)
        else:
            head, rest = delimited.lines(source, stack.enter_context(source.text()))
            found = (arff if arff.is_one(head) else delimited).read(source, head, rest, heads)
        if found is None:
            raise NoHeader(f"{source} has no header row with {expected}. Add one, or check it.")
        header = _stripped(found.header)
        while not header[-1]:
            header.pop()
        yield Stream(header, _squared(source, header, found), found.separator)


def read_table(
    source: Path | Input, is_header: Callable[[list[str]], bool], expected: str
) -> Table:
    """The whole of what `open_table` streams."""
    source = only_input(source) if isinstance(source, Path) else source
    check_size(source, source.size, MAX_TABLE_BYTES)
    with open_table(source, is_header, expected) as stream:
        table = Table(stream.header, [], [], stream.separator)
        most = min(MAX_ROWS, MAX_CELLS // len(table.header))
        spellings: dict[str, str] = {}  # metrics repeat, and one copy of each is enough
        for line, cells in stream.rows:
            if len(table.rows) == most:
                raise InputError(
                    f"{source} holds more than the limit of {MAX_ROWS:,} rows or {MAX_CELLS:,} "
                    "cells. Split it into smaller files."
                )
            is_text = bool(table.separator)  # in a workbook, equal cells may differ in kind
            table.rows.append(list(map(spellings.setdefault, cells, cells)) if is_text else cells)
            table.lines.append(line)
    return table


def _stripped(row: list[str]) -> list[str]:
    cells = (cell if isinstance(cell, StoredNumber) else cell.strip() for cell in row)
    return [c[1:] if c[:1] == "'" and _GUARDED_FORMULA.match(c) else c for c in cells]


def _squared(source: Input, header: list[str], found: Stream) -> Rows:
    width = len(header)
    for line, row in found.rows:
        cells = _stripped(row)
        if any(cells[width:]):
            remedy = (
                f"Put quotes around cells that contain {found.separator!r}"
                if found.separator
                else "Give every column a name"
            )
            raise InputError(
                f"{source}, line {line}: {len(cells)} cells under a header of {width}. {remedy}."
            )
        if any(cells) and (row := cells[:width] + [""] * (width - len(cells))) != header:
            yield line, row
