"""The study `noise-impact`: what training on noisy labels costs (Table II, Figures 1 and 2)."""

from collections.abc import Sequence
from functools import partial
from typing import TYPE_CHECKING

import pandas as pd

from experiments.engine.folds import FOLDS, Fold, make_folds
from experiments.engine.study import Findings, Inputs, Plan, Results, Section, Study
from experiments.engine.treatments import scoring_units
from experiments.models.measures import METRICS
from experiments.reporting.figures import BLUE, GREY, RED
from experiments.reporting.tables import counted, listing, number
from experiments.reporting.terms import methods
from experiments.settings import Settings
from experiments.studies.noise import paper, sweeping
from experiments.studies.noise.charts import BOXES, boxes
from experiments.studies.noise.compare import (
    WITHOUT,
    Comparison,
    all_scores,
    compare,
    judged,
    mishaps,
    pairs,
    scored_parts,
    stated,
)
from experiments.studies.noise.sections import SIZE, basis, each_release, effort, shown, typical
from experiments.studies.statistics import trimmed_mean

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_SIDES = ("clean", "noisy")
_DIRECTIONS = ("P→N", "N→P")
_NO_CONTROLS = (
    "--controls adds random noise at the same rates, and each direction of the noise alone."
)


def _shares(fold: Fold, settings: Settings) -> list[float]:
    """How much of one direction's noise to add. Each dataset meets each share once per repeat."""
    if settings.validation != "cross-validation":
        return [step / FOLDS for step in range(1, FOLDS + 1)]
    return [((fold.number + fold.repeat) % FOLDS + 1) / FOLDS]


def _plan(inputs: Inputs) -> Plan:
    settings = inputs.settings
    folds, notes = make_folds(inputs.datasets, settings)
    parts = {name: scoring_units(folds, name, inputs) for name in ("noisy", "clean", SIZE)}
    if settings.controls:
        parts["random noise"] = scoring_units(folds, "random noise", inputs)
        parts["one direction"] = [
            unit
            for fold in folds
            for direction in _DIRECTIONS
            for share in _shares(fold, settings)
            for unit in scoring_units([fold], direction, inputs, share)
        ]
    facts = {"commits": sweeping.largest_commits(inputs.datasets)}
    return Plan(parts | sweeping.parts(inputs, _SIDES), facts, notes)


def _report(results: Results) -> Findings:
    parts, own = scored_parts(results), results.own.get("models", [])
    loss = compare(parts["clean"], parts["noisy"], "classifier")
    both = pd.concat(parts[side].assign(labels=side) for side in ("noisy", "clean"))
    ranking = _ranking(parts, own)
    without = [parts.get(side + WITHOUT) for side in _SIDES]
    swept = sweeping.beside(results, loss, without, "loss", partial(_without_sweeping, loss))
    sections = [
        _loss(loss, results.published),
        each_release(loss, "loss", [loss.overall["classifier"], *own * (len(loss.mcc) > 1)]),
        ranking,
        *effort(both, ["classifier", "labels"], parts.get(SIZE), "By the labels trained on."),
        *sweeping.commits_section(results),
        *swept,
    ]
    scores = all_scores(parts)
    notes = mishaps(scores)
    if "random noise" in parts:
        sections += [_directions(parts), _random_noise(parts, loss)]
    else:
        notes.append(_NO_CONTROLS)
    answer = [_answer(loss), *(s.sentence for s in [*swept, *[ranking] * bool(own)])]
    return Findings(
        loss.summary, scores, sections, notes, " ".join(answer), methods(loss.mcc.index)
    )


def _answer(loss: Comparison) -> str:
    overall = loss.overall
    if not overall["clear"]:
        verdict = "the noise has no clear cost overall"
    elif overall["delta"] > 0:
        verdict = "training on noisy labels clearly gives worse models"
    else:
        verdict = "training on noisy labels clearly gives better models"
    models = len(loss.pairs.drop_duplicates(["balancer", "classifier"]))
    sentences = [
        f"On {loss.scope}, {verdict}: over {counted(models, 'model')}, the mean loss in MCC is "
        f"{stated(overall)}."
    ]
    if len(loss.mcc) > 1:
        sentences += [
            text.format(names)
            for text, sign in (
                ("Classifier by classifier, the loss is clear for {}.", 1),
                ("Noise clearly helps {}.", -1),
            )
            if (names := loss.clear(sign))
        ]
    return " ".join(sentences)


def _without_sweeping(whole: Comparison, rest: Comparison) -> str:
    return f"the mean loss goes from {number(whole.overall['delta'])} to {judged(rest.overall)}"


