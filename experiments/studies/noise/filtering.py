"""The study `filters`: how much nine filters win back (Table III, Figures 3 to 6)."""

import pandas as pd

from experiments.engine.folds import make_folds
from experiments.engine.study import Findings, Inputs, Plan, Results, Section, Study
from experiments.engine.treatments import scoring_units
from experiments.models.classifiers import SELF_BALANCING
from experiments.models.measures import METRICS, with_aprc
from experiments.studies.noise import paper, parentage
from experiments.studies.noise.charts import BOXES, boxes
from experiments.studies.noise.compare import (
    HOW_TO_READ,
    MODEL,
    compare,
    mishaps,
    of_mcc,
    pairs,
    shown,
    signed,
    significant,
)
from experiments.studies.statistics import trimmed_mean

_CONTROLS = ("perfect filter", "random removal")
_SCORED = ("noisy", "filters", *_CONTROLS, "ideal under-sampling")
_BALANCING = {
    "none": "No sampling",
    "ENN": "Under-sampling",
    "RUS": "Under-sampling",
    "SMOTE": "Over-sampling",
}


def _plan(inputs: Inputs) -> Plan:
    folds, notes = make_folds(inputs.datasets, inputs.settings)
    parts = {treatment: scoring_units(folds, treatment, inputs) for treatment in _SCORED}
    trained_on = list(dict.fromkeys(fold.source for fold in folds))
    return Plan({**parts, **parentage.plan(trained_on, inputs.settings.seed).parts}, notes=notes)


def _report(results: Results) -> Findings:
    parts = {name: with_aprc(results.parts[name], results.settings.area) for name in _SCORED}
    noisy = parts["noisy"]
    gain = pairs(parts["filters"], noisy).rename(columns={"treatment": "filter"})
    summary = compare(gain, "filter")
    sections = [
        _gains(gain, summary, results.published),
        _best(gain, results.published),
        _detection(parts["filters"]),
        _controls(pairs(pd.concat(parts[name] for name in _CONTROLS), noisy)),
        _balancing(gain),
        _ideal(pairs(parts["ideal under-sampling"], noisy), results.published),
        parentage.section(results),
    ]
    scores = pd.concat(parts.values(), ignore_index=True)
    return Findings(summary, scores, sections, mishaps(scores))


def _gains(gain: pd.DataFrame, summary: pd.DataFrame, published: bool) -> Section:
    mcc = of_mcc(summary).sort_values("delta", ascending=False)
    gainers = mcc[mcc["delta"] > 0]
    sentence = (
        f"{len(gainers)} of {len(mcc)} filters raise MCC. {mcc.index[0]} does best "
        f"({signed(mcc['delta'].iloc[0])}, a {mcc['size'].iloc[0]} effect) and {mcc.index[-1]} "
        f"worst ({signed(mcc['delta'].iloc[-1])}). "
        + significant(gainers, gain["dataset"].nunique(), "gain")
    )
    ranked = gain.set_index("filter").loc[mcc.index].reset_index()
    return Section(
        "table-3",
        "Each filter against no filter (Table III, Figure 3)",
        sentence,
        shown(summary, paper.TABLE_3 if published else None),
        boxes(ranked, "filter", "Change in {}"),
        f"Delta is the gain: filtered less unfiltered. {HOW_TO_READ} {BOXES}",
    )


def _best(gain: pd.DataFrame, published: bool) -> Section:
    keys = ["metric", "classifier", "filter"]
    means = gain.groupby(keys, sort=False)["delta"].agg(trimmed_mean).reset_index()
    best = means.loc[means.groupby(keys[:2], sort=False)["delta"].idxmax()]
    hindsight = gain.groupby(["metric", *MODEL], sort=False)["delta"].max()
    bounds = hindsight.groupby(keys[:2]).agg(trimmed_mean).rename("best per pair")
    top = of_mcc(best[["classifier", "metric", "filter", "delta"]]).nlargest(1, "delta").iloc[0]
    overall = {metric: signed(trimmed_mean(hindsight[metric])) for metric in METRICS}
    theirs = " (the paper has {mcc:+} and {aprc:+})".format(**paper.BEST_FILTER_GAIN)
    table = best.join(bounds, on=keys[:2]).rename(columns={"filter": "best filter"})
    return Section(
        "figure-4",
        "The best filter for each classifier (Figure 4)",
        f"{top.name} gains most from one filter: {signed(top['delta'])} in MCC with "
        f"{top['filter']}. Picking the best filter anew for every model and dataset gives "
        f"{overall['mcc']} in MCC and {overall['aprc']} in APRC{theirs * published}.",
        table.assign(metric=table["metric"].map(METRICS)),
        boxes(best[keys].merge(gain), "classifier", "Change in {} with the best filter"),
        "Both choices are made with the test scores in view, so they are upper bounds. " + BOXES,
    )


