"""The remedies that this study fits itself. Each function is a unit of work."""

import warnings
from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
from sklearn.ensemble import HistGradientBoostingClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.naive_bayes import GaussianNB

from experiments.datasets import Dataset, Labels, Matrix
from experiments.engine.folds import Fold, Split
from experiments.engine.units import Row
from experiments.models.forests import forest
from experiments.models.measures import score
from experiments.studies.remedies.estimator import NoisyLabelClassifier
from experiments.studies.remedies.transfer import Transfer, learn_transfer

_SIZE_NAMES = ("countlinecode", "code_lines", "lines_of_code", "loc", "sloc", "nloc")
_TOP_PERCENTS = (5, 10, 15, 20, 30)


def size_column(dataset: Dataset) -> int | None:
    """Which metric counts the lines of code, if one does."""
    names = [name.casefold() for name in dataset.columns]
    return next((names.index(name) for name in _SIZE_NAMES if name in names), None)


def size_alone(fold: Fold) -> list[Row]:
    split, column = fold.split(), size_column(fold.source)
    size = split.test[:, column]
    cuts = {top: np.percentile(split.train[:, column], 100 - top) for top in _TOP_PERCENTS}
    return [
        {"variant": f"top {top}%"} | score(split.truth, size > cut, size)
        for top, cut in cuts.items()
    ]


def class_weights(fold: Fold, backend: str) -> list[Row]:
    split = fold.split()
    models = {
        "LR": _logistic(class_weight="balanced"),
        "NB": GaussianNB(priors=[0.5, 0.5]),
        # Fully grown trees end in pure leaves, where weights change no vote.
        "RF": forest(backend, fold.seed, class_weight="balanced", min_samples_leaf=5),
    }
    return [_row(name, m.fit(split.train, split.noisy), split) for name, m in models.items()]


def gradient_boosting(fold: Fold) -> list[Row]:
    split = fold.split()
    settings: dict[str, dict[str, Any]] = {
        "default": {},
        "shallow, weighted": {"max_depth": 2, "max_iter": 50, "class_weight": "balanced"},
    }
    models = {
        name: HistGradientBoostingClassifier(early_stopping=False, random_state=fold.seed, **own)
        for name, own in settings.items()
    }
    return [_row(name, m.fit(split.train, split.noisy), split) for name, m in models.items()]


def confident_learning(fold: Fold, backend: str, cleanlab_version: str) -> list[Row]:
    """The version is an argument so that stored work from another one is not reused."""
    from cleanlab.classification import CleanLearning

    split = fold.split()
    noisy = split.noisy.astype(int)
    models = {
        "LR": _logistic(),
        "weighted LR": _logistic(class_weight="balanced"),
        "NB": GaussianNB(),
        "RF": forest(backend, fold.seed, trees=50),  # cleanlab fits it six times
    }
    folds = int(min(5, *np.bincount(noisy)))
    rows = []
    for name, model in models.items():
        learner = CleanLearning(
            model, seed=fold.seed, cv_n_folds=folds, find_label_issues_kwargs={"n_jobs": 1}
        )
        with warnings.catch_warnings():
            # It spares a class's last row, as the filters do.
            warnings.filterwarnings("ignore", "May not flag all label issues")
            rows.append(_row(name, learner.fit(split.train, noisy), split))
    return rows


def ours(folds: Sequence[Fold], others: Sequence[Dataset], seed: int) -> list[Row]:
    """One project's folds. They share what is learnt from `others`, which is the costly part."""
    columns = dict.fromkeys(fold.source.columns for fold in folds)
    transfers = {own: learn_transfer(others, own, seed=seed) for own in columns}
    return [
        {**fold.tags, **row}
        for fold in folds
        for row in our_score(fold, transfers[fold.source.columns])
    ]


def our_score(fold: Fold, transfer: Transfer | None = None) -> list[Row]:
    truth = fold.target.clean[fold.test_rows]
    return [{"variant": ""} | score(truth, *our_predictions(fold, transfer))]


def our_predictions(fold: Fold, transfer: Transfer | None) -> tuple[Labels, Matrix]:
    """Flags and probabilities of the test rows. The only labels read are noisy training ones."""
    train = pd.DataFrame(fold.source.metrics[fold.train_rows], columns=fold.source.columns)
    test = pd.DataFrame(fold.target.metrics[fold.test_rows], columns=fold.target.columns)
    model = NoisyLabelClassifier(transfer=transfer, random_state=fold.seed)
    model.fit(train, fold.source.noisy[fold.train_rows])
    return model.predict(test), model.predict_proba(test)[:, 1]


def _logistic(**settings: Any) -> LogisticRegression:
    return LogisticRegression(solver="newton-cholesky", **settings)


def _row(variant: str, model: Any, split: Split) -> Row:
    ranking = model.predict_proba(split.test)[:, 1]
    return {"variant": variant} | score(split.truth, model.predict(split.test), ranking)
