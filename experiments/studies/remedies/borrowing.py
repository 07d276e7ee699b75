"""The remedies that learn from other projects: two plain rivals, our estimator and its blends."""

from collections.abc import Iterator, Sequence

import numpy as np
import pandas as pd
from scipy.special import expit, logit

from experiments.datasets import Dataset, Matrix
from experiments.engine.folds import Fold
from experiments.engine.units import Row
from experiments.models.classifiers import Predictions
from experiments.studies.remedies import comparison
from experiments.studies.remedies.estimator import NoisyLabelClassifier, best_threshold
from experiments.studies.remedies.methods import history_columns, scaled
from experiments.studies.remedies.signals import fit_local, metric_scale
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


def ours(
    folds: Sequence[tuple[Fold, Fold | None]], others: Sequence[Dataset], seed: int, blend: bool
) -> Iterator[Row]:
    """Each fold comes with its twin under labels from git, if there are any.

    One project's folds share what is learnt from `others`, which is the costly part.
    """
    columns = dict.fromkeys(fold.source.columns for fold, _ in folds)
    transfers = {own: learn_transfer(others, own, seed=seed) if others else None for own in columns}
    for fold, git in folds:
        split = fold.split()
        for method, found in our_predictions(fold, git, transfers[fold.source.columns]).items():
            if blend or method != comparison.BLEND:
                yield {**fold.tags, "method": method, "variant": "", **split.score(found)}


def ours_alone(fold: Fold) -> list[Row]:
    found = our_predictions(fold, None, None)[comparison.OURS]
    return [{"variant": ""} | fold.split().score(found)]


def our_predictions(
    fold: Fold, git: Fold | None, transfer: Transfer | None
) -> dict[str, Predictions]:
    """By method. No clean label is read, and only WITH_LABELS reads any label of a test row."""
    size = len(fold.train_rows)
    rows = np.vstack([fold.source.metrics[fold.train_rows], fold.target.metrics[fold.test_rows]])
    table = pd.DataFrame(rows, columns=fold.source.columns)
    model = NoisyLabelClassifier(transfer=transfer, random_state=fold.seed)
    risk = model.fit(table[:size], fold.source.noisy[fold.train_rows]).predict_proba(table)[:, 1]

    def standard(values: Matrix) -> Matrix:
        return np.asarray((values - values[:size].mean()) / (values[:size].std() or 1))

    def cut_alike(values: Matrix) -> Predictions:
        """Flag the share that the estimator flags of the training rows."""
        cut = np.quantile(values[:size], (risk[:size] <= 0.5).mean())
        return Predictions(values[size:] > cut, values[size:], expit(values[size:] - cut))

    votes = [logit(risk.clip(1e-9, 1 - 1e-9))]
    if positions := history_columns(fold.source):
        votes.append(np.vstack(scaled(fold.split()))[:, positions].sum(axis=1))
    if git and 0 < (traced := git.source.noisy[git.train_rows]).sum() < size:
        votes.append(fit_local(rows[:size], traced, fold.seed)[0].signals(rows).scores.mean(axis=1))
    blended = np.mean([standard(vote) for vote in votes], axis=0)
    labels = sum(
        np.append(each.source.noisy[each.train_rows], each.target.noisy[each.test_rows]).astype(int)
        for each in (fold, git)
        if each
    )
    return {
        comparison.OURS: Predictions(risk[size:] > 0.5, risk[size:], risk[size:]),
        comparison.BLEND: cut_alike(blended),
        comparison.WITH_LABELS: cut_alike(blended + labels),
    }
