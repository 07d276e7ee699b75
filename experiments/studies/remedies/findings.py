"""The tables, figure and sentences of the study `remedies`."""

import math

import pandas as pd

from experiments.engine.study import Findings, Results, Section
from experiments.filters import FILTERS
from experiments.models.measures import EFFORT, METRICS, with_aprc
from experiments.reporting.tables import counted, listing, number
from experiments.studies.noise import charts
from experiments.studies.noise.compare import Comparison, compare, mishaps, stated
from experiments.studies.noise.sections import basis, each_release
from experiments.studies.remedies.comparison import (
    ALONE,
    CEILING,
    CUTS,
    FILTERED,
    FIXED_VARIANTS,
    HINDSIGHT,
    LABEL,
    OURS,
    UNTREATED,
    choose,
    ranked,
)
from experiments.studies.statistics import by_project, trimmed_mean

_FOLD = ["method", "project", "dataset", "repeat", "fold"]
_APART = [CEILING, *HINDSIGHT]  # no predictor that a team with noisy labels could have
_OWN_CUT = "mcc_own_cut"


def report(results: Results) -> Findings:
    stored = {
        method: rows
        for name, part in results.parts.items()
        for method, rows in (part.groupby("method") if "method" in part else [(name, part)])
    }
    parts = {m: _scores(m, stored[m], results) for m in FIXED_VARIANTS if m in stored}
    chosen = {
        measure: pd.concat(choose(rows, _columns(rows, measure)) for rows in parts.values())
        for measure in (*METRICS, _OWN_CUT)
    }
    # Each method as one model, which is what the filter paper's comparison pairs.
    folds = pd.concat({m: rows.set_index(_FOLD)["value"] for m, rows in chosen.items()}, axis=1)
    folds = folds.reset_index().assign(balancer="none", classifier="")
    gains = _against(folds, UNTREATED)
    summary = _summary(folds, gains).loc[list(parts)]
    best = str(summary["mcc"].drop([UNTREATED, *_APART], errors="ignore").idxmax())
    rivals = _against(folds[~folds["method"].isin(_APART)], best)

    scores = pd.concat(parts.values(), ignore_index=True)
    notes = mishaps(scores)
    if scores["family"].nunique() == 1:
        notes.append("With one project, no other can choose variants and cuts, so they are fixed.")
    if not scores.columns.isin(CUTS).any():
        notes.append("This run stored no rankings, so each method's MCC is at its own cut.")
    if alone := results.facts["alone"]:
        where = "" if len(alone) == scores["dataset"].nunique() else f" for {listing(alone)}"
        summary.loc[OURS, "note"] = f"no other project's data{where}: same as {ALONE}"
        notes.append(
            f"Our estimator had no other project's data{where}. To give it some, mine a second "
            "project into the database and leave out --project, or give --data together with --db."
        )
    sections = [
        _recovery(summary, gains, best),
        _rivals(folds, rivals, best),
        *([_hindsight(summary)] if LABEL in parts else []),
        _projects(folds, list(parts)),
        each_release(gains, "gain", [best]),
        _choices(parts, chosen),
    ]
    answer = " ".join(section.sentence for section in sections[:2])
    listed = summary.reset_index(names="method")
    return Findings(listed, scores.drop(columns="family"), sections, notes, answer)


def _scores(method: str, stored: pd.DataFrame, results: Results) -> pd.DataFrame:
    rows = with_aprc(stored, results.settings.area)
    if method == FILTERED and results.settings.balancing == "replace":
        # A filter that replaces the balancer has one score, stored under every balancer's name.
        replacing = [name for name, kind in FILTERS.items() if kind.balances]
        rows = rows[(rows["balancer"] == "none") | ~rows["treatment"].isin(replacing)]
    if "classifier" in rows:
        balancer = (rows["balancer"] + " + ").where(rows["balancer"] != "none", "")
        treatment = rows["treatment"] + " + " if method == FILTERED else ""
        rows = rows.assign(variant=balancer + treatment + rows["classifier"])
    family = rows["project"].map(results.facts["families"])
    rows = rows.assign(method=method, family=family, note=rows.get("note", ""))
    kept = ["method", "variant", *_FOLD[1:], "family", *METRICS, *CUTS, *EFFORT, "note"]
    return rows.filter(kept)


