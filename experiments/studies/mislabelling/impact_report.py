"""The findings of `mislabel-impact`: ratios (Figures 5 and 6) and rank shifts (Figure 7)."""

import math
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from experiments.engine.study import Findings, Results, Section
from experiments.studies.mislabelling import figures
from experiments.studies.mislabelling.bootstrap import OUT_OF_SAMPLE, PAPER
from experiments.studies.mislabelling.ranks import explained, ranking
from experiments.studies.mislabelling.releases import DEFECT, KINDS

_MEASURES = ["precision", "recall", "f1", "auc"]
_PAIR = ["project", "release", "bootstrap", "protocol"]
_RATIO = ["project", "mislabelling", "noise", "protocol", "measure"]
# Each ratio: the labels that its upper and lower models learnt, and those they are tested on.
_COMPARISONS = {
    "realistic": ("realistic", "clean", "clean"),
    "random": ("random", "clean", "clean"),
    "random/realistic": ("random", "realistic", "clean"),
    "reversed": ("clean", "realistic", "realistic"),
}
_TOP = 3


def report(results: Results) -> Findings:
    scores, releases = results.parts["models"], pd.DataFrame(results.facts["releases"])
    pairs, shifts = ratios(scores), rank_shifts(scores)
    summary = summarise(pairs)
    sections = []
    for kind in KINDS:
        suffix = "" if kind == DEFECT else f"-{kind}"
        for figure, noise in (("5", "realistic"), ("6", "random/realistic")):
            sections.append(_beans(f"figure-{figure}{suffix}", kind, noise, pairs, summary))
        if len(shifted := shifts[shifts["mislabelling"] == kind]):
            sections.append(_shifts(f"figure-7{suffix}", kind, shifted))
    sections += [_reversed(summary), _table_1(releases)]
    if len(shifts):
        sections.append(_top_ranks(shifts))
    notes = []
    undefined, infinite = summary["undefined"].sum(), summary["infinite"].sum()
    if undefined or infinite:
        notes.append(
            f"Of {len(pairs)} ratios, {infinite} are x/0 and count as infinite in the medians; "
            f"{undefined} are 0/0 or of an undefined score and are left out. "
            "summary.csv counts both."
        )
    tested = scores[scores["tested_on"] == "clean"]
    if lacking := int((~explained(tested)).sum()):
        notes.append(
            f"{lacking} of {len(tested)} models have no importances, as their training or test "
            "rows hold one class. The ranks come from the others."
        )
    if unranked := int(shifts["shift"].isna().sum()):
        notes.append(f"{unranked} top-ranked metrics have no noisy rank, and so no shift.")
    return Findings(summary, scores, sections, notes)


def ratios(scores: pd.DataFrame) -> pd.DataFrame:
    """One row per pair of models and measure. x/0 is infinite, and 0/0 is NaN."""
    found = []
    for kind in KINDS:
        of_kind = scores[scores["mislabelling"].isin([kind, "none"])].set_index(_PAIR)
        for name, (upper, lower, truth) in _COMPARISONS.items():
            if name == "reversed" and kind != DEFECT:
                continue
            tested = of_kind[of_kind["tested_on"] == truth]
            above, below = (tested.loc[tested["noise"] == n, _MEASURES] for n in (upper, lower))
            long = (above / below).melt(var_name="measure", value_name="ratio", ignore_index=False)
            found.append(long.reset_index().assign(mislabelling=kind, noise=name))
    return pd.concat(found, ignore_index=True)


def summarise(pairs: pd.DataFrame) -> pd.DataFrame:
    """The median ratio over releases and bootstraps, with the middle 95%."""
    rows = []
    for values, group in pairs.groupby(_RATIO):
        known = group["ratio"].dropna().to_numpy()
        low, high = (  # observed values: no interpolation towards infinity
            np.quantile(known, [0.025, 0.975], method="nearest") if known.size else [math.nan] * 2
        )
        row: dict[str, Any] = dict(zip(_RATIO, values, strict=True))
        row |= {"ratio": np.median(known) if known.size else math.nan, "low": low, "high": high}
        counts = {"undefined": len(group) - known.size, "infinite": np.isinf(known).sum()}
        rows.append(row | {"pairs": len(group)} | counts)
    summary = pd.DataFrame(rows)
    first = ["project", "noise", "protocol", "measure", "ratio"]
    return summary[[*first, *(name for name in summary.columns if name not in first)]]


def rank_shifts(scores: pd.DataFrame) -> pd.DataFrame:
    """For each metric in a clean model's top three ranks: that rank less its noisy one."""
    rows = []
    tested = scores[scores["tested_on"] == "clean"]
    for place, models in tested.groupby(["project", "release", "protocol"], sort=False):
        ranks = {
            labels: ranking(group).set_index("metric")["rank"]
            for labels, group in models.groupby(["mislabelling", "noise"], sort=False)
        }
        clean = ranks.pop(("none", "clean"))
        rows += [
            (*place, *labels, metric, rank, rank - noisy.get(metric, math.nan))
            for labels, noisy in ranks.items()
            for metric, rank in clean[clean <= _TOP].items()
        ]
    columns = ["project", "release", "protocol", "mislabelling", "noise", "metric", "rank", "shift"]
    return pd.DataFrame(rows, columns=columns)


