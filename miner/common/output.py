"""Writing a DataFrame as a table, CSV or JSON, with users' text kept as text."""

import csv
import io
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import Any, cast

import click
import numpy as np
import pandas as pd
from rich.cells import cell_len

# A spreadsheet runs a cell that starts with one of these. A leading apostrophe stops it.
_FORMULA = re.compile(r"'*[=+\-@\t\r]")
_BYTES_AT_ONCE = 2**23


def to_csv(frame: pd.DataFrame) -> str:
    """CSV that is safe to open in a spreadsheet. `read_table` undoes the guard."""
    return "".join(_csv_pieces([frame]))


def write_table(parts: Iterable[pd.DataFrame], form: str, path: Path) -> None:
    """Write a table's parts as one file of CSV or Parquet, without holding them all."""
    if form == "csv":
        with path.open("w", encoding="utf-8", newline="") as file:
            file.writelines(_csv_pieces(parts))
        return
    import pyarrow as arrow
    from pyarrow.parquet import ParquetWriter

    with ExitStack() as stack:
        writer = None
        for piece in _pieces(parts):
            if not writer:
                # A column of text may be empty in the first piece, which shows no type.
                found = arrow.Schema.from_pandas(piece, preserve_index=False)
                typed = [
                    f.with_type(arrow.string()) if f.type == arrow.null() else f for f in found
                ]
                writer = ParquetWriter(path, arrow.schema(typed), compression="zstd")
                stack.enter_context(writer)
            writer.write_table(arrow.Table.from_pandas(piece, writer.schema, preserve_index=False))


def _csv_pieces(parts: Iterable[pd.DataFrame]) -> Iterator[str]:
    for number, piece in enumerate(_pieces(parts)):
        text = io.StringIO()
        writer = csv.writer(text, lineterminator="\n")
        if not number:
            writer.writerow(piece.columns)
        rows = zip(*(_csv_cells(column) for _, column in piece.items()), strict=True)
        if len(piece) == 1 and _size(piece) > _BYTES_AT_ONCE:
            yield text.getvalue()
            yield from _long_row(next(rows))
        else:
            writer.writerows(rows)
            yield text.getvalue()


def _long_row(cells: Sequence[str]) -> Iterator[str]:
    """As the csv module writes it, which would take ten times the row's size in memory."""
    for number, cell in enumerate(cells):
        quote = '"' if any(special in cell for special in ',"\r\n') else ""
        yield ("," if number else "") + quote
        for start in range(0, len(cell), _BYTES_AT_ONCE):
            yield cell[start : start + _BYTES_AT_ONCE].replace('"', '""')
        yield quote
    yield "\n"


def _csv_cells(column: "pd.Series[Any]") -> list[str]:
    """As pandas writes them. A column of metrics has few distinct values, each spelled once."""
    if column.dtype in (np.float64, np.int64):
        codes, values = pd.factorize(column.to_numpy() + 0)  # without any -0.0
        return cast(list[str], np.array([*map(str, values.tolist()), ""], object)[codes].tolist())
    if column.dtype.kind not in "iufbmM":
        cells = column.astype(object).tolist()
        guarded = [f"'{c}" if isinstance(c, str) and _FORMULA.match(c) else c for c in cells]
        column = pd.Series(guarded, dtype=object)
    return column.astype(str).where(column.notna(), "").tolist()


def _json_pieces(parts: Iterable[pd.DataFrame]) -> Iterator[str]:
    for number, piece in enumerate(_pieces(parts)):
        records = piece.to_json(orient="records", date_format="iso", double_precision=15)
        yield ("," if number else "[") + records[1:-1]
    yield "]\n"


def _pieces(parts: Iterable[pd.DataFrame]) -> Iterator[pd.DataFrame]:
    """A few megabytes at a time, since writing copies a table of long texts several times."""
    for part in parts:
        if len(part) < 2 or _size(part) <= _BYTES_AT_ONCE:
            yield part
        else:
            yield from _pieces([part.iloc[: len(part) // 2], part.iloc[len(part) // 2 :]])


def _size(frame: pd.DataFrame) -> int:
    return int(frame.memory_usage(deep=True).sum())


def to_table(frame: pd.DataFrame) -> str:
    """Aligned columns, never cut to the terminal's width: a cut number is a wrong number."""
    columns = []
    for name in frame:
        cells = [str(name), *map(_cell, frame[name])]
        widths = [cell_len(cell) for cell in cells]
        widest, right = max(widths), pd.api.types.is_numeric_dtype(frame[name])
        pads = [" " * (widest - width) for width in widths]
        columns.append([p + c if right else c + p for c, p in zip(cells, pads, strict=True)])
    return "".join("  ".join(row).rstrip() + "\n" for row in zip(*columns, strict=True))


def _cell(value: object) -> str:
    if value is None or value is pd.NA or value is pd.NaT or value != value:
        return "-"
    if isinstance(value, float):
        return f"{value:.3f}"
    return printable(str(value))


def printable(text: str) -> str:
    """Without the control characters that would break a line or steer a terminal."""
    return text if text.isprintable() else "".join(c if c.isprintable() else " " for c in text)


def show(frame: pd.DataFrame, form: str = "table") -> None:
    """Print to stdout in the format that `--format` names."""
    show_pieces([frame], form)


def show_pieces(parts: Iterable[pd.DataFrame], form: str) -> None:
    """The same, for a table that comes in parts."""
    if form == "table":
        click.echo(to_table(pd.concat(parts)), nl=False)
        return
    for piece in _json_pieces(parts) if form == "json" else _csv_pieces(parts):
        click.echo(piece, nl=False)
