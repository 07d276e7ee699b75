"""scikit-learn's `SVC()`, with its kernel worked out in one matrix product where that fits."""

import threading
from typing import Any, Self

import numpy as np
from sklearn.svm import SVC

from experiments.datasets import Indices, Matrix

_MOST_ROWS = 3200  # their kernel takes 80 MB


class _Room(threading.local):
    """Kept between fits, since fresh memory costs more than filling it does."""

    def __init__(self) -> None:
        self.cells = np.empty(_MOST_ROWS**2)


_room = _Room()


def svm(size: int) -> Any:
    """For a training set of this size."""
    return _WholeKernel() if size <= _MOST_ROWS else SVC(cache_size=500)


class _WholeKernel:
    def fit(self, X: Matrix, y: Indices) -> Self:
        self._gamma = 1 / (X.shape[1] * X.var() or 1)
        square = _room.cells[: len(X) ** 2].reshape(len(X), -1)
        self._fitted = SVC(kernel="precomputed").fit(_kernel(X, X, self._gamma, square), y)
        self._support = X[self._fitted.support_]
        return self

    def decision_function(self, X: Matrix) -> Matrix:
        # Equal rows must tie, which the rounding of a matrix product does not promise.
        distinct, places = np.unique(X, axis=0, return_inverse=True)
        kernel = _kernel(distinct, self._support, self._gamma)
        margins = kernel @ self._fitted.dual_coef_[0] + self._fitted.intercept_
        return np.asarray(margins[places.ravel()])


def _kernel(X: Matrix, Y: Matrix, gamma: float, out: Matrix | None = None) -> Matrix:
    """exp(−γ‖x − y‖²), as 2γ x·y − γ‖x‖² − γ‖y‖² in one pass where `rbf_kernel` takes six."""
    left = np.column_stack([2 * gamma * X, -gamma * (X * X).sum(axis=1), np.ones(len(X))])
    right = np.column_stack([Y, np.ones(len(Y)), -gamma * (Y * Y).sum(axis=1)])
    exponents: Matrix = np.matmul(left, right.T, out=out)
    return np.exp(exponents, out=exponents)
