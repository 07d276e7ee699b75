"""The Random Forest Filter, which the filter paper also calls IHF."""

from typing import Any, ClassVar

import numpy as np
from sklearn.model_selection import StratifiedKFold

from experiments.filters.base import Filter, Rows
from experiments.models.forests import forest, held_out_support


class RFF(Filter):
    """Keep rows whose label a forest that has not seen them supports by more than `threshold`.

    A `backend` makes it faster, with results that agree in distribution: see `held_out_support`.
    """

    balances = False
    _limits: ClassVar = {"n_estimators": (1, np.inf), "cv": (2, np.inf), "threshold": (0, 1)}

    def __init__(
        self,
        *,
        n_estimators: int = 101,
        cv: int = 5,
        threshold: float = 0.5,
        backend: str | None = None,
        random_state: Any = None,
    ) -> None:
        self.n_estimators = n_estimators
        self.cv = cv
        self.threshold = threshold
        self.backend = backend
        self.random_state = random_state

    def _resample(self, rows: Rows) -> Rows:
        if rows.fewest < 2:
            return self._skip(rows, "a class has only one row")
        X, y, seed, count = rows.X, rows.y, self.random_state, min(self.cv, rows.fewest)
        if self.backend:
            support = held_out_support(self.backend, seed, X, y, self.n_estimators, count)
            return rows.take(support > self.threshold)
        support, folds = (
            np.empty(len(rows)),
            StratifiedKFold(count, shuffle=True, random_state=seed),
        )
        for seen, unseen in folds.split(X, y):
            model = forest(self.backend, seed, self.n_estimators).fit(X[seen], y[seen])
            support[unseen] = model.predict_proba(X[unseen])[np.arange(len(unseen)), y[unseen]]
        return rows.take(support > self.threshold)
