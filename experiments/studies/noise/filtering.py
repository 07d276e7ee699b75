"""The study `filters`: how much nine filters win back (Table III, Figures 3 to 6)."""

from collections.abc import Sequence

import pandas as pd

from experiments.engine.folds import make_folds
from experiments.engine.study import Findings, Inputs, Plan, Results, Section, Study
from experiments.engine.treatments import scoring_units
from experiments.models.classifiers import SELF_BALANCING
from experiments.models.measures import METRICS
from experiments.reporting.tables import listing, number
from experiments.reporting.terms import methods
from experiments.studies.noise import paper, parentage, sweeping
from experiments.studies.noise.charts import BOXES, boxes
from experiments.studies.noise.compare import (
    MODEL,
    WITHOUT,
    Comparison,
    all_scores,
    compare,
    mishaps,
    scored_parts,
    stated,
)
from experiments.studies.noise.sections import SIZE, basis, each_release, effort, shown
from experiments.studies.statistics import trimmed_mean

_SIDES = ("filters", "noisy")
_CONTROLS = ("perfect filter", "random removal")
_IDEAL = "ideal under-sampling"
_NO_CONTROLS = "--controls adds a perfect filter, random removal and ideal under-sampling."
_BALANCING = {
    "none": "No sampling",
    "ENN": "Under-sampling",
    "RUS": "Under-sampling",
    "SMOTE": "Over-sampling",
}


def _plan(inputs: Inputs) -> Plan:
    folds, notes = make_folds(inputs.datasets, inputs.settings)
    scored = ["noisy", "filters", SIZE]
    if inputs.settings.controls is not False:  # they cost little beside the filters
        scored += [*_CONTROLS, *[_IDEAL] * ("RUS" in inputs.lineup.balancers)]
    parts = {treatment: scoring_units(folds, treatment, inputs) for treatment in scored}
    parts |= sweeping.parts(inputs, _SIDES)
    datasets = list({fold.source.digest: fold.source for fold in folds}.values())
    facts = {"commits": sweeping.largest_commits(inputs.datasets)}
    return Plan(parts | parentage.parts(datasets, inputs.settings.seed), facts, notes)


def _report(results: Results) -> Findings:
    parts, own = scored_parts(results), results.own.get("filters", [])
    named = {name: part.rename(columns={"treatment": "filter"}) for name, part in parts.items()}
    gain = compare(named["filters"], named["noisy"], "filter")
    both = pd.concat([named["noisy"].assign(filter="no filter"), named["filters"]])
    without = [named.get(side + WITHOUT) for side in _SIDES]
    swept = sweeping.beside(results, gain, without, "gain", _verdict)
    sections = [
        _gains(gain, results.published),
        each_release(gain, "gain", list(gain.mcc.index)),
        _hindsight(gain.pairs, results.published),
        _detection(parts["filters"]),
        *effort(both, ["filter"], parts.get(SIZE), "Trimmed means over models and datasets."),
        *sweeping.commits_section(results),
        *swept,
        *_balancing(gain.pairs),
        parentage.section(results),
    ]
    scores = all_scores(parts)
    notes = mishaps(scores)
    if _CONTROLS[0] in parts:
        sections += [_controls(parts), *_ideal(parts, results.published)]
    else:
        notes.append(_NO_CONTROLS)
    answer = " ".join([_answer(gain, own), *(section.sentence for section in swept)])
    return Findings(gain.summary, scores, sections, notes, answer, methods(gain.mcc.index))


def _verdict(gain: Comparison) -> str:
    helpful, harmful = gain.clear(1), gain.clear(-1)
    verdict = f"the gain is clear for {helpful}" if helpful else "no filter clearly helps"
    if harmful:
        verdict += f", and harm is clear for {harmful}"
    first = "It" if gain.mcc.index[0] == helpful and not harmful else gain.mcc.index[0]
    return f"{verdict}. {first} comes first, with a gain in MCC of {stated(gain.mcc.iloc[0])}"


def _answer(gain: Comparison, own: Sequence[str]) -> str:
    mcc, sentences = gain.mcc, [f"On {gain.scope}, {_verdict(gain)}."]
    ranks = mcc["delta"].rank(method="min", ascending=False)
    sentences += [
        f"Your {name} ranks {ranks[name]:.0f} of {len(mcc)}, with a gain of "
        f"{number(mcc['delta'][name])}."
        for name in own
        if name in ranks
    ]
    return " ".join(sentences)


def _gains(gain: Comparison, published: bool) -> Section:
    deltas = gain.mcc["delta"]
    ends = (f"{number(deltas[name])} for {name}" for name in deltas.index[[0, -1]].unique())
    return Section(
        "table-3",
        "Each filter against no filter",
        f"The gain in MCC is {listing(ends)}"
        + f", with a mean of {number(gain.overall['delta'])} over all filters" * (len(deltas) > 1)
        + ".",
        shown(gain, "gain", paper.TABLE_3 if published else None),
        boxes(
            gain.pairs.set_index("filter").loc[deltas.index].reset_index(), "filter", "Gain in {}"
        ),
        f"The gain from filtering the noisy training labels, in order of MCC. {basis(gain)}",
        (7.0, 0.7 + 0.25 * len(deltas)),
        f"Each filter's gain over no filter. {BOXES}",
        "Table III and Figure 3",
    )


