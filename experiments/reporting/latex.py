"""A table as LaTeX that fits a page of the article class, and needs only booktabs."""

import textwrap
from collections.abc import Iterator, Sequence

import pandas as pd

from experiments.reporting.tables import cells, numeric
from miner.common.output import printable

_ESCAPES = str.maketrans(
    {character: "\\" + character for character in "&%$#_{}"}
    | {
        "\\": r"\textbackslash{}",
        "~": r"\textasciitilde{}",
        "^": r"\textasciicircum{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "|": r"\textbar{}",
        "[": "{[}",
        "*": "{*}",
        "→": r"$\rightarrow$",
        "×": r"$\times$",
        "−": "$-$",
        "±": r"$\pm$",
        "≥": r"$\geq$",
        "≤": r"$\leq$",
        "Δ": r"$\Delta$",
        "–": "--",
    }
)
_PAGE_POINTS, _PAGE_LINES = 345, 48
_GAP = 6  # points between columns
_CELL, _HEADING = 24, 8  # characters in a line

Lines = list[str]  # one cell's


def to_latex(table: pd.DataFrame) -> str:
    """One `tabular`, or several where the table is too wide or too long for a page."""
    body = [[_wrapped(cell, _CELL) for cell in row] for row in cells(table)]
    head = []
    for at, name in enumerate(map(str, table)):
        widths = [_HEADING, *map(len, name.split()), *(len(x) for row in body for x in row[at])]
        head.append(_wrapped(name, min(_CELL, max(widths))))
    points = [
        _GAP + max(_points(line) for cell in column for line in cell)
        for column in zip(head, *body, strict=True)
    ]
    right = numeric(table)
    parts = [
        _tabular([head, *rows], columns, right)
        for columns in _side_by_side(table, points)
        for rows in _pages(body, _PAGE_LINES - max(map(len, head)))
    ]
    size = rf"\footnotesize\setlength{{\tabcolsep}}{{{_GAP // 2}pt}}"
    return f"{{{size}\\noindent\n" + "\\par\\medskip\\noindent\n".join(parts) + "}\n"


def _wrapped(text: str, width: int) -> Lines:
    return textwrap.wrap(printable(text), width, break_on_hyphens=False) or [""]


def _points(line: str) -> float:
    """At least the width of a line in 8-point Computer Modern."""

    def of(character: str) -> float:
        if character in " .,:;'ijlft()-":
            return 3.4
        if character in "mwMW→" or not character.isascii():
            return 8.8
        return 4.8 if character.islower() or character.isdigit() else 7.1

    return sum(map(of, line))


def _side_by_side(table: pd.DataFrame, points: Sequence[float]) -> Iterator[list[int]]:
    """The columns of each part. The first ones, which tell the rows apart, stand in all."""
    count = 1
    while (
        count < len(points)
        and table.iloc[:, :count].duplicated().any()
        and sum(points[: count + 1]) + max(points) <= _PAGE_POINTS
    ):
        count += 1
    columns = list(range(count))
    for column in range(count, len(points)):
        if len(columns) > count and sum(points[c] for c in [*columns, column]) > _PAGE_POINTS:
            yield columns
            columns = columns[:count]
        columns.append(column)
    yield columns


def _pages(body: list[list[Lines]], room: int) -> Iterator[list[list[Lines]]]:
    page: list[list[Lines]] = []
    for row in body:
        if page and sum(max(map(len, kept)) for kept in [*page, row]) > room:
            yield page
            page = []
        page.append(row)
    yield page


def _tabular(rows: list[list[Lines]], columns: list[int], right: Sequence[bool]) -> str:
    sides = ["r" if right[column] else "l" for column in columns]
    head, *body = (
        [_stacked(row[column], side, at) for column, side in zip(columns, sides, strict=True)]
        for row, at in zip(rows, "b" + "t" * len(rows), strict=False)
    )
    return pd.DataFrame(body, columns=head).to_latex(index=False, column_format="".join(sides))


def _stacked(lines: Lines, side: str, anchor: str) -> str:
    text = r"\\".join(line.translate(_ESCAPES) for line in lines)
    if len(lines) == 1:
        return text
    return rf"\begin{{tabular}}[{anchor}]{{@{{}}{side}@{{}}}}{text}\end{{tabular}}"
