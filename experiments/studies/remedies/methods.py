"""The remedies that need only a project's own data. Each function of a fold is a unit of work."""

import warnings
from typing import Any

import numpy as np
from scipy.special import expit
from sklearn.ensemble import HistGradientBoostingClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.naive_bayes import GaussianNB
from sklearn.preprocessing import StandardScaler

from experiments.datasets import Dataset, Matrix
from experiments.engine.folds import Fold, Split
from experiments.engine.units import Row
from experiments.models.binned_forest import BinnedForest
from experiments.models.classifiers import Predictions
from experiments.models.forests import forest

_HISTORY = ("changes_90", "changes_365", "fixes_365", "folder_fixes")
_FLAGGED = 0.2  # of the training rows, by a ranking that has no cut of its own


def scaled(split: Split) -> tuple[Matrix, Matrix]:
    """The training and the test rows, in standard deviations of the former."""
    scale = StandardScaler().fit(split.train)
    return scale.transform(split.train), scale.transform(split.test)


def history_columns(dataset: Dataset) -> list[int]:
    """Where its size and its recent changes and fixes lie. Empty if it lacks any of them."""
    if dataset.size_column is None or not set(_HISTORY) <= set(dataset.columns):
        return []
    return [dataset.size_column, *map(dataset.columns.index, _HISTORY)]


def summed(fold: Fold, columns: list[int]) -> list[Row]:
    """Rank by the sum of some metrics. It needs no label."""
    split = fold.split()
    train, test = (rows[:, columns].sum(axis=1) for rows in scaled(split))
    found = Predictions(test > np.quantile(train, 1 - _FLAGGED), test, expit(test))
    return [{"variant": ""} | split.score(found)]


def label_itself(fold: Fold) -> list[Row]:
    """The test rows' own noisy labels. They are flags already, so they get no other cut."""
    labels = fold.target.noisy[fold.test_rows]
    scores = fold.split().score(Predictions(labels, labels.astype(float), labels.astype(float)))
    return [{"variant": ""} | {k: v for k, v in scores.items() if not k.startswith("mcc_top")}]


def class_weights(fold: Fold) -> list[Row]:
    models = {
        "LR": _logistic(class_weight="balanced"),
        "stiff LR": _logistic(class_weight="balanced", C=0.02),
        "NB": GaussianNB(priors=[0.5, 0.5]),
        # Fully grown trees end in pure leaves, where weights change no vote. The back ends do not
        # agree on what a weight means, so this forest is the same under both.
        "RF": BinnedForest(class_weight="balanced", min_samples_leaf=5, random_state=fold.seed),
    }
    return _scored(fold, models)


def gradient_boosting(fold: Fold) -> list[Row]:
    settings: dict[str, dict[str, Any]] = {
        "default": {},
        "shallow, weighted": {"max_depth": 2, "max_iter": 50, "class_weight": "balanced"},
    }
    models = {
        name: HistGradientBoostingClassifier(early_stopping=False, random_state=fold.seed, **own)
        for name, own in settings.items()
    }
    return _scored(fold, models)


def confident_learning(fold: Fold, backend: str, cleanlab_version: str) -> list[Row]:
    """The version is an argument so that stored work from another one is not reused."""
    from cleanlab.classification import CleanLearning

    models = {
        "LR": _logistic(),
        "weighted LR": _logistic(class_weight="balanced"),
        "NB": GaussianNB(),
        "RF": forest(backend, fold.seed, trees=50),  # cleanlab fits it six times
    }
    folds = int(min(5, *np.bincount(fold.source.noisy[fold.train_rows])))
    shared = {"seed": fold.seed, "cv_n_folds": folds, "find_label_issues_kwargs": {"n_jobs": 1}}
    with warnings.catch_warnings():
        # It spares a class's last row, as the filters do.
        warnings.filterwarnings("ignore", "May not flag all label issues")
        return _scored(fold, {name: CleanLearning(m, **shared) for name, m in models.items()})


def _logistic(**settings: Any) -> LogisticRegression:
    return LogisticRegression(solver="newton-cholesky", **settings)


def _scored(fold: Fold, models: dict[str, Any]) -> list[Row]:
    split = fold.split()
    train, test = scaled(split)
    rows: list[Row] = []
    for name, model in models.items():
        risk = model.fit(train, split.noisy.astype(int)).predict_proba(test)[:, 1]
        rows.append({"variant": name} | split.score(Predictions(risk > 0.5, risk, risk)))
    return rows