def _columns(rows: pd.DataFrame, measure: str) -> list[str]:
    """A label that is itself the prediction has no cut to choose."""
    if measure == "mcc" and (cuts := [cut for cut in CUTS if cut in rows]):
        return cuts
    return ["aprc" if measure == "aprc" else "mcc"]


def _against(folds: pd.DataFrame, method: str) -> Comparison:
    is_it = folds["method"] == method
    return compare(folds[~is_it], folds[is_it], "method")


def _means(folds: pd.DataFrame) -> pd.DataFrame:
    datasets = folds.groupby(_FOLD[:3], sort=False, as_index=False)
    return datasets[[*METRICS, _OWN_CUT]].mean()


def _summary(folds: pd.DataFrame, gains: Comparison) -> pd.DataFrame:
    """By method. A share of the gap is NaN unless clean labels clearly beat no treatment."""
    methods = _means(folds).groupby("method")
    summary = methods[[*METRICS, _OWN_CUT]].agg(trimmed_mean)
    for metric in METRICS:
        for method, own in methods:
            estimate = by_project(own[metric], own["project"], trimmed_mean)
            summary.loc[str(method), [f"{metric}_low", f"{metric}_high"]] = estimate[1:3]
        gain = gains.summary[gains.summary["metric"] == metric].set_index("method")
        gap = gain["delta"].where(gain["clear"] & (gain["delta"] > 0), math.nan)[CEILING]
        for end, column in (("", "delta"), ("_low", "low"), ("_high", "high")):
            summary[f"{metric}_gain{end}"] = gain[column].reindex(summary.index, fill_value=0)
            summary[f"{metric}_share{end}"] = summary[f"{metric}_gain{end}"] / gap
        summary[f"{metric}_clear"] = gain["clear"].reindex(summary.index, fill_value=False)
    return summary.assign(note=["hindsight" * (method in HINDSIGHT) for method in summary.index])


def _recovery(summary: pd.DataFrame, gains: Comparison, best: str) -> Section:
    mcc, share, gain = summary["mcc"], summary["mcc_share"], gains.mcc.loc[best]
    assert isinstance(gain, pd.Series)
    sentence = (
        f"On {gains.scope}, MCC is {number(mcc[UNTREATED])} with no treatment and "
        f"{number(mcc[CEILING])} on clean labels. The best remedy is “{best}”, with "
        f"{number(mcc[best])}. Its gain, release by release, is {stated(gain)}, which is "
        f"{'' if gain['clear'] else 'not '}clear"
    )
    if pd.isna(share[best]):
        sentence += ". Clean labels are not clearly better, so no share of the gap is given."
    else:
        sentence += f": {number(share[best], '.0%')} of the gap."
    names = {"mcc": "MCC", "mcc_gain": "gain", "mcc_gain_low": "low", "mcc_gain_high": "high"}
    names |= {"mcc_clear": "clear", "mcc_share": "of the gap", _OWN_CUT: "own cut", "aprc": "APRC"}
    shown = summary.drop(list(HINDSIGHT), errors="ignore")
    table = shown.assign(mcc_share=share.map(lambda s: number(s, ".0%"), na_action="ignore"))
    table = table[list(names)].rename(columns=names).dropna(axis=1, how="all")
    return Section(
        "recovery",
        "What each remedy wins back",
        sentence,
        table.reset_index(names="method"),
        charts.intervals(
            gains.mcc.drop(list(HINDSIGHT), errors="ignore"), "Gain in MCC over no treatment"
        ),
        "Trimmed means over datasets, so a gain need not be the difference of two MCCs. For MCC, "
        "every method flags the top share of its ranking that serves it best on the other "
        "projects. “Own cut” is MCC at each method's own threshold. The gap is the gain of clean "
        "labels. " + basis(gains),
        (7.0, 0.8 + 0.17 * len(shown)),
        "Each method's gain, with its 95% interval where there is one.",
    )


