"""Drawing a sweep: a row of panels for each project, a panel for each setting."""

from io import BytesIO
from pathlib import Path

import pandas as pd
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from miner.common.destinations import check_file, write_file
from miner.common.errors import InputError
from miner.common.locations import StrPath

_ENDINGS = (".pdf", ".svg", ".png")
_TITLES = {
    "window": "Window (months)",
    "keywords": "Keywords",
    "affected": "Affected-version rule",
    "estimate": "Estimates",
    "fixes_by": "Fixes by",
    "max_files": "Largest fix (files)",
    "tests": "Tests",
}
_SERIES = (
    ("heuristic", "Defective, heuristic", "#D55E00", "o"),
    ("affected", "Defective, affected versions", "#0072B2", "s"),
    ("traced", "Defective, traced", "#009E73", "^"),
    ("differ", "Labelled differently", "#555555", "x"),
)


def check_figure(path: StrPath) -> None:
    if Path(path).suffix.lower() not in _ENDINGS:
        raise InputError(f"Cannot tell what to draw {path} as. End it in .pdf, .svg or .png.")
    check_file(path, _ENDINGS)


def draw_sweep(table: pd.DataFrame, path: StrPath) -> None:
    """Draw how the labels move with each rule.

    Args:
        table: What `sweep` returned.
        path: The .pdf, .svg or .png file to write.

    Example:
        >>> labeling.draw_sweep(labeling.sweep("defects.db"), "sweep.svg")
    """
    check_figure(path)
    table = table.assign(differ=table["noise_level"] * table["files"])
    projects = list(table.groupby("project"))
    figure = Figure(figsize=(12, 0.9 + 2.5 * len(projects)), layout="constrained")
    titles = {name: title for name, title in _TITLES.items() if name in set(table["setting"])}
    series = [one for one in _SERIES if one[0] in table]
    widths = [table.loc[table["setting"] == name, "value"].nunique() + 1 for name in titles]
    grid = figure.subplots(
        len(projects), len(titles), sharey="row", squeeze=False, width_ratios=widths
    )
    for panels, (project, rows) in zip(grid, projects, strict=True):
        for axes, (setting, title) in zip(panels, titles.items(), strict=True):
            part = rows[rows["setting"] == setting].reset_index(drop=True)
            ordered = setting == "window"
            for shift, (column, label, colour, marker) in enumerate(series):
                style = marker + ("-" if ordered else "")
                places = part.index + (0 if ordered else 0.18 * (shift - (len(series) - 1) / 2))
                axes.plot(places, part[column] / part["files"], style, color=colour, label=label)
            for base in part.index[part["baseline"]][:1]:
                axes.axvspan(
                    base - 0.4, base + 0.4, color="#EEEEEE", label="Rules in force", zorder=0
                )
            slant = {} if ordered else {"rotation": 30, "ha": "right", "rotation_mode": "anchor"}
            axes.set_xticks(part.index, part["value"], **slant)
            axes.set(xlim=(-0.5, len(part) - 0.5))
            axes.set_title(title, fontsize=10)
            axes.spines[["top", "right"]].set_visible(False)
        panels[0].set_ylim(bottom=0)
        panels[0].set_ylabel(f"{project}: share of files")
        panels[0].yaxis.set_major_formatter(PercentFormatter(1, decimals=1))
    handles, labels = grid[0][0].get_legend_handles_labels()
    figure.legend(handles, labels, loc="outside upper center", ncols=5, frameon=False)
    figure.savefig(drawn := BytesIO(), format=Path(path).suffix[1:].lower(), dpi=150)
    write_file(path, drawn.getvalue(), _ENDINGS)
