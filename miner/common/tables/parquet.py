"""Parquet files, with each cell as the text that a CSV file would hold."""

from collections.abc import Iterator
from contextlib import contextmanager
from importlib.util import find_spec
from typing import IO, Any

from miner.common.errors import InputError
from miner.common.inputs import MAX_UNPACKED_BYTES, Input, check_size
from miner.common.tables.stream import IsHeader, Rows, Stream

_BATCH_ROWS = 1000


def is_one(head: bytes) -> bool:
    return head.startswith(b"PAR1\x15")


def require_library() -> None:
    if not find_spec("pyarrow"):
        raise InputError("Parquet needs pyarrow. Install `defectlab[parquet]`, or use CSV.")


def read(source: Input, data: IO[bytes], is_header: IsHeader) -> Stream | None:
    require_library()
    from pyarrow.parquet import ParquetFile

    with _understood(source):
        file = ParquetFile(data)
        header = list(file.schema_arrow.names)
        groups = map(file.metadata.row_group, range(file.num_row_groups))
        size = sum(group.total_byte_size for group in groups)
    check_size(f"{source}, unpacked,", size, MAX_UNPACKED_BYTES)
    return Stream(header, _rows(source, file), "") if is_header(header) else None


def _rows(source: Input, file: Any) -> Rows:
    """They are numbered as the lines of a CSV file."""
    line = 1
    with _understood(source):
        for batch in file.iter_batches(_BATCH_ROWS):
            for values in zip(*(column.to_pylist() for column in batch.columns), strict=True):
                line += 1
                yield line, ["" if v is None or v != v else str(v) for v in values]


@contextmanager
def _understood(source: Input) -> Iterator[None]:
    from pyarrow import ArrowException

    try:
        yield
    except (ArrowException, OSError, UnicodeError) as error:
        raise InputError(
            f"{source} is not a whole Parquet file: it is cut short or damaged. Save it again."
        ) from error
