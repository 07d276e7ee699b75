"""Box plots with one panel for each metric, and releases' intervals."""

from collections.abc import Callable
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from experiments.models.measures import METRICS
from experiments.reporting.figures import BLUE, GREY, ORANGE, SKY

if TYPE_CHECKING:
    from matplotlib.figure import Figure

BOXES = "Boxes hold the middle half of the models and datasets, and whiskers the middle 90%."


def boxes(
    paired: pd.DataFrame, by: str, label: str, sides: dict[str, str] | None = None
) -> "Callable[[Figure], None]":
    """Draw each group's deltas, or the two columns that `sides` names, side by side.

    `label` names the axis, with {} for the metric.
    """
    series = sides or {"delta": ""}
    width = 0.68 / len(series)

    def draw(figure: "Figure") -> None:
        names = list(paired[by].unique())
        panels = figure.subplots(1, len(METRICS), sharey=True)
        for axes, (metric, title) in zip(panels, METRICS.items(), strict=True):
            groups = paired[paired["metric"] == metric].groupby(by)
            for place, (column, colour) in enumerate(zip(series, (SKY, ORANGE), strict=False)):
                spread = groups[column].quantile(np.array([0.05, 0.25, 0.5, 0.75, 0.95]))
                low, lower, median, upper, high = spread.unstack().loc[names].to_numpy().T
                y = np.arange(len(names)) + (place - (len(series) - 1) / 2) * width * 1.08
                axes.hlines(y, low, high, color=colour, linewidth=1)
                axes.barh(y, upper - lower, width, lower, color=colour, label=series[column])
                axes.vlines(median, y - width / 2, y + width / 2, color="black", linewidth=1.2)
            if not sides:
                axes.axvline(0, color=GREY, linewidth=0.8, zorder=0.9)
            axes.use_sticky_edges = False
            axes.locator_params(axis="x", nbins=6)
            axes.set_xlabel(label.format(title))
            axes.grid(axis="x")
            axes.tick_params(axis="y", length=0)
        panels[0].set_yticks(range(len(names)), names)
        panels[0].set_ylim(len(names) - 0.4, -0.6)
        if sides:
            handles = panels[0].get_legend_handles_labels()
            figure.legend(*handles, loc="outside upper center", ncols=2)

    return draw


def intervals(releases: pd.DataFrame, label: str) -> "Callable[[Figure], None]":
    """Draw each row's delta, on a line from its low to its high."""

    def draw(figure: "Figure") -> None:
        axes, y = figure.subplots(), np.arange(len(releases))
        axes.axvline(0, color=GREY, linewidth=0.8)
        axes.hlines(y, releases["low"], releases["high"], color=BLUE, linewidth=1)
        axes.plot(releases["delta"].to_numpy(), y, "o", color=BLUE, markersize=4)
        axes.set_yticks(y, releases.index)
        axes.set(xlabel=label, ylim=(len(y) - 0.4, -0.6))
        axes.grid(axis="x")
        axes.tick_params(axis="y", length=0)

    return draw
