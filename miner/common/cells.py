"""Turning a table's text into labels and numbers, or saying which cell is in the way."""

import re
import unicodedata
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from miner.common.errors import InputError
from miner.common.inputs import Input
from miner.common.tables import Table, is_missing, plain

_WORDS = dict.fromkeys(("true", "t", "yes", "y", "buggy", "defective"), True) | dict.fromkeys(
    ("false", "f", "no", "n", "clean", "not defective", "non-defective"), False
)
_NUMBER = re.compile(r"[+-]?(\d+[.,]?\d*|[.,]\d+)(e[+-]?\d+)?", re.IGNORECASE | re.ASCII)
_COUNT = re.compile(r"\d+([.,]0+)?", re.ASCII)
_MAYBE_THOUSANDS = re.compile(r"[+-]?[1-9]\d{0,2}[.,]\d{3}")
_TOTALS = {"total", "totals", "grandtotal", "sum", "average", "mean"}


class Cells:
    """A table's columns. Each distinct spelling in a column is looked at once."""

    def __init__(self, path: Path | Input, table: Table) -> None:
        self.path, self.table = path, table
        self.columns = list(zip(*table.rows, strict=True))

    def labels(self, position: int) -> NDArray[np.bool_]:
        """True for a word such as TRUE or yes, or for a count above zero."""
        meanings = {}
        for cell in dict.fromkeys(self.columns[position]):
            if _COUNT.fullmatch(cell):
                meanings[cell] = float(cell.replace(",", ".")) > 0
            elif cell.casefold() in _WORDS:
                meanings[cell] = _WORDS[cell.casefold()]
            else:
                raise self.error(position, cell, "is not a label", "Use TRUE, FALSE or a count")
        return np.array([meanings[cell] for cell in self.columns[position]])

    def has_numbers(self, position: int) -> bool:
        """False for a column of names, and for an empty one."""
        starts = re.compile(r"[\W_]*\d[\d\W_]*(e[+-]?\d+)?", re.IGNORECASE)
        return any(starts.fullmatch(cell) for cell in self.columns[position])

    def numbers(self, positions: Sequence[int]) -> NDArray[np.float64]:
        """The columns side by side, with NaN for missing values."""
        values: dict[str, float] = {}
        marks: dict[str, list[tuple[int, str]]] = {".": [], ",": []}
        for position in positions:
            for cell in dict.fromkeys(self.columns[position]):
                if cell not in values:
                    values[cell] = self._number(position, cell)
                    for mark in marks.keys() & set(cell):
                        marks[mark].append((position, cell))
        self._check_marks(points=marks["."], commas=marks[","])
        return np.array([[values[cell] for cell in self.columns[p]] for p in positions]).T.copy()

    def _number(self, position: int, cell: str) -> float:
        if is_missing(cell):
            return np.nan
        text = unicodedata.normalize("NFKC", cell).replace("−", "-").replace(",", ".")
        if not _NUMBER.fullmatch(text) or np.isinf(float(text)):
            remedy = "Write a plain number, empty the cell, or use --ignore-column"
            raise self.error(position, cell, "is not a finite number", remedy)
        return float(text)

    def _check_marks(self, points: list[tuple[int, str]], commas: list[tuple[int, str]]) -> None:
        """A comma is a decimal mark only where the whole file leaves no doubt of it."""

        def doubtful(cells: list[tuple[int, str]]) -> bool:
            return bool(cells) and all(_MAYBE_THOUSANDS.fullmatch(cell) for _, cell in cells)

        if doubtful(points) and (commas or self.table.separator == ";" or self._has_commas):
            suspect = points[0]
        elif doubtful(commas) or (commas and points):
            suspect = commas[0]
        else:
            return
        remedy = "Save the file with one decimal mark and no thousands separators"
        raise self.error(*suspect, "could be read in two ways", remedy)

    @cached_property
    def _has_commas(self) -> bool:
        cells = (cell for column in self.columns for cell in column if "," in cell)
        return any(map(_NUMBER.fullmatch, cells))

    def check_last_row(self) -> None:
        if plain(last := self.columns[0][-1]) in _TOTALS:
            raise self.error(0, last, "looks like a row of totals", "Remove that row")

    def error(self, position: int, cell: str, problem: str, remedy: str) -> InputError:
        line = self.table.lines[self.columns[position].index(cell)]
        name = self.table.header[position]
        return InputError(f"{self.path}, line {line}, column {name}: {cell!r} {problem}. {remedy}.")
