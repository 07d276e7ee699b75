"""Datasets as files: their names, their columns, and how to know one of ours."""

import re
from pathlib import Path

import pandas as pd

from labeling.datasets.files import PUBLISHED_COLUMNS, PUBLISHED_FLAGS
from labeling.datasets.levels import LEVELS
from miner.common.errors import InputError

_LAYOUTS = (*LEVELS.values(), PUBLISHED_COLUMNS)
_LONGEST_HEADER = 4096


def as_saved(rows: pd.DataFrame, form: str = "csv") -> pd.DataFrame:
    """Scripts for the published layout take any other column for a metric, so ours go unless they
    say something."""
    if "File" not in rows:
        return rows
    flags = rows.filter(PUBLISHED_FLAGS if form == "csv" else ())
    spelt = {name: flags[name].map({True: "TRUE", False: "FALSE"}) for name in flags.columns}
    idle = [] if rows["incomplete"].any() else ["incomplete"]
    if len(rows[["project", "release"]].drop_duplicates()) == 1:
        idle += ["project", "release"]
    return rows.assign(**spelt).drop(columns=idle)


def parted(rows: pd.DataFrame, level: str) -> dict[str, pd.DataFrame]:
    """Each release's rows, or each project's commits, by a file's name without its ending."""
    # A release with no rows gets a file too, or an earlier export's would pass for it.
    places = rows.attrs["releases"] or [(project,) for project in rows["project"].unique()]
    if not places:
        raise InputError("There is no row to export. Check --release and --known-by.")
    groups = dict(iter(rows.groupby(["project", "release"][: len(places[0])], sort=False)))
    parts = {}
    for project, *release in places:
        words = [project.lower(), *release, *([f"{level}s"] if level != "file" else [])]
        stem = re.sub(r"[^\w.-]", "_", "-".join(words))
        if stem in parts:
            raise InputError(f"Two releases would be {stem}. Export them apart, with --release.")
        parts[stem] = groups.get((project, *release), rows[:0])
    return parts


def is_export(path: Path) -> bool:
    """Whether it is CSV whose header is one of ours: our columns, unquoted and in our order."""
    if not path.is_file():
        return False
    with path.open(encoding="latin-1") as file:
        header = file.readline(_LONGEST_HEADER).rstrip("\n").split(",")
    return any(
        header == [name for name in layout if name in header] and len(header) >= 5
        for layout in _LAYOUTS
    )
