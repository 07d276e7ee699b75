"""SMOTE-IPF."""

from typing import Any

import numpy as np
from sklearn.tree import DecisionTreeClassifier

from experiments.filters.base import Rows
from experiments.filters.ipf import IPF
from experiments.filters.smote import SMOTE


class SMOTEIPF(IPF):
    """SMOTE, then IPF over real and synthetic rows alike (Sáez et al., 2015)."""

    balances = True

    def __init__(
        self,
        *,
        n_partitions: int = 9,
        patience: int = 3,
        tolerance: float = 0.01,
        random_state: Any = None,
    ) -> None:
        super().__init__(
            n_partitions=n_partitions,
            patience=patience,
            tolerance=tolerance,
            random_state=random_state,
        )

    def _resample(self, rows: Rows) -> Rows:
        return super()._resample(SMOTE(random_state=self.random_state).apply(rows))

    def _votes(self, X: Any, y: Any, asked: Any, random: np.random.RandomState) -> Any:
        tree = DecisionTreeClassifier(criterion="entropy", min_samples_leaf=2, random_state=random)
        return tree.fit(X, y, check_input=False).predict(asked, check_input=False)  # as C4.5
