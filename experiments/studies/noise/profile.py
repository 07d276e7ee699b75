"""The study `noise-profile`: how large, imbalanced and noisy the datasets are (Table I)."""

import math

import pandas as pd

from experiments.datasets import Labels
from experiments.engine.study import Findings, Inputs, Plan, Results, Section, Skipped, Study
from experiments.studies.noise import paper

_COUNTS = ("Size", "#defective", "#ND")


def properties(noisy: Labels, clean: Labels) -> dict[str, float]:
    """Table I's properties of one dataset. A ratio with nothing under it is NaN."""

    def ratio(above: float, below: float) -> float:
        return float(above / below) if below else math.nan

    defective, sound = int(clean.sum()), int((~clean).sum())
    return {
        "Size": len(clean),
        "NL(%)": 100 * ratio((noisy != clean).sum(), len(clean)),
        "IR": ratio(sound, defective),
        "nIR": ratio((~noisy).sum(), noisy.sum()),
        "#defective": defective,
        "#ND": sound,
        "P→N(%)": 100 * ratio((clean & ~noisy).sum(), defective),
        "N→P(%)": 100 * ratio((~clean & noisy).sum(), sound),
    }


def _plan(inputs: Inputs) -> Plan:
    if not inputs.datasets:
        raise Skipped("There is no complete release. Mine later issues and commits, or use --data.")
    rows = [{"dataset": d.name} | properties(d.noisy, d.clean) for d in inputs.datasets]
    return Plan({}, facts={"datasets": rows})


def _report(results: Results) -> Findings:
    scores = pd.DataFrame(results.facts["datasets"])
    spread = scores.drop(columns="dataset").agg(["min", "median", "max"]).T
    table = spread.apply(_printed, axis=1)
    if results.published:
        theirs = pd.DataFrame(paper.TABLE_1, index=[f"paper {name}" for name in spread]).T
        table = table.join(theirs.apply(_printed, axis=1))
    median = table["median"]
    sentence = (
        f"At the median of {len(scores)} dataset{'s' * (len(scores) > 1)}, {median['NL(%)']}% of "
        f"files are mislabelled: the noisy labels miss {median['P→N(%)']}% of the defective files "
        f"and flag {median['N→P(%)']}% of the others. They miss more than half in "
        f"{(scores['P→N(%)'] > 50).sum()} of {len(scores)}."
    )
    caption = (
        "NL: mislabelled files over all files. IR and nIR: files that are not defective (#ND) per "
        "defective file, under the clean and the noisy labels. P→N: defective files labelled not "
        "defective, over defective files. N→P: the reverse, over files that are not defective."
    )
    sections = [
        Section(
            "table-1",
            "The datasets (Table I)",
            sentence,
            table.reset_index(names="property"),
            caption=caption,
        ),
        Section(
            "datasets",
            "Each dataset",
            f"{scores.set_index('dataset')['NL(%)'].idxmax()} is the noisiest, with "
            f"{table['max']['NL(%)']}% of its files mislabelled.",
            scores,
        ),
    ]
    return Findings(spread.reset_index(names="property"), scores, sections)


def _printed(row: "pd.Series[float]") -> "pd.Series[str]":
    form = "{:.10g}" if row.name in _COUNTS else "{:.2f}"
    return row.map(lambda value: "–" if math.isnan(value) else form.format(value))


STUDY = Study("How noisy are the labels?", _plan, _report)
