"""Splitting datasets for validation. Every study of one run sees the same folds."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from sklearn.model_selection import StratifiedKFold

from experiments.datasets import Dataset, Indices, Labels, Matrix
from experiments.datasets.dataset import LEAST_OF_A_CLASS
from experiments.datasets.identity import families
from experiments.datasets.pooling import pooled
from experiments.engine.storage import PER_FILE
from experiments.engine.study import Skipped
from experiments.engine.units import derive_seed
from experiments.models.classifiers import Predictions
from experiments.models.measures import EFFORT, effort, mcc, mcc_at_top, score
from experiments.models.preprocessing import preprocessor
from experiments.settings import Settings

FOLDS = 5
_PARTS = 10


@dataclass(frozen=True)
class Split:
    """A fold's rows, ready for a model: ln(1+x), with gaps filled by the training medians."""

    train: Matrix
    noisy: Labels  # of the training rows
    clean: Labels  # of the training rows
    test: Matrix
    truth: Labels  # the clean labels of the test rows
    lines: Matrix | None  # of the test rows, if a metric counts them
    fold: "Fold"

    def score(self, found: Predictions, order: Matrix | None = None) -> dict[str, Any]:
        """Every measure. Those of effort read files by risk per line, unless given an `order`."""
        scores: dict[str, Any] = score(self.truth, found.flagged, found.ranking)
        scores |= mcc_at_top(self.truth, found.ranking)
        if self.lines is None:
            scores |= dict.fromkeys(EFFORT, np.nan)
        else:
            density = found.risk / np.maximum(self.lines, 1)
            scores |= effort(self.truth, density if order is None else order, self.lines)
        if self.fold.source is not self.fold.target:  # one test set gives no spread over folds
            rests = np.arange(len(self.truth)) % _PARTS != np.arange(_PARTS)[:, None]
            scores["mcc_left_out"] = [mcc(self.truth[rest], found.flagged[rest]) for rest in rests]
        if self.fold.per_file:
            scores[PER_FILE] = {
                "path": [self.fold.target.ids[row] for row in self.fold.test_rows],
                "lines": self.lines,
                "defective": self.truth.astype(int),
                "predicted": found.flagged.astype(int),
                "risk": found.risk,
            }
        return scores


@dataclass(frozen=True, eq=False)
class Fold:
    """One training set and one test set. It can be a unit's argument."""

    source: Dataset  # what is trained on
    target: Dataset  # what is tested on: the same release, or another
    train_rows: Indices
    test_rows: Indices
    repeat: int
    number: int
    seed: int
    per_file: bool = False  # whether scores come with each file's prediction

    @property
    def tags(self) -> dict[str, object]:
        return {
            "project": self.target.project,
            "dataset": self.target.name,
            "repeat": self.repeat,
            "fold": self.number,
        }

    def split(self) -> Split:
        prepare = preprocessor()
        train = prepare.fit_transform(self.source.metrics[self.train_rows])
        test = prepare.transform(self.target.metrics)[self.test_rows]
        noisy, clean = self.source.noisy[self.train_rows], self.source.clean[self.train_rows]
        lines = None
        if (size := self.target.size_column) is not None:
            measured = self.target.metrics[self.test_rows, size]
            lines = np.where(np.isnan(measured), np.expm1(test[:, size]), measured)
        return Split(train, noisy, clean, test, self.target.clean[self.test_rows], lines, self)


def make_folds(datasets: Sequence[Dataset], settings: Settings) -> tuple[list[Fold], list[str]]:
    """The run's folds, and a note for each dataset left out. Raises Skipped if none is left."""
    folds, notes = [], []
    family = families(datasets) if settings.validation == "cross-project" else {}
    for dataset in datasets:
        for repeat in range(1, settings.repeats + 1):
            seed = derive_seed(settings.seed, repeat)
            try:
                if settings.validation == "cross-validation":
                    folds += _within(dataset, repeat, seed)
                elif settings.validation == "next-release":
                    folds.append(_after_previous(dataset, repeat, seed))
                else:
                    others = [d for d in datasets if family[d.project] != family[dataset.project]]
                    folds.append(_after_others(dataset, others, settings, repeat, seed))
            except Skipped as reason:
                notes.append(f"{dataset.name} is not tested: {reason}.")
                break
    if not folds:
        remedy = "Choose other releases with --release, or give datasets with --data."
        raise Skipped(" ".join([*(notes or ["There is no complete release."]), remedy]))
    return [replace(fold, per_file=settings.predictions) for fold in folds], notes


def _require_both_classes(dataset: Dataset, *labelings: str, subject: str = "") -> None:
    for labeling in labelings:
        defective = int(getattr(dataset, labeling).sum())
        for count, kind in ((defective, "defective"), (len(dataset) - defective, "not defective")):
            if count < LEAST_OF_A_CLASS:
                raise Skipped(
                    f"{subject}too few {kind} files under the {labeling} labels "
                    f"({count} of {len(dataset)}; {LEAST_OF_A_CLASS} are needed)"
                )


def _within(dataset: Dataset, repeat: int, seed: int) -> list[Fold]:
    _require_both_classes(dataset, "clean", "noisy")
    # Stratified on the noisy labels: the clean ones are not known to whoever trains a model.
    parts = StratifiedKFold(FOLDS, shuffle=True, random_state=seed).split(
        dataset.metrics, dataset.noisy
    )
    return [
        Fold(dataset, dataset, train, test, repeat, number, derive_seed(seed, number))
        for number, (train, test) in enumerate(parts, 1)
    ]


def _after_previous(dataset: Dataset, repeat: int, seed: int) -> Fold:
    earlier = dataset.previous
    if earlier is None:
        raise Skipped("no earlier release of its project is there to train on")
    subject = f"{earlier.name}, the release before it, has "
    if earlier.columns != dataset.columns:
        raise Skipped(f"{subject}other metrics")
    return _whole(earlier, dataset, repeat, seed, subject)


def _after_others(
    dataset: Dataset, others: Sequence[Dataset], settings: Settings, repeat: int, seed: int
) -> Fold:
    if not others:
        raise Skipped("cross-project validation needs another project to train on")
    shared = [name for name in dataset.columns if all(name in d.columns for d in others)]
    if not shared:
        raise Skipped("it shares no metric with all the other projects")
    source = pooled(others, shared, settings.training_files, seed)
    return _whole(source, dataset.measuring(shared), repeat, seed, "the other projects have ")


def _whole(source: Dataset, target: Dataset, repeat: int, seed: int, subject: str) -> Fold:
    _require_both_classes(source, "clean", "noisy", subject=subject)
    _require_both_classes(target, "clean")
    return Fold(source, target, np.arange(len(source)), np.arange(len(target)), repeat, 1, seed)
