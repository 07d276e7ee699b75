"""The filter paper's classifiers, with their libraries' default parameters."""

import warnings
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from scipy.special import expit
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import LogisticRegression
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsClassifier

from experiments.datasets import Indices, Labels, Matrix
from experiments.models.bagging import BalancedBagging
from experiments.models.forests import forest, lone_tree
from experiments.models.svm import svm

Maker = Callable[[int, str, int], Any]  # from a seed, the forest's back end and the training size

CLASSIFIERS: dict[str, Maker] = {
    "DT": lambda seed, backend, size: lone_tree(backend, seed, size),
    "LR": lambda seed, backend, size: LogisticRegression(),
    "NB": lambda seed, backend, size: GaussianNB(),
    "SVM": lambda seed, backend, size: svm(size),
    "KNN": lambda seed, backend, size: KNeighborsClassifier(min(5, size)),
    "RF": lambda seed, backend, size: forest(backend, seed),
    "BagNB": lambda seed, backend, size: BalancedBagging(None, seed),
    "BagDT": lambda seed, backend, size: BalancedBagging(backend, seed),
}
SELF_BALANCING = ("BagNB", "BagDT")  # these take no balancer


class Predictions(NamedTuple):
    flagged: Labels
    ranking: Matrix  # higher is likelier to be defective
    risk: Matrix  # the same order, from 0 to 1
    notes: tuple[str, ...] = ()  # on mishaps


def predict(model: Any, X: Matrix, y: Indices, test: Matrix, *, ask: bool = False) -> Predictions:
    """Fit a classifier and apply it. With `ask`, the flags are those of its own `predict`.

    A built-in one's follow from its scores, which saves a second pass.
    """
    if y.all() or not y.any():
        risk = np.full(len(test), float(y.any()))
        return Predictions(risk > 0, risk, risk, ("one class was left, and was always predicted",))
    with warnings.catch_warnings(), np.errstate(divide="ignore", invalid="ignore"):
        # The paper keeps logistic regression's 100 iterations, which are often too few.
        warnings.simplefilter("ignore", ConvergenceWarning)
        model.fit(X, y)
        return _asked(model, test) if ask else _derived(model, test)


def _derived(model: Any, test: Matrix) -> Predictions:
    notes = tuple(getattr(model, "notes", ()))
    if hasattr(model, "decision_function"):
        margins = model.decision_function(test)
        return Predictions(margins > 0, margins, expit(margins), notes)
    shares = model.predict_proba(test)
    if np.isnan(shares).any():
        notes += ("naive Bayes met rows that were all alike, and gave even odds",)
        shares = np.nan_to_num(shares, nan=0.5)
    return Predictions(shares[:, 1] > shares[:, 0], shares[:, 1], shares[:, 1], notes)


def _asked(model: Any, test: Matrix) -> Predictions:
    flags = np.ravel(model.predict(test.copy()))
    if len(flags) != len(test) or not np.isin(flags, (0, 1)).all():
        raise ValueError("predict must return 0 or 1 for each row")
    ranking = risk = flags.astype(float)
    if has_shares := hasattr(model, "predict_proba"):
        ranking = risk = np.reshape(model.predict_proba(test.copy()), (len(test), -1))[:, -1]
    if hasattr(model, "decision_function"):
        ranking = np.reshape(model.decision_function(test.copy()), len(test))
        risk = risk if has_shares else expit(ranking)
    if np.isnan(ranking).any() or np.isnan(risk).any():
        raise ValueError("its scores hold NaN")
    return Predictions(flags.astype(bool), ranking, risk)
