"""The Iterative Partitioning Filter."""

from typing import Any, ClassVar

import numpy as np
from numpy.typing import NDArray
from sklearn.model_selection import StratifiedKFold
from sklearn.utils import check_random_state

from experiments.filters.base import Filter, Rows
from experiments.models.tree import Tree


class IPF(Filter):
    """Delete rows that most of a committee of trees gets wrong (Khoshgoftaar and Rebours, 2007).

    Each tree learns from one partition alone. Rounds end when `patience` in a row have each
    deleted at most `tolerance` of the input.
    """

    balances = False
    _limits: ClassVar = {"n_partitions": (2, np.inf), "patience": (1, np.inf), "tolerance": (0, 1)}

    def __init__(
        self,
        *,
        n_partitions: int = 5,
        patience: int = 3,
        tolerance: float = 0.01,
        random_state: Any = None,
    ) -> None:
        self.n_partitions = n_partitions
        self.patience = patience
        self.tolerance = tolerance
        self.random_state = random_state

    def _resample(self, rows: Rows) -> Rows:
        random = check_random_state(self.random_state)
        few, quiet_rounds = self.tolerance * len(rows), 0
        while quiet_rounds < self.patience:
            if rows.fewest < 2:
                return self._skip(rows, "a class has only one row")
            wrong = self._outvoted(rows, random)
            kept = rows.take(~wrong)
            if not kept.fewest:
                return self._guard(rows, kept)
            quiet_rounds = quiet_rounds + 1 if wrong.sum() <= few else 0
            rows = kept
        return rows

    def _outvoted(self, rows: Rows, random: np.random.RandomState) -> NDArray[np.bool_]:
        X, y = rows.X.astype(np.float32), rows.y
        count = min(self.n_partitions, rows.fewest)
        errors = np.zeros(len(rows), dtype=int)
        for _, part in StratifiedKFold(count, shuffle=True, random_state=random).split(X, y):
            errors += self._votes(X[part], y[part], X, random) != y
        return 2 * errors > count

    def _votes(self, X: Any, y: Any, asked: Any, random: np.random.RandomState) -> Any:
        return Tree(random, max_depth=2).fit(X, y).shares(asked) > 0.5
