"""Balanced bagging with imbalanced-learn's draws and results, but without its overhead.

`BalancedBaggingClassifier` clones and validates a pipeline for every member, grows trees on
repeated rows, and fails when a bootstrap sample misses the minority class.
"""

from typing import Any, Self

import numpy as np
from sklearn.naive_bayes import GaussianNB

from experiments.datasets import Indices, Matrix
from experiments.models.forests import lone_tree

MEMBERS = 10
_SEEDS = np.iinfo(np.int32).max


class BalancedBagging:
    """Ten trees or naive Bayes models, each on an under-sampled bootstrap sample.

    A member whose sample has one class is left out, and `notes` says so.
    """

    def __init__(self, trees: str | None, seed: int) -> None:
        """`trees` is their back end, or None for naive Bayes."""
        self.trees, self.seed = trees, seed

    def fit(self, X: Matrix, y: Indices) -> Self:
        self.members: list[Any] = []
        random = np.random.RandomState(self.seed)
        for seed in random.randint(_SEEDS, size=MEMBERS):
            # Seeding one generator again is much cheaper than making another.
            random.seed(seed)
            sample = random.randint(0, len(y), len(y))
            classes = [sample[y[sample] == label] for label in (0, 1)]
            if not all(map(len, classes)):
                continue
            random.seed(seed)
            tree_seed = random.randint(_SEEDS) if self.trees else None
            random.seed(random.randint(_SEEDS))
            rare = int(len(classes[1]) < len(classes[0]))
            classes[1 - rare] = random.choice(classes[1 - rare], len(classes[rare]), replace=False)
            rows = np.concatenate(classes)
            if self.trees:
                # A row with weight 3 gives the same tree as three copies, and is sorted once.
                rows, weights = np.unique(rows, return_counts=True)
                random.seed(tree_seed)
                tree = lone_tree(self.trees, random, len(rows))
                self.members.append(tree.fit(X[rows], y[rows], weights))
            else:
                self.members.append(GaussianNB().fit(X[rows], y[rows]))
        lost = len(self.members) < MEMBERS
        self.notes = ["bagging left out members whose sample had one class"] * lost
        return self

    def predict_proba(self, X: Matrix) -> Matrix:
        if not self.members:
            return np.full((len(X), 2), 0.5)
        return np.asarray(sum(m.predict_proba(X) for m in self.members) / len(self.members))
