"""The remedy at the source: labels from git alone, in place of the heuristic ones."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import groupby

from experiments.datasets import Dataset
from experiments.datasets.mined import relabelled
from experiments.engine.folds import Fold
from experiments.engine.study import Inputs, Skipped
from experiments.studies.remedies.projects import release_days
from miner.common.errors import DefectlabError


def under_git_labels(folds: Sequence[Fold], inputs: Inputs) -> list[Fold]:
    """The same folds, whose noisy labels are keyword fixes traced to the releases with the bug.

    A release that trains for the next one has only the fixes made before that came out.
    """
    db, rules = inputs.db, replace(inputs.rules, fixes_by="keywords")
    targets = list(dict.fromkeys(fold.target for fold in folds))
    if db is None or any(dataset.file_sha256 for dataset in targets):
        raise Skipped("--data files hold no commits.")
    sides = {"noisy": "traced"}
    traced: dict[Dataset, Dataset] = {}
    try:
        for _, group in groupby(targets, key=lambda dataset: dataset.project):
            own = list(group)
            traced |= zip(own, relabelled(own, db, rules, sides), strict=True)
    except DefectlabError as error:
        raise Skipped(str(error)) from error
    if earlier := {fold.source: fold.target for fold in folds if fold.source is not fold.target}:
        days = release_days(inputs)
        for source, target in earlier.items():
            known = replace(rules, known_by=days[target.project, target.release])
            (traced[source],) = relabelled([source], db, known, sides)
    return [replace(f, source=traced[f.source], target=traced[f.target]) for f in folds]