def _rivals(folds: pd.DataFrame, rivals: Comparison, best: str) -> Section:
    """The comparison holds each rival less the best, so its signs are turned."""
    behind = rivals.mcc
    projects = _means(folds).pivot_table("mcc", "project", "method")
    table = pd.DataFrame(
        {
            "lead": -behind["delta"],
            "low": -behind["high"],
            "high": -behind["low"],
            "clear": behind["clear"],
            "projects won": projects[behind.index].lt(projects[best], axis=0).sum(),
        }
    )
    level = table.index[~(table["clear"] & (table["lead"] > 0))]
    sentence = "It is clearly ahead of every other remedy."
    if len(level) == len(table):
        sentence = "It is clearly ahead of no other method."
    elif len(level):
        sentence = f"It is not clearly ahead of {listing((f'“{m}”' for m in level), 5)}."
    return Section(
        "rivals",
        "The best remedy against each other method",
        sentence.replace("It", f"“{best}”", 1),
        table.reset_index(names="method"),
        caption=f"The lead of “{best}” in MCC, on {counted(len(projects), 'project')}. "
        + basis(rivals),
    )


def _hindsight(summary: pd.DataFrame) -> Section:
    rows = summary.loc[[method for method in HINDSIGHT if method in summary.index]]
    return Section(
        "hindsight",
        "Labelling a past release",
        f"The noisy labels themselves have an MCC of {number(rows['mcc'][LABEL])}.",
        rows[list(METRICS)].rename(columns=METRICS).reset_index(names="method"),
        caption="These read the fixes made to each test file after the release. They can stand in "
        "for clean labels in a dataset, but predict nothing. A label is scored as it is.",
    )


def _projects(folds: pd.DataFrame, methods: list[str]) -> Section:
    means = _means(folds).groupby(["project", "method"])[list(METRICS)].mean()
    winners = means["mcc"].unstack().drop(columns=_APART, errors="ignore")
    sentence = "The best predictor by MCC is " + listing(
        f"“{method}” in {counted(count, 'project')}"
        for method, count in winners.idxmax(axis=1).value_counts().items()
    )
    tables = {label: means[metric].unstack()[methods] for metric, label in METRICS.items()}
    table = pd.concat(tables, names=["metric"]).reset_index()
    caption = "Means over each project's datasets."
    return Section("projects", "Each project", f"{sentence}.", table, caption=caption)


def _choices(parts: dict[str, pd.DataFrame], chosen: dict[str, pd.DataFrame]) -> Section:
    def named(variant: str, column: str) -> str:
        return ", ".join(filter(None, (variant, CUTS.get(column))))

    rows = []
    for method, own in parts.items():
        for metric, label in METRICS.items():
            picks = chosen[metric][chosen[metric]["method"] == method].drop_duplicates("family")
            counts = picks["variant"].combine(picks["column"], named).value_counts()
            hindsight = ranked(own.groupby(["dataset", "variant"])[_columns(own, metric)].mean())
            if len(hindsight) > 1:
                rows.append(
                    {
                        "method": method,
                        "metric": label,
                        "chosen (projects)": "; ".join(f"{v} ({n})" for v, n in counts.items()),
                        "best in hindsight": named(*hindsight.index[0]),
                        "its score": hindsight.iloc[0],
                    }
                )
    sentence = (
        "No variant or cut was chosen on the project that it is scored on. The last two columns "
        "show what choosing with every answer in view would give."
    )
    return Section("choices", "The variants behind each row", sentence, pd.DataFrame(rows))
