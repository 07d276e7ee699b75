"""Writing a DataFrame as a table, CSV or JSON, with users' text kept as text."""

import click
import pandas as pd
from rich.cells import cell_len

# A spreadsheet runs a cell that starts with one of these. A leading apostrophe stops it.
_FORMULA = r"^('*[=+\-@\t\r])"


def to_csv(frame: pd.DataFrame) -> str:
    """CSV that is safe to open in a spreadsheet. `read_table` undoes the guard."""
    guarded = frame.copy()
    for name in frame.select_dtypes(exclude=["number", "bool", "datetime", "datetimetz"]):
        guarded[name] = frame[name].replace(_FORMULA, r"'\1", regex=True)
    return guarded.to_csv(index=False, lineterminator="\n")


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
    if form == "json":
        click.echo(frame.to_json(orient="records", date_format="iso", double_precision=15))
    else:
        click.echo(to_csv(frame) if form == "csv" else to_table(frame), nl=False)
