"""The tables that `noise-impact` and `filters` share. `word` names a delta: loss or gain."""

from collections.abc import Mapping

import pandas as pd

from experiments.engine.study import Section
from experiments.models.measures import EFFORT, METRICS
from experiments.reporting.tables import number, span
from experiments.studies.noise import charts
from experiments.studies.noise.compare import ALL, MODEL, Comparison
from experiments.studies.statistics import FEWEST_PROJECTS, trimmed_mean

Paper = Mapping[str, Mapping[str, tuple[float, float]]]

SIZE = "size"  # the part with the baselines that rank files by size alone


def shown(comparison: Comparison, word: str, paper: Paper | None = None) -> pd.DataFrame:
    """A comparison as the report prints it, with the paper's values if they are given."""
    by, order = comparison.by, {name: at for at, name in enumerate([*comparison.mcc.index, ALL])}
    table = comparison.table.sort_values(by, key=lambda names: names.map(order))
    table = pd.concat(table[table["metric"] == metric] for metric in METRICS)
    tests = ["p", "effect"] if comparison.tested else []
    printed = table[[by, "metric", "delta", "low", "high", "clear", *tests]].reset_index(drop=True)
    if paper:
        keys = zip(printed[by], printed["metric"], strict=True)
        theirs = [paper.get(name, {}).get(metric, (None, None)) for name, metric in keys]
        printed[[f"paper's {word}", "paper's effect"]] = pd.DataFrame(theirs, dtype=float)
    return printed.assign(metric=printed["metric"].map(METRICS)).rename(columns={"delta": word})


def basis(comparison: Comparison) -> str:
    """Where a table's intervals and verdicts come from."""
    if comparison.tested:
        return (
            "Each project is one observation. Intervals come from leaving out one project at a "
            "time, and p from Wilcoxon's test on the projects' means, with Benjamini and "
            "Hochberg's adjustment."
        )
    return (
        f"A test over projects needs {FEWEST_PROJECTS} of them, so there is none. The intervals "
        "speak for these releases only, and are widened to hold for all of a metric's rows at once."
    )


def each_release(comparison: Comparison, word: str, names: list[str]) -> Section:
    """The releases' own MCC deltas, for these values of what was compared."""
    by, releases = comparison.by, comparison.releases.query("metric == 'mcc'")
    basis_of_intervals = (
        "Each interval stands alone, so about one in twenty misses. It comes from the release's "
        "folds, or from its test files where there is one fold."
    )
    if releases["dataset"].nunique() == 1:  # the same comparison keeps the same interval
        releases = comparison.table.query("metric == 'mcc'").assign(
            dataset=releases["dataset"].iloc[0]
        )
        basis_of_intervals = "With one release, these are the figures of the first table."
    first = releases[releases[by] == names[0]].set_index("dataset")
    deltas, what = first["delta"], f"{by}s" * (names[0] == ALL)
    sentence = f"The {word} in MCC is {number(deltas.min())} in {deltas.idxmin()}"
    if len(deltas) > 1:
        sentence += f", the least, and {number(deltas.max())} in {deltas.idxmax()}, the most"
    table = pd.concat(releases[releases[by] == name] for name in names)
    return Section(
        "releases",
        "Each release",
        f"{sentence}, for {f'all {what} together' if what else names[0]}.",
        table[["dataset", by, "delta", "low", "high"]].rename(columns={"delta": word}),
        charts.intervals(first, f"{word.capitalize()} in MCC: {names[0]}"),
        f"The {word} in MCC. {basis_of_intervals}",
        (7.0, 0.8 + 0.17 * len(first)),
        f"Each release's {word}, with its 95% interval where there is one.",
    )


def typical(scores: pd.DataFrame, by: list[str], columns: list[str]) -> pd.DataFrame:
    """Scores averaged over folds, then over models and datasets."""
    means = scores.groupby(list(dict.fromkeys([*by, *MODEL])), sort=False)[columns].mean()
    return means.groupby(by, sort=False).agg(trimmed_mean)


def effort(
    scores: pd.DataFrame, by: list[str], baselines: pd.DataFrame | None, caption: str
) -> list[Section]:
    """The measures that count lines to read, where the datasets have a size."""
    if baselines is None or baselines["popt"].isna().all():
        return []
    models = typical(scores, by, list(EFFORT))
    sizes = typical(baselines, ["classifier"], list(EFFORT))
    found = {name: number(share, ".0%") for name, share in sizes["recall_20"].items()}
    met = span(models["recall_20"], ".0%")
    table = pd.concat([models.reset_index(), sizes.reset_index(names=by[0])], ignore_index=True)
    return [
        Section(
            "effort",
            "Defects found for the lines read",
            f"Reading a fifth of the lines in a model's order meets {met} of the "
            f"defective files. Smallest-first meets {found['smallest-first']}, and largest-first "
            f"{found['largest-first']}.",
            table.rename(columns=EFFORT),
            caption=caption,
        )
    ]
