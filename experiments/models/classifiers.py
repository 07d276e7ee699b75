"""The filter paper's classifiers, with their libraries' default parameters."""

import warnings
from collections.abc import Callable
from typing import Any

import numpy as np
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import LogisticRegression
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.svm import SVC
from sklearn.tree import DecisionTreeClassifier

from experiments.datasets import Indices, Labels, Matrix
from experiments.models.bagging import BalancedBagging
from experiments.models.forests import forest

# Each takes a seed, the forest's back end and the number of training rows.
CLASSIFIERS: dict[str, Callable[[int, str, int], Any]] = {
    "DT": lambda seed, backend, size: DecisionTreeClassifier(random_state=seed),
    "LR": lambda seed, backend, size: LogisticRegression(),
    "NB": lambda seed, backend, size: GaussianNB(),
    "SVM": lambda seed, backend, size: SVC(cache_size=500),
    "KNN": lambda seed, backend, size: KNeighborsClassifier(min(5, size)),
    "RF": lambda seed, backend, size: forest(backend, seed),
    "BagNB": lambda seed, backend, size: BalancedBagging(trees=False, seed=seed),
    "BagDT": lambda seed, backend, size: BalancedBagging(trees=True, seed=seed),
}
SELF_BALANCING = ("BagNB", "BagDT")  # these take no balancer


def predict(
    name: str, X: Matrix, y: Indices, test: Matrix, seed: int, backend: str
) -> tuple[Labels, Matrix, list[str]]:
    """Fit a classifier. Returns its labels and its ranking for `test`, and notes on mishaps."""
    if y.all() or not y.any():
        constant = np.full(len(test), y.any())
        return constant, constant.astype(float), ["one class was left, and was always predicted"]
    with warnings.catch_warnings(), np.errstate(divide="ignore", invalid="ignore"):
        # The paper keeps logistic regression's 100 iterations, which are often too few.
        warnings.simplefilter("ignore", ConvergenceWarning)
        model = CLASSIFIERS[name](seed, backend, len(y)).fit(X, y)
        notes = list(getattr(model, "notes", []))
        if hasattr(model, "decision_function"):
            margins = model.decision_function(test)
            return margins > 0, margins, notes
        shares = model.predict_proba(test)
    if np.isnan(shares).any():
        notes.append("naive Bayes met rows that were all alike, and gave even odds")
        shares = np.nan_to_num(shares, nan=0.5)
    return shares[:, 1] > shares[:, 0], shares[:, 1], notes
