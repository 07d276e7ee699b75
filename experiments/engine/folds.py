"""Splitting datasets for validation. Every study of one run sees the same folds."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from sklearn.model_selection import StratifiedKFold

from experiments.datasets import Dataset, Indices, Labels, Matrix
from experiments.engine.study import Skipped
from experiments.engine.units import derive_seed
from experiments.models.preprocessing import preprocessor
from experiments.settings import Settings

FOLDS = 5


@dataclass(frozen=True)
class Split:
    """A fold's rows, ready for a model: ln(1+x), with gaps filled by the training medians."""

    train: Matrix
    noisy: Labels  # of the training rows
    clean: Labels  # of the training rows
    test: Matrix
    truth: Labels  # the clean labels of the test rows


@dataclass(frozen=True, eq=False)
class Fold:
    """One training set and one test set. It can be a unit's argument."""

    source: Dataset  # what is trained on
    target: Dataset  # what is tested on: the same release, or the next
    train_rows: Indices
    test_rows: Indices
    repeat: int
    number: int
    seed: int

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
        return Split(train, noisy, clean, test, self.target.clean[self.test_rows])


def make_folds(datasets: Sequence[Dataset], settings: Settings) -> tuple[list[Fold], list[str]]:
    """The run's folds, and a note for each dataset left out. Raises Skipped if none is left."""
    folds, notes = [], []
    within = settings.validation == "cross-validation"
    for dataset in datasets:
        reason = _too_few(dataset) if within else _no_pair(dataset)
        if reason:
            notes.append(f"{dataset.name} is not tested: {reason}.")
            continue
        for repeat in range(1, settings.repeats + 1):
            seed = derive_seed(settings.seed, repeat)
            folds += _within(dataset, repeat, seed) if within else _across(dataset, repeat, seed)
    if not folds:
        remedy = "Choose other releases with --release, or give datasets with --data."
        raise Skipped(" ".join([*(notes or ["There is no complete release."]), remedy]))
    return folds, notes


def _too_few(dataset: Dataset, labelings: Sequence[str] = ("clean", "noisy")) -> str | None:
    for labeling in labelings:
        defective = int(getattr(dataset, labeling).sum())
        for count, kind in ((defective, "defective"), (len(dataset) - defective, "not defective")):
            if count < FOLDS:
                return (
                    f"too few {kind} files under the {labeling} labels "
                    f"({count} of {len(dataset)}; {FOLDS} are needed)"
                )
    return None


def _no_pair(dataset: Dataset) -> str | None:
    earlier = dataset.previous
    if earlier is None:
        return "no earlier release of its project is there to train on"
    if earlier.columns != dataset.columns:
        return f"{earlier.name}, the release before it, has other metrics"
    if reason := _too_few(earlier):
        return f"{earlier.name}, the release before it, has {reason}"
    return _too_few(dataset, ["clean"])


def _within(dataset: Dataset, repeat: int, seed: int) -> list[Fold]:
    # Stratified on the noisy labels: the clean ones are not known to whoever trains a model.
    parts = StratifiedKFold(FOLDS, shuffle=True, random_state=seed).split(
        dataset.metrics, dataset.noisy
    )
    return [
        Fold(dataset, dataset, train, test, repeat, number, derive_seed(seed, number))
        for number, (train, test) in enumerate(parts, 1)
    ]


def _across(dataset: Dataset, repeat: int, seed: int) -> list[Fold]:
    earlier = dataset.previous
    assert earlier is not None
    return [
        Fold(earlier, dataset, np.arange(len(earlier)), np.arange(len(dataset)), repeat, 1, seed)
    ]
