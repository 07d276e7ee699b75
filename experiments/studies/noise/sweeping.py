"""One commit can be the finding: each release's largest, and the results without such commits."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from experiments.datasets import Dataset
from experiments.engine.folds import make_folds
from experiments.engine.study import Inputs, Results, Section, Skipped
from experiments.engine.treatments import scoring_units
from experiments.engine.units import Unit
from experiments.reporting.tables import counted, listing
from experiments.studies.noise.compare import ALL, WITHOUT, Comparison, compare

_SIDES = ("noisy", "clean")
_FEWEST_FILES, _LEAST_SHARE = 20, 0.25
_SUBJECT = 60  # characters


def _is_sweeping(marked: int, defective: int) -> bool:
    return marked >= max(_FEWEST_FILES, _LEAST_SHARE * defective)


def without_sweeping(dataset: Dataset) -> Dataset:
    """The dataset in which a file is defective only if a commit that is not sweeping marks it."""
    labels: dict[str, Any] = {}
    for side in _SIDES:
        marks = [mark for mark in dataset.marks if mark.side == side]
        defective = int(getattr(dataset, side).sum())
        kept = [mark for mark in marks if not _is_sweeping(len(mark.rows), defective)]
        if len(kept) < len(marks):
            labels[side] = np.isin(range(len(dataset)), [row for m in kept for row in m.rows])
    return replace(
        dataset, previous=dataset.previous and without_sweeping(dataset.previous), **labels
    )


def largest_commits(datasets: Sequence[Dataset]) -> list[dict[str, Any]]:
    """For each release and labeling, the commit that marks most files. Files name no commits."""
    rows = []
    for dataset in datasets:
        for side in _SIDES:
            if marks := [mark for mark in dataset.marks if mark.side == side]:
                top = max(marks, key=lambda mark: (len(mark.rows), mark.commit))
                defective = int(getattr(dataset, side).sum())
                rows.append(
                    {
                        "dataset": dataset.name,
                        "labels": side,
                        "defective": defective,
                        "marks": len(top.rows),
                        "sweeping": _is_sweeping(len(top.rows), defective),
                        "commit": top.commit[:10],
                        "message": top.subject[:_SUBJECT] + "..." * (len(top.subject) > _SUBJECT),
                    }
                )
    return rows


def parts(inputs: Inputs, treatments: Sequence[str]) -> dict[str, list[Unit]]:
    """The treatments again, if a commit is sweeping. Folds that stay the same cost nothing."""
    datasets = [*inputs.datasets, *(d.previous for d in inputs.datasets if d.previous)]
    if any(row["sweeping"] for row in largest_commits(datasets)):
        with suppress(Skipped):
            folds, _ = make_folds(list(map(without_sweeping, inputs.datasets)), inputs.settings)
            return {name + WITHOUT: scoring_units(folds, name, inputs) for name in treatments}
    return {}


def commits_section(results: Results) -> list[Section]:
    if not results.facts.get("commits"):
        return []
    table = pd.DataFrame(results.facts["commits"])
    swept = table[table["sweeping"]]
    rows = swept if len(swept) else table
    top = rows.iloc[int(np.argmax(rows["marks"]))]
    sentence = (
        f"{counted(swept['dataset'].nunique(), 'release')} of {table['dataset'].nunique()} "
        f"{'has' if swept['dataset'].nunique() == 1 else 'have'} a sweeping commit, which "
        "marks many files at once."
        if len(swept)
        else "No commit is sweeping."
    )
    sentence += (
        f" In {top['dataset']}, one commit marks {top['marks']} of the {top['defective']} files "
        f"that the {top['labels']} labels call defective."
    )
    caption = "Of the files labelled defective, how many the largest commit marks."
    return [Section("commits", "Each release's largest commit", sentence, table, caption=caption)]


def beside(
    results: Results,
    whole: Comparison,
    scores: Sequence[pd.DataFrame | None],
    word: str,
    verdict: Callable[[Comparison], str],
) -> list[Section]:
    """`whole` beside the same comparison of `scores`, which come from `parts`.

    `verdict` words the second comparison, as the end of a sentence.
    """
    first, second = scores
    title, by = "Without sweeping commits", whole.by
    if first is None or second is None:
        if not any(row["sweeping"] for row in results.facts.get("commits", [])):
            return []
        sentence = "Without its sweeping commits, no release has enough defective files to test."
        return [Section("without-sweeping", title, sentence)]
    rest, keys = compare(first, second, by), ["dataset", by]
    names = set(whole.pairs["dataset"])
    before, after = (
        pd.concat([c.table.assign(dataset=ALL), *[c.releases] * (len(names) > 1)])
        .query("metric == 'mcc'")
        .set_index(keys)
        for c in (whole, rest)
    )
    table = pd.DataFrame({word: before["delta"]}).join(after[["delta", "low", "high", "clear"]])
    table = table.rename(columns={"delta": f"{word} without"}).reset_index()
    changed = table.loc[table[word] != table[f"{word} without"], "dataset"]
    table = pd.concat(table[table["dataset"] == name] for name in dict.fromkeys([ALL, *changed]))
    sentence = f"Without sweeping commits, which mark many files at once, {verdict(rest)}"
    if lost := sorted(names - set(rest.pairs["dataset"])):
        sentence += f". That leaves out {listing(lost, 3)}, for too few defective files"
    caption = (
        f"The {word} in MCC over all releases, then in each that changes. A file that another "
        "commit also marks stays defective. The interval and verdict are those without "
        "sweeping commits."
    )
    return [Section("without-sweeping", title, f"{sentence}.", table, caption=caption)]
