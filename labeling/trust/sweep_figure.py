"""Drawing a sweep: a row of panels for each project, a panel for each setting."""

from pathlib import Path

import pandas as pd
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from miner.common.errors import InputError
from miner.common.locations import StrPath

_TITLES = {
    "window": "Window (months)",
    "keywords": "Keywords",
    "affected": "Affected-version rule",
    "estimate": "Estimates",
    "tests": "Tests",
}
_SERIES = (
    ("heuristic", "Defective, heuristic", "#D55E00", "o"),
    ("affected", "Defective, affected versions", "#0072B2", "s"),
    ("differ", "Labelled differently", "#555555", "x"),
)


def draw_sweep(table: pd.DataFrame, path: StrPath) -> None:
    """Save the result of `sweep` as PDF, SVG or PNG, by the path's ending."""
    if Path(path).suffix.lower() not in (".pdf", ".svg", ".png"):
        raise InputError(f"Cannot tell what to draw {path} as. End it in .pdf, .svg or .png.")
    table = table.assign(differ=table["noise_level"] * table["files"])
    projects = list(table.groupby("project"))
    figure = Figure(figsize=(11, 0.9 + 2.5 * len(projects)), layout="constrained")
    grid = figure.subplots(
        len(projects), len(_TITLES), sharey="row", squeeze=False, width_ratios=[6, 5, 4, 4, 2.5]
    )
    for panels, (project, rows) in zip(grid, projects, strict=True):
        for axes, (setting, title) in zip(panels, _TITLES.items(), strict=True):
            part = rows[rows["setting"] == setting].reset_index(drop=True)
            ordered = setting == "window"
            for shift, (column, label, colour, marker) in enumerate(_SERIES, start=-1):
                style = marker + ("-" if ordered else "")
                places = part.index + (0 if ordered else 0.2 * shift)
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
    figure.legend(handles, labels, loc="outside upper center", ncols=4, frameon=False)
    figure.savefig(path, dpi=150)
