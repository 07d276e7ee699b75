"""CSV and its kin, read strictly: a quote left open would swallow the rows after it."""

import csv
import re
from collections.abc import Iterator
from itertools import chain, islice
from typing import TextIO

from miner.common.errors import InputError
from miner.common.inputs import Input
from miner.common.progress import log
from miner.common.tables.stream import ROWS_ABOVE_HEADER, IsHeader, Rows, Stream, filled

MAX_ROW_CHARACTERS = 2**25
_SEPARATORS = ",;\t|^"
_HEAD_CHARACTERS = 2**16
_VALUES_KEPT = 1000


def lines(source: Input, text: TextIO) -> tuple[list[str], Iterator[str]]:
    """The first lines, in which to look for a header, and the rest."""

    def each() -> Iterator[str]:
        for number, line in enumerate(iter(lambda: text.readline(MAX_ROW_CHARACTERS + 1), ""), 1):
            _check_length(source, number, len(line))
            yield line

    csv.field_size_limit(2**31 - 1)
    head, size, rest = [], 0, each()
    for line in rest:
        head.append(line)
        if (size := size + len(line)) > _HEAD_CHARACTERS:
            break
    return head, rest


def read(source: Input, head: list[str], rest: Iterator[str], is_header: IsHeader) -> Stream | None:
    for separator in _SEPARATORS:
        reader = csv.reader(head, delimiter=separator, skipinitialspace=True)
        for cells in islice(filter(filled, reader), ROWS_ABOVE_HEADER + 1):
            if is_header(cells):
                above = reader.line_num
                if not head[above - 1].endswith(("\n", "\r")):
                    raise InputError(f"{source} ends in its header, with no rows. Check the file.")
                body = chain(head[above:], rest)
                return Stream(cells, _rows(source, body, above + 1, separator, cells), separator)
    return None


def _rows(source: Input, body: Iterator[str], line: int, separator: str, header: list[str]) -> Rows:
    held: list[str] = []  # the lines of the row being read

    def feed() -> Iterator[str]:
        size = 0
        for text in body:
            size = len(text) + (size if held else 0)
            _check_length(source, line, size)
            held.append(text)
            yield text

    def parse(texts: Iterator[str]) -> Iterator[list[str]]:
        return csv.reader(texts, delimiter=separator, skipinitialspace=True, strict=True)

    padding = re.compile(rf'" +(?=[{re.escape(separator)}\r\n]|$)')
    reader = parse(fed := feed())
    ending = Ending(source, max(at for at, name in enumerate(header, 1) if name.strip()))
    while True:
        try:
            cells = next(reader, None)
        except csv.Error:
            try:  # spaces after a closing quote do no harm
                cells = next(parse(padding.sub('"', text) for text in chain(list(held), fed)))
            except csv.Error:
                raise InputError(
                    f"{source}, line {line}: a quoted cell does not end where a cell can. If the "
                    'file is cut short, get it again. Otherwise close the quote, and write "" for '
                    "a quote inside a cell."
                ) from None
        if cells is None:
            return
        if filled(cells):
            ending.check(line, held[-1], cells)
            yield line, cells
        line += len(held)
        held.clear()


class Ending:
    """Watches the last column. Many programs end a file without a line break, so a cut in the last
    row shows only in how it differs from the others."""

    def __init__(self, source: Input, width: int) -> None:
        self._source, self._width = source, width
        self._least = 2  # of any row so far: 0 lacks the last cell, 1 leaves it empty, 2 fills it
        self._values: set[str] = set()

    def check(self, line: int, text: str, cells: list[str]) -> None:
        last = "".join(cells[self._width - 1 : self._width]).strip()[:50]
        reach = 0 if len(cells) < self._width else 1 + bool(last)
        if text.endswith(("\n", "\r")):
            self._least = min(self._least, reach)
            if len(self._values) < _VALUES_KEPT:
                self._values.add(last)
        elif reach < self._least or text.endswith("\N{REPLACEMENT CHARACTER}"):
            raise InputError(
                f"{self._source}, line {line}: the file ends in the middle of a row. If it is cut "
                "short, get it again. Otherwise complete the row, or end it with a line break."
            )
        elif {value for value in self._values if value.startswith(last)} != {last}:
            message = "%s, line %d has no line break. Check that the file is not cut short."
            log.warning(message, self._source, line)


def _check_length(source: Input, line: int, size: int) -> None:
    if size > MAX_ROW_CHARACTERS:
        raise InputError(
            f"{source}, line {line}: the row is longer than the limit of {MAX_ROW_CHARACTERS:,} "
            "characters. Check that the file is a table, and that its quotes are closed."
        )
