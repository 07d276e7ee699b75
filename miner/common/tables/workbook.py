"""Excel workbooks, with each cell as the text that a CSV file would hold."""

import warnings
import zipfile
from collections.abc import Iterator
from contextlib import closing, contextmanager
from datetime import date
from functools import lru_cache
from itertools import islice
from typing import IO, Any

from miner.common.errors import InputError
from miner.common.inputs import Input, check_size
from miner.common.progress import counted, log
from miner.common.tables.stream import (
    ROWS_ABOVE_HEADER,
    IsHeader,
    Rows,
    StoredNumber,
    Stream,
    filled,
)

MAX_WORKBOOK_BYTES = 2**29  # unpacked
_LAST_ROW = 2**20  # Excel's
_PAST_HEADER = 100  # columns in which a cell without a name is noticed


def is_one(head: bytes) -> bool:
    return head.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0"))


@contextmanager
def read(source: Input, data: IO[bytes], is_header: IsHeader) -> Iterator[Stream | None]:
    """The first visible sheet that has such a header."""
    import openpyxl

    with _understood(source):
        with zipfile.ZipFile(data) as archive:
            size = sum(part.file_size for part in archive.infolist())
        check_size(f"{source}, unpacked,", size, MAX_WORKBOOK_BYTES)
        book = openpyxl.load_workbook(data, read_only=True, data_only=True, keep_links=False)
    with closing(book):
        tables = {}
        for sheet in book.worksheets:
            if sheet.sheet_state != "visible":
                continue
            for number, cells in islice(_rows(source, sheet), ROWS_ABOVE_HEADER + 1):
                if is_header(cells):
                    rows = _rows(source, sheet, number + 1, len(cells) + _PAST_HEADER)
                    tables[sheet.title] = Stream(cells, rows, "")
                    break
        if len(tables) > 1:
            first, *others = tables
            if twins := [name for name in others if tables[name].header == tables[first].header]:
                raise InputError(
                    f"{source} has the same table on the sheets {first} and {twins[0]}. Put all "
                    "its rows on one sheet, or hide or remove the others."
                )
            log.warning("%s: read the sheet %s, and left out %s.", source, first, counted(others))
        yield next(iter(tables.values()), None)


def _rows(source: Input, sheet: Any, first: int = 1, width: int | None = None) -> Rows:
    """Without a `width`, a row that is formatted to its end has 16,384 cells."""
    sheet.reset_dimensions()  # the stated ones are often wrong, and would cut the table short
    rows = enumerate(sheet.iter_rows(min_row=first, max_col=width, values_only=True), first)
    while True:
        with _understood(source):
            batch = list(islice(rows, 100))
        if not batch:
            return
        if batch[-1][0] > _LAST_ROW:
            raise InputError(f"{source} has more than the limit of {_LAST_ROW:,} rows. Split it.")
        for number, values in batch:
            if values.count(None) < len(values):
                end = max(at for at, value in enumerate(values, 1) if value is not None)
                cells = list(map(_text, values[:end]))
                if filled(cells):
                    yield number, cells


@lru_cache(maxsize=2**16, typed=True)  # metrics repeat, and one copy of each is enough
def _text(value: object) -> str:
    match value:
        case None:
            return ""
        case str():
            return value.replace("_x000D_", "\r")
        case bool():
            return str(value).upper()
        case float() if value.is_integer():
            return str(int(value))
        case float():
            return StoredNumber(value)
        case date():
            return value.isoformat().replace("T", " ")
    return str(value)


@contextmanager
def _understood(source: Input) -> Iterator[None]:
    """openpyxl has no error of its own for a damaged part, and warns of features that it drops."""
    try:
        with warnings.catch_warnings(action="ignore"):
            yield
    except (InputError, MemoryError):
        raise
    except Exception as error:
        raise InputError(
            f"{source} is not a whole .xlsx workbook: it is damaged, locked, or of another format "
            "such as .xls or .ods. Save it again as .xlsx or CSV."
        ) from error
