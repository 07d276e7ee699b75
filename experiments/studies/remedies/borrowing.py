"""The remedies that learn from other projects: two plain rivals, and our estimator."""

from collections.abc import Iterator, Sequence

import numpy as np
import pandas as pd

from experiments.datasets import Dataset
from experiments.engine.folds import Fold
from experiments.engine.units import Row
from experiments.models.classifiers import Predictions
from experiments.studies.remedies import comparison
from experiments.studies.remedies.estimator import NoisyLabelClassifier, best_threshold
from experiments.studies.remedies.methods import scaled
from experiments.studies.remedies.signals import metric_scale
from experiments.studies.remedies.transfer import Transfer, fit_across, learn_transfer


def from_others(folds: Sequence[Fold], others: Sequence[Dataset]) -> Iterator[Row]:
    """A logistic regression on other projects' labels, scaled, tuned and cut as ours is."""
    for columns in dict.fromkeys(fold.source.columns for fold in folds):
        shared = [name for name in columns if all(name in d.columns for d in others)]
        X = np.vstack([metric_scale().fit_transform(d.measuring(shared).metrics) for d in others])
        positions = [columns.index(name) for name in shared]
        for method, labels in (
            (comparison.NOISY_ELSEWHERE, [d.noisy for d in others]),
            (comparison.CLEAN_ELSEWHERE, [d.clean for d in others]),
        ):
            model = fit_across(X, np.concatenate(labels), others)
            for fold in (fold for fold in folds if fold.source.columns == columns):
                split = fold.split()
                train, test = (model.predict_proba(x[:, positions])[:, 1] for x in scaled(split))
                found = Predictions(test > best_threshold(train), test, test)
                yield {**fold.tags, "method": method, "variant": "", **split.score(found)}


def ours(folds: Sequence[Fold], others: Sequence[Dataset], seed: int) -> Iterator[Row]:
    """One project's folds share what is learnt from `others`, which is the costly part."""
    columns = dict.fromkeys(fold.source.columns for fold in folds)
    transfers = {own: learn_transfer(others, own, seed=seed) if others else None for own in columns}
    for fold in folds:
        found = our_predictions(fold, transfers[fold.source.columns])
        yield {**fold.tags, "method": comparison.OURS, "variant": "", **fold.split().score(found)}


def ours_alone(fold: Fold) -> list[Row]:
    return [{"variant": ""} | fold.split().score(our_predictions(fold, None))]


def our_predictions(fold: Fold, transfer: Transfer | None) -> Predictions:
    """It reads no clean label, and no label of a test row."""
    train = pd.DataFrame(fold.source.metrics[fold.train_rows], columns=fold.source.columns)
    test = pd.DataFrame(fold.target.metrics[fold.test_rows], columns=fold.source.columns)
    model = NoisyLabelClassifier(transfer=transfer, random_state=fold.seed)
    risk = model.fit(train, fold.source.noisy[fold.train_rows]).predict_proba(test)[:, 1]
    return Predictions(risk > 0.5, risk, risk)
