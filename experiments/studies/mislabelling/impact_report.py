"""The findings of `mislabel-impact`: ratios (Figures 5 and 6) and rank shifts (Figure 7)."""

import math
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from experiments.engine.study import Findings, Results, Section
from experiments.reporting.tables import counted, listing, number, span
from experiments.studies.mislabelling import figures
from experiments.studies.mislabelling.bootstrap import OUT_OF_SAMPLE, PAPER
from experiments.studies.mislabelling.ranks import explained, ranking
from experiments.studies.mislabelling.releases import DEFECT, KINDS, NON_DEFECT

RESEEDED = "reseeded"  # the clean labels again, in a forest with another seed
_MEASURES = ["precision", "recall", "f1", "auc"]
_PAIR = ["project", "release", "bootstrap", "protocol"]
_RATIO = ["project", "mislabelling", "noise", "protocol", "measure"]
# Each ratio: the labels that its upper and lower models learnt, and those they are tested on.
_COMPARISONS = {
    "realistic": ("realistic", "clean", "clean"),
    "random": ("random", "clean", "clean"),
    "random/realistic": ("random", "realistic", "clean"),
    "matched/realistic": ("matched", "realistic", "clean"),
    "reversed": ("clean", "realistic", "realistic"),
}
_TOP = 3
_FEWEST_RATIOS = 40  # for their middle 95% to leave one out at each end


def report(results: Results) -> Findings:
    scores, releases = results.parts["models"], pd.DataFrame(results.facts["releases"])
    pairs, shifts = ratios(scores), rank_shifts(scores)
    summary = summarise(pairs)
    ranks = _kept_ranks(shifts)
    sections = [_real_noise(pairs, summary), _random_noise(pairs, summary, scores)]
    if len(ranks):
        sections.append(_shifts(shifts, ranks))
    sections += [_missed_bugs(summary), _reversed(summary), _table_1(releases)]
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
    return Findings(summary, scores, sections, notes, _answer(summary, ranks, releases))


def ratios(scores: pd.DataFrame) -> pd.DataFrame:
    """One row per pair of models and measure. x/0 is infinite, and 0/0 is NaN."""
    found = []
    for kind in KINDS:
        of_kind = scores[scores["mislabelling"].isin([kind, "none"])].set_index(_PAIR)
        for name, (upper, lower, truth) in _COMPARISONS.items():
            tested = of_kind[of_kind["tested_on"] == truth]
            if not {upper, lower} <= set(tested["noise"]):
                continue
            above, below = (tested.loc[tested["noise"] == n, _MEASURES] for n in (upper, lower))
            long = (above / below).melt(var_name="measure", value_name="ratio", ignore_index=False)
            found.append(long.reset_index().assign(mislabelling=kind, noise=name))
    return pd.concat(found, ignore_index=True)


def summarise(pairs: pd.DataFrame) -> pd.DataFrame:
    """The median ratio over releases and bootstraps, with the middle 95% and the share below 1."""
    rows = []
    for values, group in pairs.groupby(_RATIO):
        known = group["ratio"].dropna().to_numpy()
        low, high = (  # observed values: no interpolation towards infinity
            np.quantile(known, [0.025, 0.975], method="nearest") if known.size else [math.nan] * 2
        )
        row: dict[str, Any] = dict(zip(_RATIO, values, strict=True))
        row |= {"ratio": np.median(known) if known.size else math.nan, "low": low, "high": high}
        counts = {"undefined": len(group) - known.size, "infinite": np.isinf(known).sum()}
        below = (known < 1).mean() if known.size else math.nan
        rows.append(row | {"pairs": len(group)} | counts | {"below_1": below})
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


def _of(table: pd.DataFrame, **values: object) -> pd.DataFrame:
    return table[(table[list(values)] == pd.Series(values)).all(axis=1)]


def _times(summary: pd.DataFrame, noise: str, protocol: str, kind: str = DEFECT) -> str:
    rows = _of(summary, mislabelling=kind, noise=noise, protocol=protocol)
    precision, recall = (span(_of(rows, measure=name)["ratio"]) for name in _MEASURES[:2])
    return f"{precision} times the precision and {recall} times the recall"


def _medians(summary: pd.DataFrame, noise: str, kind: str = DEFECT) -> str:
    unseen, paper = (_times(summary, noise, protocol, kind) for protocol in (OUT_OF_SAMPLE, PAPER))
    return f"{unseen} on unseen files, and {paper} under the paper's protocol"


