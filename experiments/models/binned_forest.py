"""Breiman's random forest from scikit-learn's trees, in less than half of the usual time."""

from typing import Any, Self

import numpy as np
import sklearn
from numpy.typing import ArrayLike, NDArray
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils import check_random_state, compute_sample_weight

from experiments.datasets import Matrix
from experiments.models.tree import Tree, both_classes

BINS = 32


class BinnedForest(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """`RandomForestClassifier` for the labels 0 and 1, with each metric cut into `BINS` ranges.

    A tree spends its time sorting, which is quick among few values.
    """

    def __init__(
        self,
        *,
        n_estimators: int = 100,
        max_features: int | str = "sqrt",
        min_samples_leaf: int = 1,
        max_samples: int | None = None,
        class_weight: str | None = None,
        oob_score: bool = False,
        random_state: Any = None,
    ) -> None:
        self.n_estimators = n_estimators
        self.max_features = max_features
        self.min_samples_leaf = min_samples_leaf
        self.max_samples = max_samples
        self.class_weight = class_weight
        self.oob_score = oob_score
        self.random_state = random_state

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        labels, random = np.asarray(y, dtype=float), check_random_state(self.random_state)
        self.classes_ = np.array([0, 1])
        self.edges_ = [_edges(column) for column in np.asarray(X).T]
        rows, size = self.binned(X), len(labels)
        columns, weights = np.asfortranarray(rows), compute_sample_weight(self.class_weight, labels)
        self.trees_, self.unseen_ = [], []
        with sklearn.config_context(assume_finite=True, skip_parameter_validation=True):
            for _ in range(self.n_estimators):
                drawn = random.randint(size, size=self.max_samples or size)
                draws = np.bincount(drawn, minlength=size)
                tree = Tree(
                    random, max_features=self.max_features, min_samples_leaf=self.min_samples_leaf
                )
                self.trees_.append(tree.fit(columns, labels, draws * weights))
                self.unseen_.append(draws == 0)
        if self.oob_score:
            votes = np.zeros(size)
            for grown, unseen in zip(self.trees_, self.unseen_, strict=True):
                votes[unseen] += grown.shares(rows[unseen])
            self.oob_decision_function_ = both_classes(votes / np.sum(self.unseen_, axis=0).clip(1))
        return self

    def binned(self, X: ArrayLike) -> NDArray[np.float32]:
        """The rows as the trees see them."""
        pairs = zip(self.edges_, np.asarray(X).T, strict=True)
        return np.stack([e.searchsorted(values) for e, values in pairs], axis=1, dtype=np.float32)

    def predict_proba(self, X: ArrayLike) -> Matrix:
        rows = self.binned(X)
        return both_classes(sum(tree.shares(rows) for tree in self.trees_) / len(self.trees_))

    def predict(self, X: ArrayLike) -> NDArray[np.intp]:
        return np.asarray(self.predict_proba(X).argmax(axis=1))


def _edges(column: Matrix) -> Matrix:
    """Cuts between neighbouring values. A value weighs the root of its count, so that a metric
    that is mostly 0 keeps its bins for the rest."""
    values, counts = np.unique(column, return_counts=True)
    between: Matrix = (values[:-1] + values[1:]) / 2
    if len(values) <= BINS:
        return between
    below = np.sqrt(counts).cumsum()
    cuts = below.searchsorted(np.linspace(0, below[-1], BINS + 1)[1:-1])
    return np.unique(between.take(cuts, mode="clip"))
