"""Weka's ARFF, in which NASA's, AEEEM's and ReLink's datasets are published."""

import csv
import re
from collections.abc import Iterator
from itertools import chain

from miner.common.errors import InputError
from miner.common.inputs import Input
from miner.common.tables.delimited import Ending
from miner.common.tables.stream import IsHeader, Rows, Stream

_ATTRIBUTE = re.compile(r"""@attribute\s+(?:'(.*?)'|"(.*?)"|([^\s{]+))\s*\S""", re.IGNORECASE)
_QUOTE = re.compile(r"""(?:^|,)\s*(['"])""")

Lines = Iterator[tuple[int, str]]


def is_one(head: list[str]) -> bool:
    return any(line.lstrip()[:9].lower() == "@relation" for _, line in _meant(iter(head[:500])))


def read(source: Input, head: list[str], rest: Iterator[str], is_header: IsHeader) -> Stream | None:
    lines, header = _meant(chain(head, rest)), []
    for number, line in lines:
        if attribute := _ATTRIBUTE.match(line.strip()):
            header.append("".join(attribute.groups("")))
        elif line.strip().lower().startswith("@data"):
            rows = _rows(source, lines, len(header))
            return Stream(header, rows, ",") if header and is_header(header) else None
        elif header:
            raise InputError(f"{source}, line {number}: expected @attribute or @data. Check it.")
    raise InputError(f"{source} has no @data line. If it is cut short, get it again.")


def _meant(lines: Iterator[str]) -> Lines:
    """Without comments and empty lines."""
    return ((n, line) for n, line in enumerate(lines, 1) if line.lstrip()[:1] not in ("", "%"))


def _rows(source: Input, lines: Lines, width: int) -> Rows:
    ending = Ending(source, width)
    for number, line in lines:
        if line.lstrip().startswith("{"):
            raise InputError(f"{source}, line {number} is sparse ARFF. Save it dense, or as CSV.")
        quote = found[1] if (found := _QUOTE.search(line)) else "'"
        reader = csv.reader(
            [line.strip()], quotechar=quote, escapechar="\\", skipinitialspace=True, strict=True
        )
        try:
            cells = next(reader)
        except csv.Error:
            cells = []
        if len(cells) < width:
            raise InputError(
                f"{source}, line {number}: the row does not hold {width} values between commas. "
                "If the file is cut short, get it again. Otherwise check its quotes."
            )
        ending.check(number, line, cells)
        yield number, cells