def _loss(loss: Comparison, published: bool) -> Section:
    deltas = loss.mcc["delta"]
    sentence = f"The loss in MCC is {number(deltas.iloc[0])} for {deltas.index[0]}"
    if len(deltas) > 1:
        sentence += f", the most, and {number(deltas.iloc[-1])} for {deltas.index[-1]}, the least"
    return Section(
        "table-2",
        "Clean against noisy labels",
        f"{sentence}.",
        shown(loss, "loss", paper.TABLE_2 if published else None),
        boxes(loss.pairs, "classifier", "{}", {"first": "Clean labels", "second": "Noisy labels"}),
        f"The loss from training on noisy labels. All tests use clean labels. {basis(loss)}",
        (7.0, 1.0 + 0.3 * len(deltas)),
        f"Scores by the labels trained on. {BOXES}",
        "Table II and Figure 1",
    )


def _ranking(parts: dict[str, pd.DataFrame], own: Sequence[str]) -> Section:
    noisy, clean = (typical(parts[s], ["classifier"], list(METRICS)) for s in ("noisy", "clean"))
    table = noisy.rename(columns=METRICS).join(
        clean.rename(columns=METRICS).add_suffix(", clean labels")
    )
    table = table.sort_values("MCC", ascending=False, kind="stable")
    ranks = table["MCC"].rank(method="min", ascending=False).astype(int)
    places = listing(
        f"{'your ' * (name in own)}{name} ranks {ranks[name]} of {len(table)} (MCC "
        f"{number(table['MCC'][name])})"
        for name in table.index
        if name in own or name == table.index[0]
    )
    table = table.reset_index()
    table.insert(1, "rank", ranks.to_numpy())
    if own:
        table["yours"] = table["classifier"].isin(own)
    return Section(
        "ranking",
        "The classifiers, ranked",
        f"Trained on noisy labels, {places}.",
        table,
        caption="Scores after training on noisy labels, then on clean ones: trimmed means over "
        "balancers and datasets. The order is not tested.",
    )


def _directions(parts: dict[str, pd.DataFrame]) -> Section:
    change = pairs(parts["one direction"], parts["clean"], "treatment", "share")
    curve = -change.groupby(["metric", "treatment", "share"])["delta"].agg(trimmed_mean)
    mean = curve.xs("mcc").unstack().mean(axis=1)
    sentence = (
        f"Averaged over the shares flipped, the loss in MCC is {number(mean['P→N'])} from missed "
        f"defects (P→N) alone, and {number(mean['N→P'])} from false alarms (N→P) alone."
    )

    def draw(figure: "Figure") -> None:
        for axes, (metric, title) in zip(figure.subplots(1, 2), METRICS.items(), strict=True):
            axes.axhline(0, color=GREY, linewidth=0.8)
            for direction, colour, mark in zip(_DIRECTIONS, (RED, BLUE), "os", strict=True):
                points = curve.xs((metric, direction))
                x, y = [0, *(100 * points.index)], [0, *points]
                axes.plot(x, y, color=colour, marker=mark, markersize=4, label=direction)
            axes.set(xlabel="Mislabelled files flipped (%)", ylabel=f"Loss in {title}")
            axes.grid(axis="y")
        figure.legend(*axes.get_legend_handles_labels(), loc="outside upper center", ncols=2)

    table = curve.unstack().loc[list(METRICS)].rename(index=METRICS, columns="{:.0%}".format)
    return Section(
        "figure-2",
        "Missed defects against false alarms",
        sentence,
        table.rename_axis(index=["metric", "noise"], columns=None).reset_index(),
        draw,
        "The loss over all models and datasets, by the share flipped.",
        (7.0, 2.7),
        "Starting from clean labels, a share of the files mislabelled in one direction is flipped. "
        "In cross-validation each fold takes one of the five shares, so with few datasets the "
        "curves are rough; --repeats smooths them.",
        "Figure 2",
    )


def _random_noise(parts: dict[str, pd.DataFrame], loss: Comparison) -> Section:
    extra = compare(parts["noisy"], parts["random noise"], "classifier")
    random = pairs(parts["clean"], parts["random noise"]).query("metric == 'mcc'")["delta"]
    return Section(
        "random-noise",
        "Control: random noise at the same rates",
        f"The mean loss in MCC is {number(loss.overall['delta'])} under the real noise, and "
        f"{number(trimmed_mean(random))} when as many labels of each class are flipped at random.",
        shown(extra, "extra loss"),
        caption="What random noise loses beyond the real noise.",
    )


STUDY = Study("What does the noise cost?", _plan, _report, "filter")