def _each(values: "pd.Series[float]", form: str = ".2f") -> str:
    """`values` is indexed by project."""
    texts = ["undefined" if math.isnan(value) else format(value, form) for value in values]
    if len(texts) < 2:
        return "".join(texts) or "undefined"
    return ", ".join(f"{text} ({name})" for text, name in zip(texts, values.index, strict=True))


def _medians(summary: pd.DataFrame) -> str:
    def of(protocol: str, measure: str) -> str:
        rows = summary[(summary["protocol"] == protocol) & (summary["measure"] == measure)]
        return _each(rows.set_index("project")["ratio"])

    return (
        f"On unseen files the median ratio is {of(OUT_OF_SAMPLE, 'precision')} for precision and "
        f"{of(OUT_OF_SAMPLE, 'recall')} for recall. Under the paper's protocol it is "
        f"{of(PAPER, 'precision')} for precision and {of(PAPER, 'recall')} for recall."
    )


def _beans(name: str, kind: str, noise: str, pairs: pd.DataFrame, summary: pd.DataFrame) -> Section:
    shown, table = (
        t[(t["mislabelling"] == kind) & (t["noise"] == noise)] for t in (pairs, summary)
    )
    upper, lower, _ = _COMPARISONS[noise]
    theirs = {
        "figure-5": " The paper has 1 for precision and 0.56–0.68 for recall.",
        "figure-6": " The paper has 1 for precision and 0.84–0.90 for recall.",
    }
    return Section(
        name,
        f"{kind.capitalize()} mislabelling: {upper} against {lower} labels (Figure {name[7]})",
        f"Models of {upper} {kind} mislabelling are set against models of {lower} labels. "
        + _medians(table),
        table.drop(columns=["mislabelling", "noise"]),
        partial(figures.beans, shown, f"{upper} / {lower}"),
        "Both models are tested on the clean labels. Lines and numbers are medians; low and high "
        "bound the middle 95% of all releases' bootstraps. Ratios beyond the axis, including 0 and "
        "x/0, are drawn at its ends." + theirs.get(name, ""),
        (7.0, 0.6 + 1.9 * shown["project"].nunique()),
    )


def _shifts(name: str, kind: str, shifts: pd.DataFrame) -> Section:
    known = shifts.dropna(subset="shift")
    counted = known.assign(
        kept=known["shift"] == 0, rose=known["shift"] > 0, fell=known["shift"] < 0
    ).groupby(["project", "noise", "protocol", "rank"])
    table = counted[["kept", "rose", "fell"]].mean().assign(metrics=counted.size()).reset_index()

    def kept(protocol: str, rank: int) -> str:
        rows = table[table["protocol"].eq(protocol) & table["rank"].eq(rank)]
        return _each(rows[rows["noise"] == "realistic"].set_index("project")["kept"], ".0%")

    return Section(
        name,
        f"{kind.capitalize()} mislabelling: shifts in rank (Figure 7)",
        f"With realistic noise, the share of metrics that keep their rank on unseen files is "
        f"{kept(OUT_OF_SAMPLE, 1)} in the first rank and {kept(OUT_OF_SAMPLE, 2)} in the second. "
        f"Under the paper's protocol it is {kept(PAPER, 1)} in the first and {kept(PAPER, 2)} in "
        "the second.",
        table,
        partial(figures.rank_shifts, known),
        "Each release ranks the metrics by Scott-Knott, over its bootstraps' importances. More "
        "bootstraps give finer ranks, and so more shifts. The numbers above the bars count metrics."
        + " In the paper, 80–85% keep the first rank."
        * (kind == DEFECT),
        (7.0, 0.8 + 1.7 * max(1, known["project"].nunique())),
    )


def _reversed(summary: pd.DataFrame) -> Section:
    table = summary[summary["noise"] == "reversed"]
    return Section(
        "reversed",
        "A check: the two labelings exchanged",
        "Here the realistic labels are taken for the truth, and models of the clean labels are "
        "set against theirs. " + _medians(table),
        table.drop(columns=["mislabelling", "noise"]),
        caption="Defect mislabelling only adds defective files. The exchange shows what noise "
        "that removes the same files would do.",
    )


def _table_1(releases: pd.DataFrame) -> Section:
    return Section(
        "table-1",
        "The releases (Table I)",
        f"The {len(releases)} releases have {releases['files'].min()}–{releases['files'].max()} "
        f"files, of which {releases['defective'].min():.0%}–{releases['defective'].max():.0%} are "
        "defective by true types.",
        releases,
        caption="An issue belongs to the release after which its fix landed. False bugs are defect "
        "mislabelling; missed bugs are non-defect mislabelling.",
    )


def _top_ranks(shifts: pd.DataFrame) -> Section:
    clean = shifts.drop_duplicates(["project", "release", "protocol", "metric"])
    by_rank = clean.groupby(["project", "release", "protocol", "rank"], sort=False)["metric"]
    table = by_rank.agg(", ".join).unstack().add_prefix("rank ").reset_index()
    counts = clean.loc[clean["rank"].eq(1) & clean["protocol"].eq(OUT_OF_SAMPLE), "metric"].mode()
    return Section(
        "top-ranks",
        "The clean models' top ranks",
        f"Most often first on unseen files: {', '.join(counts) or 'nothing'}.",
        table,
    )
