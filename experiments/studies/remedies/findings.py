"""The tables, figure and sentences of the study `remedies`."""

import math

import pandas as pd

from experiments.engine.study import Findings, Results, Section
from experiments.filters import FILTERS
from experiments.models.measures import EFFORT, METRICS, with_aprc
from experiments.reporting.tables import counted, listing, number
from experiments.studies.noise import charts
from experiments.studies.noise.compare import Comparison, compare, judged, mishaps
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
from experiments.studies.remedies.meanings import PRESET_FILTER, meanings
from experiments.studies.statistics import by_project, trimmed_mean

_FOLD = ["method", "project", "dataset", "repeat", "fold"]
_APART = [CEILING, *HINDSIGHT]  # no predictor that a team with noisy labels could have
_OWN_CUT = "mcc_own_cut"
_ONE_MODEL = (
    "These compare one model with another. The answers on noise and filters average over many "
    "models, so their figures and verdicts can differ."
)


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
    scores = pd.concat(parts.values(), ignore_index=True)
    is_lone = scores["family"].nunique() == 1
    names = {FILTERED: PRESET_FILTER} if is_lone else {}  # as the report shows them
    parts = {names.get(method, method): rows for method, rows in parts.items()}
    chosen = {measure: rows.replace({"method": names}) for measure, rows in chosen.items()}
    # Each method as one model, which is what the filter paper's comparison pairs.
    folds = pd.concat({m: rows.set_index(_FOLD)["value"] for m, rows in chosen.items()}, axis=1)
    folds = folds.reset_index().assign(balancer="none", classifier="")
    gains = _against(folds, UNTREATED)
    summary = _summary(folds, gains).loc[list(parts)]
    best = str(summary["mcc"].drop([UNTREATED, *_APART], errors="ignore").idxmax())
    # The gain over no treatment has its interval in the first table, and no second one here.
    remedies = folds[~folds["method"].isin([UNTREATED, *_APART])]

    notes = mishaps(scores)
    if not scores.columns.isin(CUTS).any():
        notes.append("This run stored no rankings, so each method's MCC is at its own cut.")
    if alone := results.facts["alone"]:
        where = "" if len(alone) == scores["dataset"].nunique() else f" for {listing(alone)}"
        summary.loc[OURS, "note"] = f"no other project's data{where}: same as {ALONE}"
        notes.append(
            f"Our estimator had no other project's data{where}. To give it some, mine a second "
            "project into the database and leave out --project, or give --data together with --db."
        )
    recovery = _recovery(summary, gains, best, is_lone)
    rivals = [_rivals(remedies, best)] if remedies["method"].nunique() > 1 else []
    sections = [
        recovery,
        *rivals,
        *([_hindsight(summary)] if LABEL in parts else []),
        _projects(folds, list(parts)),
        each_release(gains, "gain", [best]),
        _presets(chosen["mcc"]) if is_lone else _choices(parts, chosen),
    ]
    answer = " ".join([recovery.sentence, _ONE_MODEL, *(one.sentence for one in rivals)])
    listed = summary.rename({PRESET_FILTER: FILTERED}).reset_index(names="method")
    return Findings(listed, scores.drop(columns="family"), sections, notes, answer, meanings(parts))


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


def _recovery(summary: pd.DataFrame, gains: Comparison, best: str, is_lone: bool) -> Section:
    mcc, share = summary["mcc"], summary["mcc_share"]
    gain, gap = gains.mcc.loc[best], gains.mcc.loc[CEILING]
    assert isinstance(gain, pd.Series) and isinstance(gap, pd.Series)
    remedies = gains.mcc.drop(_APART, errors="ignore")
    helping = int((remedies["clear"] & (remedies["delta"] > 0)).sum())
    verdict = f"the gain is clear for {helping} of {len(remedies)} remedies"
    sentence = (
        f"On {gains.scope}, {verdict if helping else 'no remedy clearly helps'}. The best remedy "
        f"is “{best}”: its MCC is {number(mcc[best])}, against "
        f"{number(mcc[UNTREATED])} with no treatment, a gain of {judged(gain)}. Training on clean "
        f"labels gains {judged(gap)}."
    )
    if pd.notna(share[best]):
        sentence += f" So the remedy wins back {number(share[best], '.0%')} of the gap."
    cut = "15% of its ranking" if is_lone else "share of its ranking that is best on other projects"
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
        f"every method flags the top {cut}. “Own cut” is MCC at each method's own threshold. The "
        "gap is the gain of clean labels; shares of it are given only if it is clear. "
        + basis(gains),
        (7.0, 0.8 + 0.17 * len(shown)),
        "Each method's gain, with its 95% interval where there is one.",
    )


def _rivals(folds: pd.DataFrame, best: str) -> Section:
    """The comparison holds each rival less the best, so its signs are turned."""
    rivals = _against(folds, best)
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
    sentence = (
        f"“{best}” is clearly ahead of {len(table) - len(level) or 'none'} of the "
        f"{len(table)} other {'remedy' if len(table) == 1 else 'remedies'}."
    )
    return Section(
        "rivals",
        "The best remedy against each other one",
        sentence,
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


def _presets(chosen: pd.DataFrame) -> Section:
    picks = chosen.drop_duplicates("method")
    return Section(
        "choices",
        "The variants behind each row",
        "With one project, each method's variant is set in advance. To choose it by this "
        "project's own scores would flatter the method.",
        picks.loc[picks["variant"] != "", ["method", "variant"]].reset_index(drop=True),
        caption="The model or setting that each method uses, where it has several.",
    )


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
    title = "The variants behind each row"
    caption = "The model and the share of files flagged, with the number of projects that got each."
    return Section("choices", title, sentence, pd.DataFrame(rows), caption=caption)
