"""Datasets as CSV files."""

import re
from pathlib import Path

import pandas as pd

from labeling.datasets.files import PUBLISHED_COLUMNS
from labeling.datasets.levels import LEVELS
from miner.common.destinations import write_files
from miner.common.errors import InputError
from miner.common.output import to_csv
from miner.common.progress import log

_LAYOUTS = (*LEVELS.values(), PUBLISHED_COLUMNS)
_LONGEST_HEADER = 4096


def as_saved(rows: pd.DataFrame) -> pd.DataFrame:
    """Scripts for the published layout take any other column for a metric, so ours go unless they
    say something."""
    if "File" not in rows:
        return rows
    flags = rows.filter(["HeuBug", "RealBug", "TracedBug"])
    spelt = {name: flags[name].map({True: "TRUE", False: "FALSE"}) for name in flags.columns}
    idle = [] if rows["incomplete"].any() else ["incomplete"]
    if len(rows[["project", "release"]].drop_duplicates()) == 1:
        idle += ["project", "release"]
    return rows.assign(**spelt).drop(columns=idle)


def write_datasets(rows: pd.DataFrame, level: str, folder: Path) -> None:
    """A file for each release, or each project's commits. Only an earlier export is replaced."""
    # A release with no rows gets a file too, or an earlier export's would pass for it.
    places = rows.attrs["releases"] or [(project,) for project in rows["project"].unique()]
    columns = ["project", "release"][: len(places[0])]
    groups = dict(iter(rows.groupby(columns, sort=False)))
    files: dict[str, bytes] = {}
    for project, *release in places:
        words = [project.lower(), *release, *([f"{level}s"] if level != "file" else [])]
        name = re.sub(r"[^\w.-]", "_", f"{'-'.join(words)}.csv")
        own = groups.get((project, *release), rows[:0])
        if name in files:
            raise InputError(f"Two releases would be {name}. Export them apart, with --release.")
        files[name] = to_csv(as_saved(own)).encode()
    write_files(folder, files, [name for name in files if _is_export(folder / name)])
    for name in files:
        log.info("Wrote %s", folder / name)


def _is_export(path: Path) -> bool:
    """Whether its header is one of ours: our columns, unquoted and in our order."""
    if not path.is_file():
        return False
    with path.open(encoding="latin-1") as file:
        header = file.readline(_LONGEST_HEADER).rstrip("\n").split(",")
    return any(
        header == [name for name in layout if name in header] and len(header) >= 5
        for layout in _LAYOUTS
    )