def _hindsight(gain: pd.DataFrame, published: bool) -> Section:
    keys = ["metric", "classifier", "filter"]
    means = gain.groupby(keys, sort=False)["delta"].agg(trimmed_mean).reset_index()
    chosen = means.loc[means.groupby(keys[:2], sort=False)["delta"].idxmax()]
    anew = gain.groupby(["metric", *MODEL], sort=False)["delta"].max()
    bounds = anew.groupby(keys[:2]).agg(trimmed_mean).rename("gain if chosen anew")
    top = chosen.query("metric == 'mcc'").nlargest(1, "delta").iloc[0]
    overall = {metric: number(trimmed_mean(anew[metric])) for metric in METRICS}
    theirs = " (the paper has {mcc} and {aprc})".format(**paper.BEST_FILTER_GAIN)
    table = chosen.join(bounds, on=keys[:2]).rename(columns={"delta": "gain"})
    return Section(
        "figure-4",
        "Filters chosen in hindsight",
        f"With one filter chosen for each classifier, the highest gain in MCC is "
        f"{number(top['delta'])}, for {top['classifier']} with {top['filter']}. Choosing anew for "
        f"every model and dataset gains {overall['mcc']} in MCC and {overall['aprc']} in "
        f"APRC{theirs * published}.",
        table.assign(metric=table["metric"].map(METRICS)),
        boxes(chosen[keys].merge(gain), "classifier", "Gain in {} with the chosen filter"),
        "Both choices are made with the test scores in view. They are upper bounds, and above "
        "zero even where no filter helps.",
        (7.0, 0.8 + 0.27 * gain["classifier"].nunique()),
        f"Each classifier's gain with the filter that suits it best. {BOXES}",
        "Figure 4",
    )


def _detection(scores: pd.DataFrame) -> Section:
    unbalanced = scores[scores["balancer"] == "none"]
    folds = unbalanced.drop_duplicates(["treatment", "dataset", "repeat", "fold"])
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


def _controls(parts: dict[str, pd.DataFrame]) -> Section:
    scores = pd.concat(parts[name] for name in _CONTROLS).rename(columns={"treatment": "control"})
    gain = compare(scores, parts["noisy"], "control")
    delta, table = gain.mcc["delta"], shown(gain, "gain")
    return Section(
        "controls",
        "Controls: a perfect filter, and random removal",
        f"The gain in MCC is {number(delta['perfect filter'])} from deleting exactly the "
        f"mislabelled rows, and {number(delta['random removal'])} from deleting as many at random.",
        table[table["control"].isin(_CONTROLS)],
        caption="Both delete the same number of rows from each class, before the balancer.",
    )


def _balancing(gain: pd.DataFrame) -> list[Section]:
    ipf = gain[(gain["filter"] == "IPF") & ~gain["classifier"].isin(SELF_BALANCING)]
    ipf = ipf.assign(balancing=ipf["balancer"].map(_BALANCING)).dropna()
    if ipf["balancing"].nunique() < 3:
        return []
    sides = {"first": "With IPF", "second": "No filter"}
    means = ipf.groupby(["metric", "balancing"], sort=False)[list(sides)].agg(trimmed_mean)
    mcc = means["first"]["mcc"].map(number)
    section = Section(
        "figure-5",
        "IPF under three kinds of balancing",
        f"With IPF, MCC is {mcc['No sampling']} with no sampling, {mcc['Under-sampling']} after "
        f"under-sampling and {mcc['Over-sampling']} after over-sampling.",
        means.rename(index=METRICS, columns=sides).reset_index(),
        boxes(ipf, "balancing", "{}", sides),
        "Under-sampling is ENN or RUS, and over-sampling is SMOTE. Bagging is left out.",
        (7.0, 2.1),
        f"Scores with IPF and without. {BOXES}",
        "Figure 5",
    )
    return [section]


def _ideal(parts: dict[str, pd.DataFrame], published: bool) -> list[Section]:
    if _IDEAL not in parts:  # no model of the run is balanced by RUS
        return []
    gain = compare(parts[_IDEAL], parts["noisy"], "treatment")
    table = shown(gain, "gain")
    if published:
        table["paper's effect"] = [paper.IDEAL_UNDER_SAMPLING_EFFECT[name] for name in METRICS]
    sentence = (
        "The gain in MCC from deleting the majority class's mislabelled rows before random "
        f"under-sampling is {stated(gain.overall)}."
    )
    title = "Ideal against random under-sampling"
    caption = "The gain over the same models after random under-sampling (RUS) alone."
    return [Section("ideal-under-sampling", title, sentence, table, caption=caption)]


STUDY = Study("How much do filters win back?", _plan, _report, "filter")
