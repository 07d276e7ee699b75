"""A table's cells as people read them, and as LaTeX."""

import re

import pandas as pd

_LATEX = {character: "\\" + character for character in "&%$#_{}"} | {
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
    "\n": " ",
    "\r": " ",
}
_P_VALUE = re.compile(r"p([ _].*)?|.*[ _]p")


def cells(table: pd.DataFrame) -> list[list[str]]:
    """Rows of text. Floats get three decimals; in a column named p, small ones get an exponent."""
    columns = [[_cell(value, str(name)) for value in column] for name, column in table.items()]
    return [list(row) for row in zip(*columns, strict=True)]


def numeric(table: pd.DataFrame) -> list[bool]:
    """Which columns to align on the right."""
    return [
        all(re.fullmatch(r"[−+-]?\d[\d.,e−%*-]*|–", _cell(value, "")) for value in column)
        for _, column in table.items()
    ]


def _cell(value: object, column: str) -> str:
    if value is None or value is pd.NA or value != value:
        return "–"
    if not isinstance(value, float):
        return str(value)
    if _P_VALUE.fullmatch(column) and 0 < value < 0.001:
        return f"{value:.0e}"
    return f"{value:z.3f}".replace("-", "−")


def to_latex(table: pd.DataFrame) -> str:
    """A `tabular` for the booktabs package."""
    escapes = str.maketrans(_LATEX)
    head, *body = (
        [cell.translate(escapes) for cell in row] for row in [map(str, table), *cells(table)]
    )
    alignment = "".join("r" if right else "l" for right in numeric(table))
    return pd.DataFrame(body, columns=head).to_latex(index=False, column_format=alignment)
