"""The study `noise-profile`: how large, imbalanced and noisy the datasets are (Table I)."""

import math

import pandas as pd

from experiments.datasets import Labels
from experiments.engine.study import Findings, Inputs, Plan, Results, Section, Skipped, Study
from experiments.reporting.tables import counted
from experiments.studies.noise import paper, sweeping
from labeling.trust.comparison import rates

_COUNTS = ("Size", "#defective", "#ND")


def properties(noisy: Labels, clean: Labels) -> dict[str, float]:
    """Table I's properties of one dataset. A ratio with nothing under it is NaN."""
    both, defective = int((noisy & clean).sum()), int(clean.sum())
    rate = rates(len(clean), both, int(noisy.sum()) - both, defective - both)
    return {
        "Size": len(clean),
        "NL(%)": 100 * rate["noise_level"],
        "IR": rate["ir"],
        "nIR": rate["nir"],
        "#defective": defective,
        "#ND": len(clean) - defective,
        "P→N(%)": 100 * rate["p_to_n"],
        "N→P(%)": 100 * rate["n_to_p"],
    }


def _plan(inputs: Inputs) -> Plan:
    if not inputs.datasets:
        raise Skipped("There is no complete release. Mine later issues and commits, or use --data.")
    rows = [{"dataset": d.name} | properties(d.noisy, d.clean) for d in inputs.datasets]
    return Plan({}, {"datasets": rows, "commits": sweeping.largest_commits(inputs.datasets)})


def _report(results: Results) -> Findings:
    scores = pd.DataFrame(results.facts["datasets"])
    spread = scores.drop(columns="dataset").agg(["min", "median", "max"]).T
    table = spread.apply(_printed, axis=1)
    if results.published:
        theirs = pd.DataFrame(paper.TABLE_1, index=[f"paper {name}" for name in spread]).T
        table = table.join(theirs.apply(_printed, axis=1))
    median = table["median"]
    answer = (
        f"At the median of {counted(len(scores), 'release')}, {median['NL(%)']}% of files are "
        f"mislabelled: the noisy labels miss {median['P→N(%)']}% of the defective files and flag "
        f"{median['N→P(%)']}% of the others."
    )
    sentence = (
        "The noisy labels miss more than half of the defective files in "
        f"{(scores['P→N(%)'] > 50).sum()} of {counted(len(scores), 'release')}."
    )
    caption = (
        "NL: mislabelled files over all files. IR and nIR: files that are not defective (#ND) per "
        "defective file, under the clean and the noisy labels. P→N is a share of the defective "
        "files, and N→P of the others."
    )
    sections = [
        Section(
            "table-1",
            "The datasets",
            sentence,
            table.reset_index(names="property"),
            caption=caption,
            paper="Table I",
        ),
        Section(
            "datasets",
            "Each dataset",
            f"{scores.set_index('dataset')['NL(%)'].idxmax()} is the noisiest, with "
            f"{table['max']['NL(%)']}% of its files mislabelled.",
            scores,
            caption=f"Size is the number of files. {caption}",
        ),
    ]
    commits = sweeping.commits_section(results)
    if any(row["sweeping"] for row in results.facts.get("commits", [])):
        answer += f" {commits[0].sentence}"
    return Findings(spread.reset_index(names="property"), scores, sections + commits, answer=answer)


def _printed(row: "pd.Series[float]") -> "pd.Series[str]":
    form = "{:.10g}" if row.name in _COUNTS else "{:.2f}"
    return row.map(lambda value: "–" if math.isnan(value) else form.format(value))


STUDY = Study("How noisy are the labels?", _plan, _report, "filter")
