"""The tables, figure and sentences of the study `remedies`."""

from functools import partial
from typing import TYPE_CHECKING

import pandas as pd

from experiments.engine.study import Findings, Results, Section
from experiments.engine.units import derive_seed
from experiments.filters import FILTERS
from experiments.models.measures import METRICS, with_aprc
from experiments.reporting.figures import BLUE, GREY, ORANGE, SKY
from experiments.studies.noise.compare import mishaps
from experiments.studies.remedies import comparison
from experiments.studies.remedies.comparison import ALONE, CEILING, FILTERED, OURS, UNTREATED

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_COLOURS = {OURS: BLUE, ALONE: SKY, CEILING: ORANGE}


def report(results: Results) -> Findings:
    methods = [method for method in comparison.FIXED_VARIANTS if method in results.parts]
    scores = pd.concat([_scores(method, results) for method in methods], ignore_index=True)
    keys = ["method", "variant", "project", "dataset"]
    means = scores.groupby(keys, sort=False, as_index=False)[list(METRICS)].mean()
    means["family"] = means["project"].map(results.facts["families"])
    chosen = {metric: comparison.choose(means, metric) for metric in METRICS}

    seed = derive_seed(results.settings.seed, "remedies")
    summary = pd.concat([comparison.recovery(chosen[m], m, seed) for m in METRICS], axis=1)
    summary = summary.loc[methods, [*METRICS, *summary.columns.drop(list(METRICS))]]
    summary["note"] = ""
    notes = [*_notes(means["family"].nunique()), *mishaps(scores)]
    if alone := results.facts["alone"]:
        where = "" if len(alone) == means["dataset"].nunique() else f" for {', '.join(alone)}"
        summary.loc[OURS, "note"] = f"no other project's data{where}: same as {ALONE}"
        notes.append(
            f"Our estimator had no other project's data{where}. To give it some, mine a second "
            "project into the database or add its files with --data, and leave out --project."
        )
    sections = [_recovery(summary), _projects(chosen, methods), _choices(means, chosen)]
    return Findings(summary.reset_index(names="method"), scores, sections, notes)


def _scores(method: str, results: Results) -> pd.DataFrame:
    rows = with_aprc(results.parts[method], results.settings.area)
    if method == FILTERED and results.settings.balancing == "replace":
        # A filter that replaces the balancer has one score, stored under every balancer's name.
        replacing = [name for name, kind in FILTERS.items() if kind.balances]
        rows = rows[(rows["balancer"] == "none") | ~rows["treatment"].isin(replacing)]
    if "classifier" in rows:
        balancer = (rows["balancer"] + " + ").where(rows["balancer"] != "none", "")
        treatment = rows["treatment"] + " + " if method == FILTERED else ""
        rows = rows.assign(variant=balancer + treatment + rows["classifier"])
    rows = rows.assign(method=method, note=rows.get("note", ""))
    return rows[["method", "variant", "project", "dataset", "repeat", "fold", *METRICS, "note"]]


def _notes(projects: int) -> list[str]:
    notes = []
    if projects == 1:
        notes.append(
            "With one project there is no other to choose each method's best variant on, so each "
            "uses a fixed one."
        )
    if projects < comparison.LEAST_PROJECTS:
        notes.append(
            f"Intervals need {comparison.LEAST_PROJECTS} projects, and this run has {projects}."
        )
    return notes


