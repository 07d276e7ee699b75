"""One bootstrap sample: its models, and their scores under both protocols."""

import copy
import math
from collections.abc import Sequence
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from experiments.datasets import Labels, Matrix
from experiments.studies.mislabelling.breiman import grow, with_each_shuffled
from experiments.studies.mislabelling.redundancy import independent_columns

OUT_OF_SAMPLE, PAPER = PROTOCOLS = ("out-of-sample", "paper")
IMPORTANCE = "importance of "  # before a metric's name, in a row of scores
Indices = NDArray[np.intp]


class _Model(NamedTuple):
    chances: Matrix  # for every row
    shuffled: Matrix  # for the unseen rows, once for each kept metric with that metric shuffled
    importances: Matrix | None


class Bootstrap:
    """Models trained on one sample share its rows, metrics and seeds: only their labels differ."""

    def __init__(
        self, features: Matrix, seed: int, backend: str, *, explain: Sequence[str] = PROTOCOLS
    ) -> None:
        """`explain` names the protocols whose importances will be asked for."""
        random, size = np.random.default_rng(seed), len(features)
        self.sample = random.integers(size, size=size)
        self.unseen = np.flatnonzero(np.bincount(self.sample, minlength=size) == 0)
        self.kept = independent_columns(features[self.sample])
        self._x = np.ascontiguousarray(features[:, self.kept], np.float32)
        self._asked = self._x
        if OUT_OF_SAMPLE in explain and self.kept:
            copies = with_each_shuffled(self._x[self.unseen], random)
            self._asked = np.vstack([self._x, copies[len(self.unseen) :]])
        self._seed, self._backend, self._explain = int(random.integers(2**31)), backend, explain
        self._models: dict[bytes, _Model] = {}

    def reseeded(self) -> Self:
        """The same sample, whose models draw other random numbers."""
        other = copy.copy(self)
        other._seed, other._models = self._seed ^ 1, {}
        return other

    def tested(self, protocol: str) -> Indices:
        return self.unseen if protocol == OUT_OF_SAMPLE else np.arange(len(self._x))

    def scores(self, trained_on: Labels, truth: Labels, protocol: str) -> dict[str, Any]:
        rows = self.tested(protocol)
        return performance(truth[rows], self._model(trained_on).chances[rows])

    def importances(self, labels: Labels, protocol: str, names: Sequence[str]) -> dict[str, float]:
        """Of the kept metrics, against the labels trained on: their user would have no others.

        Empty where they are undefined, as when the training or the test rows have one class.
        """
        model = self._model(labels)
        values = model.importances
        if protocol == OUT_OF_SAMPLE:
            truth, learnt = labels[self.unseen], labels[self.sample]
            if not self.kept or any(part.all() or not part.any() for part in (truth, learnt)):
                return {}
            copies = model.shuffled.reshape(len(self.kept), -1)
            values = auc(truth, model.chances[self.unseen]) - np.array(
                [auc(truth, c) for c in copies]
            )
        if values is None:
            return {}
        return {IMPORTANCE + names[k]: float(v) for k, v in zip(self.kept, values, strict=True)}

    def _model(self, labels: Labels) -> _Model:
        key = labels[self.sample].tobytes()
        if key not in self._models:
            rows = rebalanced(self.sample, labels, np.random.default_rng(self._seed))
            grown = grow(
                self._backend,
                self._seed,
                self._x[rows],
                labels[rows],
                explain=PAPER in self._explain,
            )
            chances, shuffled = np.split(grown.predict(self._asked), [len(self._x)])
            self._models[key] = _Model(chances, shuffled, grown.importances)
        return self._models[key]


def rebalanced(rows: Indices, labels: Labels, random: np.random.Generator) -> Indices:
    """As many rows, half of each class: the larger is thinned and the smaller repeated."""
    if labels[rows].all() or not labels[rows].any():
        return rows
    rows = random.permutation(rows)
    return np.concatenate([np.resize(rows[labels[rows] == c], len(rows) // 2) for c in (0, 1)])


def performance(truth: Labels, chances: Matrix) -> dict[str, float]:
    """A measure with nothing under its fraction bar is NaN, and so is F without positives."""
    flagged = chances > 0.5
    hits, raised, positives = (int(rows.sum()) for rows in (truth & flagged, flagged, truth))
    return {
        "precision": hits / raised if raised else math.nan,
        "recall": hits / positives if positives else math.nan,
        "f1": 2 * hits / (raised + positives) if positives else math.nan,
        "auc": auc(truth, chances),
    }


def auc(truth: Labels, chances: Matrix) -> float:
    """The area under the ROC curve, without scikit-learn's overhead. NaN with one class."""
    positives, negatives = chances[truth], np.sort(chances[~truth])
    if not (positives.size and negatives.size):
        return math.nan
    below = negatives.searchsorted(positives, "left") + negatives.searchsorted(positives, "right")
    return float(below.sum() / (2 * positives.size * negatives.size))


def batches(count: int, size: int = 25) -> list[range]:
    """The bootstraps of each unit of work. A longer run reuses a shorter one's full batches."""
    return [range(start, min(start + size, count)) for start in range(0, count, size)]


def forest_seconds(rows: int, columns: int, backend: str) -> float:
    """A rough time for one forest and its importances, for the estimate before a run."""
    work = rows * (1 + columns / 50)
    return 0.06 + work * 1.2e-4 if backend == "sklearn" else 0.006 + work * 3e-5
