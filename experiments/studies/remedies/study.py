"""The study `remedies`: how much of what noisy labels cost each remedy wins back."""

from collections.abc import Callable, Sequence
from importlib.metadata import version
from importlib.util import find_spec
from typing import Any

from experiments.datasets.identity import families
from experiments.engine.folds import Fold, make_folds
from experiments.engine.study import Inputs, Plan, Study
from experiments.engine.treatments import scoring_units
from experiments.engine.units import Unit, derive_seed
from experiments.models.forests import backend_of
from experiments.studies.remedies import comparison, methods
from experiments.studies.remedies.findings import report
from experiments.studies.remedies.projects import lenders


def plan(inputs: Inputs) -> Plan:
    settings = inputs.settings
    folds, notes = make_folds(inputs.datasets, settings)
    backend = backend_of(settings)

    def per_fold(function: Callable[..., Any], *arguments: object, cost: float) -> list[Unit]:
        return [Unit(function, (f, *arguments), f.tags, cost * _work(f)) for f in folds]

    parts = {
        comparison.UNTREATED: scoring_units(folds, "noisy", inputs),
        comparison.FILTERED: scoring_units(folds, "filters", inputs),
        comparison.CEILING: scoring_units(folds, "clean", inputs),
        comparison.WEIGHTS: per_fold(methods.class_weights, backend, cost=0.4),
        comparison.BOOSTING: per_fold(methods.gradient_boosting, cost=3),
        comparison.ALONE: per_fold(methods.our_score, cost=1),
    }
    if find_spec("cleanlab"):
        parts[comparison.CLEANLAB] = per_fold(
            methods.confident_learning, backend, version("cleanlab"), cost=2
        )
    else:
        notes.append("cleanlab is left out, as it is not installed. Install `defectlab[cleanlab]`.")
    if sizeless := [fold.source for fold in folds if methods.size_column(fold.source) is None]:
        notes.append(
            f"Size alone is left out, as {sizeless[0].name} has no metric named CountLineCode or "
            "loc. Mine the code metrics, or rename the column."
        )
    else:
        parts[comparison.SIZE] = per_fold(methods.size_alone, cost=0.05)

    family = families(inputs.datasets)
    notes += [
        f"{name} and {first} count as one project, as they share a name or many paths."
        for name, first in family.items()
        if name != first
    ]
    parts[comparison.OURS], alone = _our_units(folds, inputs, family)
    return Plan(parts, {"families": family, "alone": alone}, notes)


def _our_units(
    folds: Sequence[Fold], inputs: Inputs, family: dict[str, str]
) -> tuple[list[Unit], list[str]]:
    """The estimator's units, and the datasets for which no other project has anything to teach."""
    lent = lenders(list(dict.fromkeys(fold.target for fold in folds)), inputs, family)
    seed = derive_seed(inputs.settings.seed, "transfer")
    units = []
    for group in dict.fromkeys(lent.values()):
        own = [fold for fold in folds if lent[fold.target] == group]
        if group:
            seconds = sum(map(_work, own)) + sum(map(len, group)) / 5000
            units.append(Unit(methods.ours, (own, group, seed), seconds=seconds))
        else:
            units += [Unit(methods.our_score, (fold,), fold.tags, _work(fold)) for fold in own]
    return units, [target.name for target, group in lent.items() if not group]


def _work(fold: Fold) -> float:
    """About how many seconds one fit of our estimator takes."""
    return 0.1 + len(fold.train_rows) / 8000


STUDY = Study("What wins back the loss?", plan, report)
