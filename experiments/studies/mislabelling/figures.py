"""The mislabelling paper's Figures 3 and 5 to 7, each with both protocols."""

from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from experiments.reporting.figures import BLUE, GREY, ORANGE, RED, SKY
from experiments.studies.mislabelling.bootstrap import PROTOCOLS

if TYPE_CHECKING:
    from matplotlib.figure import Figure

MEASURES = {"precision": "Precision", "recall": "Recall", "f1": "F", "auc": "AUC"}
_TITLES = dict(zip(PROTOCOLS, ("Out of sample", "Paper's protocol"), strict=True))
_MODELS = {
    "real": ("Model", BLUE),
    "shuffled": ("Model of shuffled labels", ORANGE),
    "guess": ("Random guessing", "white"),
}
_SHIFTS = {
    0: ("Same rank", BLUE),
    1: ("Rose", SKY),
    -1: ("Fell by one", ORANGE),
    -2: ("Fell by two or more", RED),
}
_NOISES = {"reseeded": "Seed alone", "realistic": "Realistic noise", "random": "Random noise"}
_OCTAVES = 2  # the ratio axis runs from 1/4 to 4


def _legend(figure: "Figure", axes: Any) -> None:
    handles, labels = axes.get_legend_handles_labels()
    figure.legend(handles, labels, loc="outside upper center", ncols=len(labels))


def panel_rows(performance: pd.DataFrame) -> list[pd.DataFrame]:
    """What each row of panels shows: one subject, for up to two projects."""
    pair = pd.factorize(performance["project"])[0] // 2
    return [rows for _, rows in performance.assign(pair=pair).groupby(["sought", "pair"])]


def against_guessing(performance: pd.DataFrame, figure: "Figure") -> None:
    """A panel for each subject and protocol; in it, a group of bars per project and measure."""
    subjects = panel_rows(performance)
    grid = figure.subplots(len(subjects), 2, sharey=True, squeeze=False)
    for row, subject in zip(grid, subjects, strict=True):
        for axes, protocol in zip(row, PROTOCOLS, strict=True):
            rows, sought = subject[subject["protocol"] == protocol], subject["sought"].iloc[0]
            project, projects = pd.factorize(rows["project"])
            at = np.arange(len(rows)) + 0.6 * project
            for offset, (model, (label, colour)) in enumerate(_MODELS.items(), -1):
                x = at + 0.27 * offset
                axes.bar(x, rows[model], 0.27, color=colour, ec="black", lw=0.4, label=label)
                axes.vlines(x, rows[f"{model} low"], rows[f"{model} high"], "black", lw=0.7)
            short = len(projects) > 1
            names = [
                MEASURES[m][0] if short and m != "auc" else MEASURES[m] for m in rows["measure"]
            ]
            axes.set_xticks(at, names)
            below = axes.secondary_xaxis(-0.17)
            below.set_xticks([at[project == n].mean() for n in range(len(projects))], projects)
            below.tick_params(length=0)
            below.spines["bottom"].set_visible(False)
            axes.set(ylim=(0, 1.02), title=f"{_TITLES[protocol]}: {sought}")
            axes.grid(axis="y")
        row[0].set_ylabel("Score")
    _legend(figure, grid[0, 0])


def beans(pairs: pd.DataFrame, label: str, figure: "Figure") -> None:
    """Beanplots of ratios on a logarithmic axis, on which halving and doubling look alike."""
    projects = sorted(pairs["project"].unique())
    grid = figure.subplots(len(projects), 2, sharex=True, sharey=True, squeeze=False)
    for row, project in zip(grid, projects, strict=True):
        for axes, protocol, colour in zip(row, PROTOCOLS, (SKY, ORANGE), strict=True):
            rows = pairs[pairs["project"].eq(project) & pairs["protocol"].eq(protocol)]
            axes.axhline(0, color=GREY, lw=0.7, ls=":", zorder=0)
            for at, measure in enumerate(MEASURES):
                _bean(axes, at, rows.loc[rows["measure"] == measure, "ratio"].dropna(), colour)
            axes.set_xticks(range(len(MEASURES)), MEASURES.values())
            axes.set_yticks(range(-_OCTAVES, _OCTAVES + 1), ["≤ ¼", "½", "1", "2", "≥ 4"])
            axes.set(xlim=(-0.5, 3.5), ylim=(-2.15, 2.6), title=f"{_TITLES[protocol]}: {project}")
        row[0].set_ylabel(label.capitalize())


def _bean(axes: Any, at: int, ratios: "pd.Series[float]", colour: str) -> None:
    if ratios.empty:
        return
    ends = (2.0**-_OCTAVES, 2.0**_OCTAVES)
    values = np.log2(ratios.clip(*ends).to_numpy())
    if np.ptp(values) > 1e-9:
        (body,) = axes.violinplot(values, [at], widths=0.6, showextrema=False, points=200)["bodies"]
        body.set(facecolor=colour, edgecolor="black", linewidth=0.4, alpha=1)
    median = float(np.median(ratios))
    height = np.log2(np.clip(median, *ends))
    axes.hlines(height, at - 0.33, at + 0.33, "black", lw=1.3)
    axes.text(at, _OCTAVES + 0.2, f"{median:.2f}", ha="center", fontsize=7.5)


def rank_shifts(shifts: pd.DataFrame, figure: "Figure") -> None:
    """For the clean models' top three ranks, the share of metrics that stayed, rose or fell."""
    projects = sorted(shifts["project"].unique())
    noises = [name for name in _NOISES if name in set(shifts["noise"])]
    bars = pd.MultiIndex.from_product([noises, [1, 2, 3]])
    at = np.arange(len(bars)) + np.arange(len(bars)) // 3 / 2
    grid = figure.subplots(len(projects), 2, sharex=True, sharey=True, squeeze=False)
    for row, project in zip(grid, projects, strict=True):
        for axes, protocol in zip(row, PROTOCOLS, strict=True):
            rows = shifts[shifts["project"].eq(project) & shifts["protocol"].eq(protocol)]
            counts = pd.crosstab([rows["noise"], rows["rank"]], rows["shift"].clip(-2, 1))
            counts = counts.reindex(index=bars, columns=list(_SHIFTS), fill_value=0)
            totals, bottom = counts.sum(axis=1).to_numpy(), np.zeros(len(at))
            for shift, (label, colour) in _SHIFTS.items():
                share = 100 * counts[shift].to_numpy(float) / np.maximum(totals, 1)
                top = axes.bar(
                    at, share, 0.8, bottom, color=colour, ec="white", lw=0.4, label=label
                )
                bottom += share
            axes.bar_label(top, totals, fontsize=7, color=GREY, padding=1)
            names = [name for noise in noises for name in ("1", f"2\n{_NOISES[noise]}", "3")]
            axes.set_xticks(at, names)
            axes.set(
                ylim=(0, 112), yticks=range(0, 101, 25), title=f"{_TITLES[protocol]}: {project}"
            )
        row[0].set_ylabel("Metrics (%)")
    figure.supxlabel("Rank in the clean model", fontsize="medium")
    _legend(figure, grid[0, 0])
