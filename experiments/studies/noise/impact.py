"""The study `noise-impact`: what training on noisy labels costs (Table II, Figures 1 and 2)."""

from typing import TYPE_CHECKING

import pandas as pd

from experiments.engine.folds import FOLDS, Fold, make_folds
from experiments.engine.study import Findings, Inputs, Plan, Results, Section, Study
from experiments.engine.treatments import scoring_units
from experiments.models.measures import METRICS, with_aprc
from experiments.reporting.figures import BLUE, GREY, RED
from experiments.settings import Settings
from experiments.studies.noise import paper
from experiments.studies.noise.charts import BOXES, boxes
from experiments.studies.noise.compare import (
    HOW_TO_READ,
    compare,
    mishaps,
    of_mcc,
    pairs,
    shown,
    signed,
    significant,
)
from experiments.studies.statistics import trimmed_mean

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_DIRECTIONS = ("P→N", "N→P")


def _shares(fold: Fold, settings: Settings) -> list[float]:
    """How much of one direction's noise to add. Each dataset meets each share once per repeat."""
    if settings.validation == "next-release":
        return [step / FOLDS for step in range(1, FOLDS + 1)]
    return [((fold.number + fold.repeat) % FOLDS + 1) / FOLDS]


def _plan(inputs: Inputs) -> Plan:
    settings = inputs.settings
    folds, notes = make_folds(inputs.datasets, settings)
    parts = {t: scoring_units(folds, t, inputs) for t in ("noisy", "clean", "random noise")}
    parts["one direction"] = [
        unit
        for fold in folds
        for direction in _DIRECTIONS
        for share in _shares(fold, settings)
        for unit in scoring_units([fold], direction, inputs, share)
    ]
    return Plan(parts, notes=notes)


def _report(results: Results) -> Findings:
    parts = {name: with_aprc(part, results.settings.area) for name, part in results.parts.items()}
    loss = pairs(parts["clean"], parts["noisy"])
    summary = compare(loss, "classifier")
    sections = [
        _loss(loss, summary, results.published),
        _directions(pairs(parts["one direction"], parts["clean"], "share")),
        _random_noise(parts),
    ]
    scores = pd.concat(parts.values(), ignore_index=True)
    return Findings(summary, scores, sections, mishaps(scores))


def _loss(loss: pd.DataFrame, summary: pd.DataFrame, published: bool) -> Section:
    mcc = of_mcc(summary).sort_values("delta")
    sentence = (
        f"Training on noisy labels in place of clean ones changes MCC by between "
        f"{signed(-mcc['delta'].iloc[-1])} ({mcc.index[-1]}) and {signed(-mcc['delta'].iloc[0])} "
        f"({mcc.index[0]}); the loss is large for {(mcc['effect'] >= 0.8).sum()} of {len(mcc)} "
        f"classifiers. {significant(mcc[mcc['delta'] > 0], loss['dataset'].nunique(), 'loss')}"
    )
    return Section(
        "table-2",
        "Clean against noisy labels (Table II, Figure 1)",
        sentence,
        shown(summary, paper.TABLE_2 if published else None),
        boxes(loss, "classifier", "{}", {"first": "Clean labels", "second": "Noisy labels"}),
        f"Delta is the loss: clean less noisy, tested on clean labels. {HOW_TO_READ} {BOXES}",
        (7.0, 3.4),
    )


def _directions(change: pd.DataFrame) -> Section:
    curve = change.groupby(["metric", "treatment", "share"])["delta"].agg(trimmed_mean)
    mean = curve.xs("mcc").unstack().mean(axis=1)
    sentence = (
        f"Averaged over the shares flipped, missed defects (P→N) alone change MCC by "
        f"{signed(mean['P→N'])}, and false alarms (N→P) alone by {signed(mean['N→P'])}."
    )

    def draw(figure: "Figure") -> None:
        for axes, (metric, title) in zip(figure.subplots(1, 2), METRICS.items(), strict=True):
            axes.axhline(0, color=GREY, linewidth=0.8)
            for direction, colour, mark in zip(_DIRECTIONS, (RED, BLUE), "os", strict=True):
                points = curve.xs((metric, direction))
                x, y = [0, *(100 * points.index)], [0, *points]
                axes.plot(x, y, color=colour, marker=mark, markersize=4, label=direction)
            axes.set(xlabel="Mislabelled files flipped (%)", ylabel=f"Change in {title}")
            axes.grid(axis="y")
        figure.legend(*axes.get_legend_handles_labels(), loc="outside upper center", ncols=2)

    table = curve.unstack().loc[list(METRICS)].rename(index=METRICS, columns="{:.0%}".format)
    return Section(
        "figure-2",
        "Missed defects against false alarms (Figure 2)",
        sentence,
        table.rename_axis(index=["metric", "noise"], columns=None).reset_index(),
        draw,
        "Starting from clean labels, a share of the files mislabelled in one direction is flipped. "
        "The change is against clean labels on the same fold, over all models and datasets. In "
        "cross-validation each fold takes one of the five shares, so with few datasets the curves "
        "are rough; --repeats smooths them.",
        (7.0, 2.7),
    )


def _random_noise(parts: dict[str, pd.DataFrame]) -> Section:
    gap = pairs(parts["random noise"], parts["noisy"])
    cost = {
        name: of_mcc(compare(pairs(parts[name], parts["clean"]), "treatment"))["delta"].iloc[0]
        for name in ("noisy", "random noise")
    }
    return Section(
        "random-noise",
        "Control: random noise at the same rates",
        f"Over all models, the real noise changes MCC by {signed(cost['noisy'])}. Flipping as many "
        f"labels of each class at random changes it by {signed(cost['random noise'])}.",
        shown(compare(gap, "classifier")),
        caption="Delta is the score under random noise less the score under the real noise.",
    )


STUDY = Study("What does the noise cost?", _plan, _report)
