"""Numbers, lists and a table's cells, as people read them."""

import math
import re
from collections.abc import Iterable

import pandas as pd

_P_VALUE = re.compile(r"p([ _].*)?|.*[ _]p")


def number(value: float, form: str = ".3f") -> str:
    return "undefined" if math.isnan(value) else format(value, f"z{form}").replace("-", "−")


def span(values: "pd.Series[float]", form: str = ".2f") -> str:
    """From the least to the greatest, or one number if they print alike."""
    return " to ".join(dict.fromkeys(number(value, form) for value in (values.min(), values.max())))


def counted(count: int, noun: str) -> str:
    return f"{count} {noun}{'' if count == 1 else 's'}"


def listing(names: Iterable[str], most: int = 9) -> str:
    """A, B and C. Names past `most` are only counted."""
    shown = list(names)
    if len(shown) > most:
        shown[most - 1 :] = [f"{len(shown) - most + 1} more"]
    *others, last = shown or [""]
    return f"{', '.join(others)} and {last}" if others else last


def cells(table: pd.DataFrame) -> list[list[str]]:
    """Rows of text. Floats get three decimals; in a column named p, small ones get an exponent."""
    columns = [[_cell(value, str(name)) for value in column] for name, column in table.items()]
    return [list(row) for row in zip(*columns, strict=True)]


def numeric(table: pd.DataFrame) -> list[bool]:
    """Which columns to align on the right."""
    return [
        all(re.fullmatch(r"[−+-]?\d[\d.,e−%*-]*|–|inf", _cell(value, "")) for value in column)
        for _, column in table.items()
    ]


def _cell(value: object, column: str) -> str:
    if value is None or value is pd.NA or value != value:
        return "–"
    if isinstance(value, bool):
        return "yes" if value else "no"
    if not isinstance(value, float):
        return str(value)
    if _P_VALUE.fullmatch(column) and 0 < value < 0.001:
        return f"{value:.0e}"
    return number(value)