def _recovery(summary: pd.DataFrame) -> Section:
    mcc, share = summary["mcc"], summary["mcc_share"]
    sentence = f"MCC is {mcc[UNTREATED]:.3f} on noisy labels and {mcc[CEILING]:.3f} on clean ones"
    if pd.isna(share[OURS]):
        sentence += f", so there is no gap to recover. Our estimator reaches {mcc[OURS]:.3f}."
    else:
        sentence += (
            f". Our estimator reaches {mcc[OURS]:.3f}, which recovers {_percent(share[OURS])} of "
            f"that gap; the best filter recovers {_percent(share[FILTERED])}."
        )
    table = summary[list(METRICS)].rename(columns=METRICS)
    for metric, label in METRICS.items():
        shares = summary[[f"{metric}_share{end}" for end in ("", "_low", "_high")]]
        table[f"{label} gap recovered"] = [_percent(*row) for row in shares.to_numpy()]
    if summary["note"].any():
        table["note"] = summary["note"]
    caption = (
        "Trimmed means over datasets, scored on clean labels. The gap runs from no treatment to "
        "clean labels (the dashed lines). Brackets and bars are 95% intervals of the share "
        "recovered, from resampling whole projects."
    )
    return Section(
        "recovery",
        "The share of the gap that each remedy recovers",
        sentence,
        table.reset_index(names="method"),
        partial(_draw, summary),
        caption,
    )


def _percent(share: float, low: float = 0, high: float = 0) -> str:
    text = "–" if pd.isna(share) else f"{share:z.0%}"
    if low < high:
        text += f" ({low:z.0%} to {high:z.0%})"
    return text.replace("-", "−")


def _draw(summary: pd.DataFrame, figure: "Figure") -> None:
    rows = range(len(summary))
    colours = [_COLOURS.get(method, GREY) for method in summary.index]
    panels = figure.subplots(1, len(METRICS), sharey=True)
    for axes, (metric, label) in zip(panels, METRICS.items(), strict=True):
        floor, ceiling = summary[metric][[UNTREATED, CEILING]]
        low, high = (
            floor + (ceiling - floor) * summary[f"{metric}_share_{end}"] for end in ("low", "high")
        )
        axes.axvline(floor, color=GREY, linestyle="--", linewidth=0.8)
        axes.axvline(ceiling, color=ORANGE, linestyle="--", linewidth=0.8)
        axes.hlines(rows, low, high, colors=colours)
        axes.scatter(summary[metric], rows, c=colours, zorder=3)
        axes.set_xlabel(label)
        axes.grid(axis="y")
    panels[0].set_yticks(rows, summary.index)
    panels[0].invert_yaxis()


def _projects(chosen: dict[str, pd.DataFrame], methods: list[str]) -> Section:
    tables = {
        label: chosen[metric].pivot_table(metric, "project", "method").reindex(columns=methods)
        for metric, label in METRICS.items()
    }
    mcc = tables["MCC"]
    wins = {rival: int((mcc[OURS] > mcc[rival]).sum()) for rival in (UNTREATED, FILTERED)}
    sentence = (
        f"By MCC, our estimator beats no treatment in {wins[UNTREATED]} of {len(mcc)} "
        f"project{'s' * (len(mcc) > 1)}, and the best filter in {wins[FILTERED]}."
    )
    table = pd.concat(tables, names=["metric"]).reset_index()
    caption = "Means over each project's datasets."
    return Section("projects", "Each project", sentence, table, caption=caption)


def _choices(means: pd.DataFrame, chosen: dict[str, pd.DataFrame]) -> Section:
    rows = []
    for method, own in means[means["variant"] != ""].groupby("method", sort=False):
        for metric, label in METRICS.items():
            picks = chosen[metric][chosen[metric]["method"] == method].drop_duplicates("family")
            counts = picks["variant"].value_counts()
            hindsight = comparison.variant_means(own, metric)
            rows.append(
                {
                    "method": method,
                    "metric": label,
                    "chosen (projects)": "; ".join(f"{v} ({n})" for v, n in counts.items()),
                    "best in hindsight": hindsight.idxmax(),
                    "its score": hindsight.max(),
                }
            )
    sentence = (
        "No variant was chosen on the project that it is scored on. The last two columns show "
        "what choosing with every answer in view would give."
    )
    return Section("choices", "The variants behind each row", sentence, pd.DataFrame(rows))
