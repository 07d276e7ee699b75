"""Dropping the metrics that the others explain, as Harrell's `Hmisc::redun` does."""

import numpy as np
from numpy.typing import NDArray

Matrix = NDArray[np.float64]

# On the diagonal of the correlation matrix, so that exactly collinear terms can be solved for.
_RIDGE = 1e-9


def independent_columns(metrics: Matrix, cutoff: float = 0.9) -> list[int]:
    """The columns to keep. Constant ones never are."""
    kept: list[int] = np.flatnonzero(np.ptp(metrics, axis=0) > 0).tolist()
    if len(kept) < 2:
        return kept
    fits = Regressions(metrics, kept)
    dropped: list[int] = []
    while len(kept) > 1:
        explained = fits.on_each_other(kept)
        if explained.max() < cutoff:
            break
        candidate = kept[int(np.argmax(explained > explained.max() - 1e-7))]
        rest = [column for column in kept if column != candidate]
        if dropped and fits.on_others(dropped, rest).min() < cutoff:
            break
        kept, dropped = rest, [*dropped, candidate]
    return kept


class Regressions:
    """Regresses columns on splines of other columns, all from one correlation matrix."""

    def __init__(self, metrics: Matrix, columns: list[int]) -> None:
        terms, owners = [], []
        knots = np.quantile(metrics, [0.1, 0.5, 0.9], axis=0).T
        for column in columns:
            expansion = spline(metrics[:, column], *knots[column])
            terms += expansion
            owners += [column] * len(expansion)
        self._owners = np.array(owners)
        self._correlations = np.corrcoef(terms) + _RIDGE * np.eye(len(terms))

    def on_each_other(self, columns: list[int]) -> Matrix:
        """The R² of each column, kept linear, on the rest of them.

        A column's block of the inverse correlation matrix is the inverse of its terms' residual
        covariance, so one inversion serves all the regressions.
        """
        terms = self._terms(columns)
        inverse = np.linalg.inv(self._correlations[np.ix_(terms, terms)])
        line = np.searchsorted(self._owners[terms], columns)
        curve = np.searchsorted(self._owners[terms], columns, side="right") - 1
        shared = np.where(curve > line, inverse[line, curve] ** 2 / inverse[curve, curve], 0)
        return np.asarray(1 - 1 / (inverse[line, line] - shared))

    def on_others(self, targets: list[int], predictors: list[int]) -> Matrix:
        """The R² of each target, kept linear, on the predictors."""
        terms = self._terms(predictors)
        with_targets = self._correlations[np.ix_(terms, np.searchsorted(self._owners, targets))]
        slopes = np.linalg.solve(self._correlations[np.ix_(terms, terms)], with_targets)
        return np.asarray((slopes * with_targets).sum(axis=0))

    def _terms(self, columns: list[int]) -> NDArray[np.intp]:
        return np.flatnonzero((self._owners[:, None] == columns).any(axis=1))


def spline(x: Matrix, low: float, middle: float, high: float) -> list[Matrix]:
    """A three-knot restricted cubic spline, or the line alone where knots coincide."""
    if not low < middle < high:
        return [x]
    first, second, third = np.maximum(x - np.array([[low], [middle], [high]]), 0) ** 3
    return [x, first + ((middle - low) * third - (high - low) * second) / (high - middle)]