def _detection(scores: pd.DataFrame) -> Section:
    folds = scores[scores["balancer"] == "none"].drop_duplicates(
        ["treatment", "dataset", "repeat", "fold"]
    )
    counts = ["seen", "mislabelled", "flagged", "found"]
    sums = folds.groupby(["treatment", "dataset"], sort=False)[counts].sum()
    rates = pd.DataFrame(
        {
            "precision": sums["found"] / sums["flagged"],
            "recall": sums["found"] / sums["mislabelled"],
            "rows flagged": sums["flagged"] / sums["seen"],
            "rows mislabelled": sums["mislabelled"] / sums["seen"],
        }
    )
    table = rates.groupby("treatment", sort=False).agg(trimmed_mean).rename_axis("filter")
    sentence = "No training row is mislabelled, or no filter flagged any."
    if table["precision"].notna().any() and table["recall"].notna().any():
        exact, thorough = table["precision"].idxmax(), table["recall"].idxmax()
        sentence = (
            f"{exact} is the most precise: {table['precision'].max():.0%} of the rows that it "
            f"flags are mislabelled, against {table['rows mislabelled'].iloc[0]:.0%} by chance. "
            f"{thorough} finds most: {table['recall'].max():.0%} of the mislabelled rows, by "
            f"flagging {table['rows flagged'].loc[str(thorough)]:.0%} of all rows."
        )
    return Section(
        "detection",
        "Do the filters find the mislabelled rows?",
        sentence,
        table.reset_index(),
        caption="A real row is flagged when the filter, with no balancer before it, deletes or "
        "relabels it. Values are trimmed means over datasets.",
    )


def _controls(gain: pd.DataFrame) -> Section:
    table = compare(gain.rename(columns={"treatment": "control"}), "control")
    delta = of_mcc(table)["delta"]
    return Section(
        "controls",
        "Controls: a perfect filter, and random removal",
        f"Deleting exactly the mislabelled rows changes MCC by {signed(delta['perfect filter'])}. "
        f"Deleting as many rows at random changes it by {signed(delta['random removal'])}.",
        shown(table),
        caption="Both delete the same number of rows from each class, before the balancer.",
    )


def _balancing(gain: pd.DataFrame) -> Section:
    ipf = gain[(gain["filter"] == "IPF") & ~gain["classifier"].isin(SELF_BALANCING)]
    ipf = ipf.assign(balancing=ipf["balancer"].map(_BALANCING)).dropna()
    sides = {"first": "With IPF", "second": "No filter"}
    means = ipf.groupby(["metric", "balancing"], sort=False)[list(sides)].agg(trimmed_mean)
    mcc = means["first"]["mcc"]
    return Section(
        "figure-5",
        "IPF under three kinds of balancing (Figure 5)",
        f"With IPF, MCC is {mcc['No sampling']:.3f} with no sampling, {mcc['Under-sampling']:.3f} "
        f"after under-sampling and {mcc['Over-sampling']:.3f} after over-sampling.",
        means.rename(index=METRICS, columns=sides).reset_index(),
        boxes(ipf, "balancing", "{}", sides),
        "Under-sampling is ENN or RUS, and over-sampling is SMOTE. Bagging is left out. " + BOXES,
        (7.0, 2.1),
    )


def _ideal(gain: pd.DataFrame, published: bool) -> Section:
    table = compare(gain, "treatment")
    mcc, printed = of_mcc(table).iloc[0], shown(table)
    if published:
        printed["paper effect"] = table["metric"].map(paper.IDEAL_UNDER_SAMPLING_EFFECT)
    return Section(
        "ideal-under-sampling",
        "Ideal against random under-sampling",
        f"Deleting the majority class's mislabelled rows before random under-sampling changes MCC "
        f"by {signed(mcc['delta'])}, a {mcc['size']} effect.",
        printed,
    )


STUDY = Study("How much do filters win back?", _plan, _report)
