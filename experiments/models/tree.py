"""scikit-learn's decision tree for the labels 0 and 1, without its overhead."""

from typing import Any, Self

import numpy as np
from sklearn.tree import DecisionTreeRegressor

from experiments.datasets import Matrix


class Tree:
    """`DecisionTreeClassifier`, grown as a regression tree: on two labels, squared error chooses
    the splits that Gini impurity does, with less arithmetic. Rounding may break a tie otherwise."""

    def __init__(self, seed: Any, **parameters: Any) -> None:
        self._tree = DecisionTreeRegressor(random_state=seed, **parameters)

    def fit(self, X: Any, y: Any, weights: Any = None) -> Self:
        self._tree.fit(np.asfortranarray(X, dtype=np.float32), y, weights, check_input=False)
        return self

    def shares(self, X: Any) -> Matrix:
        """The share of label 1 in each row's leaf."""
        return np.ravel(self._tree.tree_.predict(np.asarray(X, dtype=np.float32)))

    def predict_proba(self, X: Any) -> Matrix:
        return both_classes(self.shares(X))


def both_classes(shares: Any) -> Matrix:
    return np.column_stack([1 - shares, shares])
