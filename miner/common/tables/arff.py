"""Weka's ARFF, in which NASA's, AEEEM's and ReLink's datasets are published."""

import re
from collections.abc import Iterator
from itertools import chain

from miner.common.errors import InputError
from miner.common.inputs import Input
from miner.common.tables.delimited import Ending
from miner.common.tables.stream import IsHeader, Rows, Stream

_QUOTED = r"""'(?:\\.|[^'\\])*+'|"(?:\\.|[^"\\])*+\""""
_VALUE = rf"""\s*+((?>{_QUOTED}|(?!['"])[^,}}]*))\s*+"""
_ATTRIBUTE = re.compile(rf"(?i)@attribute\s+({_QUOTED}|[^\s{{]++)\s*+(?:\{{{_VALUE}|\S)")
_DENSE, _SPARSE = re.compile(f"{_VALUE},"), re.compile(rf"\s*+(\d{{1,9}})\s{_VALUE},")

Lines = Iterator[tuple[int, str]]


def is_one(head: list[str]) -> bool:
    return any(line.lstrip()[:9].lower() == "@relation" for _, line in _meant(iter(head[:500])))


def read(source: Input, head: list[str], rest: Iterator[str], is_header: IsHeader) -> Stream | None:
    lines, header, omitted = _meant(chain(head, rest)), [], []
    for number, line in lines:
        if attribute := _ATTRIBUTE.match(line.strip()):
            header.append(_unquoted(attribute[1]))
            omitted.append(_unquoted(attribute[2] or "0"))  # what a sparse row leaves out
        elif line.strip().lower().startswith("@data"):
            rows = _rows(source, lines, omitted)
            return Stream(header, rows, ",") if header and is_header(header) else None
        elif header:
            raise InputError(f"{source}, line {number}: expected @attribute or @data. Check it.")
    raise InputError(f"{source} has no @data line. If it is cut short, get it again.")


def _meant(lines: Iterator[str]) -> Lines:
    """Without comments and empty lines."""
    return ((n, line) for n, line in enumerate(lines, 1) if line.lstrip()[:1] not in ("", "%"))


def _rows(source: Input, lines: Lines, omitted: list[str]) -> Rows:
    ending = Ending(source, len(omitted))
    for number, line in lines:
        cells = _cells(line.strip(), omitted)
        if len(cells) < len(omitted):
            raise InputError(
                f"{source}, line {number}: the row does not hold {len(omitted)} values between "
                "commas. If the file is cut short, get it again. Otherwise check its quotes."
            )
        ending.check(number, line, cells)
        yield number, cells


def _cells(row: str, omitted: list[str]) -> list[str]:
    """None of them, if the row is malformed."""
    if not row.startswith("{"):
        return [_unquoted(found[1]) for found in _tiling(_DENSE, f"{row},") or ()]
    inside = row[1:-1].strip()
    pairs = _tiling(_SPARSE, inside and f"{inside},")
    given = {int(pair[1]): _unquoted(pair[2]) for pair in pairs or ()}
    if pairs is None or not row.endswith("}") or max(given, default=0) >= len(omitted):
        return []
    return [given.get(position, usual) for position, usual in enumerate(omitted)]


def _tiling(pattern: re.Pattern[str], text: str) -> list[re.Match[str]] | None:
    """Matches that cover the text end to end, if there are such."""
    found, end = [], 0
    while match := pattern.match(text, end):
        found.append(match)
        end = match.end()
    return found if end == len(text) else None


def _unquoted(value: str) -> str:
    return re.sub(r"""\\(['"\\%])""", r"\1", value[1:-1]) if value.startswith(("'", '"')) else value
