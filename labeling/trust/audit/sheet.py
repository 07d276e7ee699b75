"""Reading a dataset whose layout is not known beforehand."""

from dataclasses import dataclass

import pandas as pd

from labeling.columns import LABEL, identifiers, is_bookkeeping
from miner.common.cells import Cells
from miner.common.errors import InputError
from miner.common.inputs import Input
from miner.common.tables import plain, read_table


@dataclass(frozen=True)
class Sheet:
    name: str
    metrics: pd.DataFrame
    labels: pd.DataFrame  # booleans
    counts: list[str]  # label columns that hold more than 0 and 1
    ids: pd.DataFrame  # whichever of project, release and path the file has
    unread: list[str]  # why each remaining column was not checked


def read_sheet(source: Input) -> Sheet:
    table = read_table(source, _is_header, "the names of at least three columns")
    if not table.rows:
        raise InputError(f"{source} has a header but no rows. Check the file.")
    cells, names = Cells(source, table), [plain(name) for name in table.header]
    cells.check_last_row()
    ids = {role: cells.columns[position] for role, position in identifiers(names).items()}

    metrics, labels, counts, unread = {}, {}, [], []
    for position, (name, written) in enumerate(zip(names, table.header, strict=True)):
        if written in metrics or written in labels:
            written = f"{written} (column {position + 1})"
        try:
            if LABEL.fullmatch(name):
                labels[written] = cells.labels(position)
                if cells.has_numbers(position) and (cells.numbers([position]) > 1).any():
                    counts.append(written)
            elif not is_bookkeeping(name) and cells.has_numbers(position):
                metrics[written] = cells.numbers([position])[:, 0]
        except InputError as error:
            unread.append(str(error).removeprefix(f"{source}, ").rpartition(". ")[0])
    index = pd.RangeIndex(len(table.rows))
    frames = [pd.DataFrame(columns, index=index) for columns in (metrics, labels, ids)]
    return Sheet(source.name.name, frames[0], frames[1], counts, frames[2], unread)


def _is_header(names: list[str]) -> bool:
    return sum(bool(name) and not name.isdigit() for name in names) >= max(3, len(names) * 0.75)
