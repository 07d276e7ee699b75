"""The study `remedies`: how much of what noisy labels cost each remedy wins back."""

from collections.abc import Callable, Sequence
from importlib.metadata import version
from importlib.util import find_spec
from typing import Any

from experiments.datasets.identity import families
from experiments.engine.folds import Fold, make_folds
from experiments.engine.study import Inputs, Plan, Skipped, Study
from experiments.engine.treatments import scoring_units
from experiments.engine.units import Unit, derive_seed
from experiments.models.forests import backend_of
from experiments.studies.remedies import borrowing, comparison, methods
from experiments.studies.remedies.findings import report
from experiments.studies.remedies.git_labels import under_git_labels
from experiments.studies.remedies.projects import lenders


def plan(inputs: Inputs) -> Plan:
    if inputs.settings.validation == "cross-project":
        raise Skipped(
            "Remedies mend a project's own labels, which cross-project validation does not use. "
            "Under the other validations, two rows learn from other projects alone."
        )
    folds, notes = make_folds(inputs.datasets, inputs.settings)
    parts = _local_parts(folds, inputs, notes)
    try:
        git = under_git_labels(folds, inputs)
        parts[comparison.GIT_LABEL] = _per_fold(git, methods.label_itself, cost=0.05)
        parts[comparison.GIT_MODELS] = scoring_units(git, "noisy", inputs)
    except Skipped as reason:
        notes.append(f"Labels from git are left out. {reason}")

    family = families(inputs.datasets)
    notes += [
        f"{name} and {first} count as one project, as they share a name or many paths."
        for name, first in family.items()
        if name != first
    ]
    lent = lenders(list(dict.fromkeys(fold.target for fold in folds)), inputs, family)
    seed = derive_seed(inputs.settings.seed, "transfer")
    ours, rivals = parts.setdefault(comparison.OURS, []), []
    for others in dict.fromkeys(lent.values()):
        own = [fold for fold in folds if lent[fold.target] == others]
        learning = sum(map(len, others)) / 8000
        seconds = learning + sum(map(_work, own))
        ours.append(Unit(borrowing.ours, (own, others, seed), seconds=seconds))
        if all(set(f.source.columns).intersection(*(d.columns for d in others)) for f in own):
            rivals += [Unit(borrowing.from_others, (own, others), seconds=learning)] * bool(others)
    if len(rivals) == len(ours):
        parts["other projects"] = rivals
    else:
        notes.append(
            "Learning from other projects is left out, as some release has none to learn from."
        )
    alone = [target.name for target, others in lent.items() if not others]
    return Plan(parts, {"families": family, "alone": alone}, notes)


def _local_parts(folds: Sequence[Fold], inputs: Inputs, notes: list[str]) -> dict[str, list[Unit]]:
    parts = {
        comparison.UNTREATED: scoring_units(folds, "noisy", inputs),
        comparison.FILTERED: scoring_units(folds, "filters", inputs),
        comparison.CEILING: scoring_units(folds, "clean", inputs),
        comparison.WEIGHTS: _per_fold(folds, methods.class_weights, cost=0.5),
        comparison.BOOSTING: _per_fold(folds, methods.gradient_boosting, cost=2),
        comparison.LABEL: _per_fold(folds, methods.label_itself, cost=0.05),
        comparison.ALONE: _per_fold(folds, borrowing.ours_alone, cost=1),
    }
    if find_spec("cleanlab"):
        arguments = backend_of(inputs.settings), version("cleanlab")
        parts[comparison.CLEANLAB] = _per_fold(
            folds, methods.confident_learning, *arguments, cost=2
        )
    else:
        notes.append("cleanlab is left out, as it is not installed. Install `defectlab[cleanlab]`.")
    if sizeless := [fold.source for fold in folds if fold.source.size_column is None]:
        notes.append(
            f"Size alone is left out, as {sizeless[0].name} has no metric named CountLineCode, loc "
            "or lines. Rename the column, or fetch the project again."
        )
    else:
        parts[comparison.SIZE] = [
            Unit(methods.summed, (f, [f.source.size_column]), f.tags, 0.01) for f in folds
        ]
    if all(methods.history_columns(fold.source) for fold in folds):
        parts[comparison.HISTORY] = [
            Unit(methods.summed, (f, methods.history_columns(f.source)), f.tags, 0.01)
            for f in folds
        ]
    return parts


def _per_fold(
    folds: Sequence[Fold], function: Callable[..., Any], *arguments: object, cost: float
) -> list[Unit]:
    return [Unit(function, (fold, *arguments), fold.tags, cost * _work(fold)) for fold in folds]


def _work(fold: Fold) -> float:
    """About how many seconds one fit of our estimator takes."""
    return 0.1 + len(fold.train_rows) / 8000


STUDY = Study("What wins back the loss?", plan, report)