def _ratios(summary: pd.DataFrame, *noises: str, kind: str = DEFECT) -> pd.DataFrame:
    rows = summary[(summary["mislabelling"] == kind) & summary["noise"].isin(noises)]
    names = ["project", *["noise"] * (len(noises) > 1), "protocol", "measure"]
    table = rows[[*names, "ratio", "low", "high", "below_1"]].rename(columns={"below_1": "below 1"})
    table = table.replace({"noise": {noise: noise.split("/")[0] for noise in noises}})
    return table.assign(measure=table["measure"].map(figures.MEASURES))


def _first_rank(ranks: pd.DataFrame, protocol: str) -> str:
    rows = _of(ranks, protocol=protocol, rank=1)
    real, control = (_of(rows, noise=noise) for noise in ("realistic", RESEEDED))
    kept, kept_anyway = (round((one["kept"] * one["metrics"]).sum()) for one in (real, control))
    said = (
        f"a release's most important metric stays first in {kept} of "
        f"{counted(real['metrics'].sum(), 'case')}"
    )
    if control.empty:
        return said
    return (
        f"{said}; merely training again, with other random numbers, keeps it first in "
        f"{kept_anyway} of {control['metrics'].sum()}"
    )


def _answer(summary: pd.DataFrame, ranks: pd.DataFrame, releases: pd.DataFrame) -> str:
    rows = _of(summary, mislabelling=DEFECT, noise="realistic", protocol=OUT_OF_SAMPLE)
    rows = rows[rows["measure"].isin(_MEASURES[:2])]
    precision, recall = (_ranged(_of(rows, measure=name), name) for name in _MEASURES[:2])
    answer = (
        f"On {counted(len(releases), 'release')} of "
        f"{counted(releases['project'].nunique(), 'project')}, {_verdict(rows)}. A model that "
        f"takes wrongly reported bugs for real ones has {precision} and {recall} of one that "
        "does not."
    )
    if len(ranks):
        answer += f" With such labels, {_first_rank(ranks, OUT_OF_SAMPLE)}."
    return f"{answer} This is the noise of issue types alone, not that of the other answers."


def _ranged(rows: pd.DataFrame, measure: str) -> str:
    """The projects' median ratios, and the range that holds 95% of each one's bootstraps."""
    low, high = (number(end, ".2f") for end in (rows["low"].min(), rows["high"].max()))
    return f"{span(rows['ratio'])} times the {measure} (95% of samples: {low} to {high})"


def _verdict(rows: pd.DataFrame) -> str:
    """A change is clear where the middle 95% of a project's ratios leave out 1."""
    if (rows["pairs"] - rows["undefined"]).max() < _FEWEST_RATIOS:
        return "there are too few samples to tell whether they matter (raise --bootstraps)"
    enough = rows[rows["pairs"] - rows["undefined"] >= _FEWEST_RATIOS]
    changes = [
        f"{verb} {measure} in {listing(own['project'], 4)}"
        for verb, is_clear in (("lower", enough["high"] < 1), ("raise", enough["low"] > 1))
        for measure, own in enough[is_clear].groupby("measure")
    ]
    if not changes:
        return "they make no clear difference to precision or recall"
    return f"they clearly {' and '.join(changes)}"


def _beans(pairs: pd.DataFrame, noise: str, label: str) -> dict[str, Any]:
    shown = _of(pairs, mislabelling=DEFECT, noise=noise)
    return {
        "figure": partial(figures.beans, shown, label),
        "size": (7.0, 0.6 + 1.9 * shown["project"].nunique()),
        "legend": f"The spread of the ratios {label}. Lines and numbers are medians. "
        "Ratios beyond the axis, including 0 and x/0, are drawn at its ends.",
    }


def _real_noise(pairs: pd.DataFrame, summary: pd.DataFrame) -> Section:
    return Section(
        "figure-5",
        "False bugs against clean labels",
        f"Against models of clean labels, those of the realistic labels have "
        f"{_medians(summary, 'realistic')}. The paper has 1 and 0.56 to 0.68.",
        _ratios(summary, "realistic"),
        caption="Median ratios of two models tested on clean labels. Low and high bound the "
        "middle 95% of all releases' bootstraps; below 1 is the share of the ratios that are.",
        paper="Figure 5",
        **_beans(pairs, "realistic", "realistic / clean"),
    )


