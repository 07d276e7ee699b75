"""Excel workbooks, with each cell as the text that a CSV file would hold."""

import warnings
import zipfile
from collections.abc import Iterator
from contextlib import closing, contextmanager
from datetime import date
from itertools import islice
from typing import IO, Any

from miner.common.errors import InputError
from miner.common.inputs import Input, check_size
from miner.common.progress import counted, log
from miner.common.tables.stream import ROWS_ABOVE_HEADER, IsHeader, Rows, Stream, filled

MAX_WORKBOOK_BYTES = 2**29  # unpacked
_LAST_ROW = 2**20  # Excel's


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
            rows = _rows(source, sheet)
            above = islice(rows, ROWS_ABOVE_HEADER + 1 if sheet.sheet_state == "visible" else 0)
            if header := next((cells for _, cells in above if is_header(cells)), None):
                tables[sheet.title] = Stream(header, rows, "")
        if len(tables) > 1:
            first, *others = tables
            log.warning("%s: read the sheet %s, and left out %s.", source, first, counted(others))
        yield next(iter(tables.values()), None)


def _rows(source: Input, sheet: Any) -> Rows:
    sheet.reset_dimensions()  # the stated ones are often wrong, and would cut the table short
    rows = enumerate(sheet.iter_rows(values_only=True), 1)
    while True:
        with _understood(source):
            batch = list(islice(rows, 100))
        if not batch:
            return
        if batch[-1][0] > _LAST_ROW:
            raise InputError(f"{source} has more than the limit of {_LAST_ROW:,} rows. Split it.")
        for number, values in batch:
            if filled(cells := list(map(_text, values))):
                yield number, cells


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