def _random_noise(pairs: pd.DataFrame, summary: pd.DataFrame, scores: pd.DataFrame) -> Section:
    sentence = (
        "Against models of the real false bugs, those of as many random ones have "
        f"{_medians(summary, 'random/realistic')}. The paper has 1 and 0.84 to 0.90."
    )
    if "flipped" in scores:  # format 1 lacks the counts and the matched noise
        rows = _of(scores, mislabelling=DEFECT, tested_on="clean")
        flipped = rows.pivot_table("flipped", "project", "noise", "sum")
        sentence += (
            f" But the random issues flip {span(flipped['random'] / flipped['realistic'], '.1f')} "
            "times as many files. Matched to flip as many, they have "
            f"{_times(summary, 'matched/realistic', OUT_OF_SAMPLE)} on unseen files."
        )
    return Section(
        "figure-6",
        "Random false bugs against the real ones",
        sentence,
        _ratios(summary, "random/realistic", "matched/realistic"),
        caption="Ratios to the models of the real noise. Random noise mislabels as many issues "
        "as that does, and matched noise as many files.",
        paper="Figure 6",
        **_beans(pairs, "random/realistic", "random / realistic"),
    )


def _kept_ranks(shifts: pd.DataFrame) -> pd.DataFrame:
    known = shifts[shifts["mislabelling"] != NON_DEFECT].dropna(subset="shift")
    moves = known.assign(
        kept=known["shift"] == 0, rose=known["shift"] > 0, fell=known["shift"] < 0
    ).groupby(["project", "noise", "protocol", "rank"])
    return moves[["kept", "rose", "fell"]].mean().assign(metrics=moves.size()).reset_index()


def _shifts(shifts: pd.DataFrame, ranks: pd.DataFrame) -> Section:
    known = shifts[shifts["mislabelling"] != NON_DEFECT].dropna(subset="shift")
    return Section(
        "figure-7",
        "Do the metrics keep their ranks?",
        f"With false bugs, {_first_rank(ranks, OUT_OF_SAMPLE)}. Under the paper's protocol, "
        f"{_first_rank(ranks, PAPER)}. The paper has 80% to 85%.",
        ranks,
        partial(figures.rank_shifts, known),
        "Each release ranks the metrics by the Scott-Knott test, over its bootstraps' importances. "
        "More bootstraps give finer ranks, and so more shifts. Reseeded is the control: the clean "
        "labels again, with other random numbers.",
        (7.0, 0.8 + 1.7 * known["project"].nunique()),
        "How far the metrics of the first three ranks move. The numbers above the bars count them.",
        "Figure 7",
    )


def _missed_bugs(summary: pd.DataFrame) -> Section:
    return Section(
        "missed-bugs",
        "Missed bugs against clean labels",
        f"Models that lack the missed bugs have {_medians(summary, 'realistic', NON_DEFECT)}.",
        _ratios(summary, "realistic", kind=NON_DEFECT),
        caption="Ratios to the models of clean labels.",
    )


def _reversed(summary: pd.DataFrame) -> Section:
    return Section(
        "reversed",
        "A check: the two labelings exchanged",
        "If the realistic labels are taken for the truth, models of the clean labels have "
        f"{_medians(summary, 'reversed')}.",
        _ratios(summary, "reversed"),
        caption="False bugs only add defective files. The exchange shows what noise that removes "
        "the same files would do.",
    )


def _table_1(releases: pd.DataFrame) -> Section:
    return Section(
        "table-1",
        "The releases",
        f"The releases have {span(releases['files'], '.0f')} files, of which "
        f"{span(releases['defective'], '.0%')} are defective by true types.",
        releases,
        caption="An issue belongs to the release after which its fix landed.",
        paper="Table I",
    )


def _top_ranks(shifts: pd.DataFrame) -> Section:
    clean = shifts.drop_duplicates(["project", "release", "protocol", "metric"])
    by_rank = clean.groupby(["project", "release", "protocol", "rank"], sort=False)["metric"]
    table = by_rank.agg(", ".join).reset_index(name="metrics")
    counts = clean.loc[clean["rank"].eq(1) & clean["protocol"].eq(OUT_OF_SAMPLE), "metric"].mode()
    return Section(
        "top-ranks",
        "The clean models' top ranks",
        f"Most often first on unseen files: {', '.join(counts) or 'nothing'}.",
        table,
        caption="The metrics in the first three ranks of each release's models of clean labels.",
    )
