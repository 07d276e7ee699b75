"""A forest with Breiman's importances: each tree's loss of out-of-bag accuracy, as in bigrf."""

import math
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from experiments.datasets import Labels, Matrix
from experiments.models.forests import forest, out_of_bag

TREES = 50
Features = NDArray[np.float32]


class Grown(NamedTuple):
    predict: Callable[[Features], Matrix]  # the chance of the positive class
    importances: Matrix | None


def candidates(columns: int) -> int:
    """How many metrics each split chooses from."""
    return round(math.sqrt(columns))


def grow(backend: str, seed: int, x: Features, y: Labels, *, explain: bool) -> Grown:
    """Fit a forest. With one class or no metric, it predicts the share of positives."""
    if y.all() or not y.any() or not x.shape[1]:
        return Grown(lambda rows: np.full(len(rows), y.mean()), None)
    model = forest(backend, seed, TREES, max_features=candidates(x.shape[1]))
    if explain and backend != "sklearn":
        return _grow_in_onedal(model, x, y)
    model.fit(x, y.astype(int))
    importances = _losses_of_accuracy(model, x, y, seed) if explain else None
    return Grown(lambda rows: model.predict_proba(rows)[:, 1], importances)


def out_of_bag_chances(backend: str, seed: int, x: Features, y: Labels) -> Matrix:
    """Each row's chance of being positive, from the trees that did not see it."""
    model = forest(
        backend,
        seed,
        TREES,
        max_features=candidates(x.shape[1]),
        min_samples_leaf=5,  # a few trees with pure leaves would rank rare positives coarsely
        oob_score=True,
    )
    return out_of_bag(model, x, y.astype(int))[:, 1]


def with_each_shuffled(x: Features, random: np.random.Generator) -> Features:
    """The rows as they are, then once more for each column with that column shuffled."""
    columns = np.arange(x.shape[1])
    copies = np.repeat(x[None], len(columns) + 1, axis=0)
    copies[columns + 1, :, columns] = random.permuted(x.T, axis=1)
    return copies.reshape(-1, len(columns))


def _losses_of_accuracy(model: Any, x: Features, y: Labels, seed: int) -> Matrix | None:
    random, rows, losses = np.random.default_rng(seed), model.binned(x), []
    for tree, unseen in zip(model.trees_, model.unseen_, strict=True):
        if unseen.any():
            votes = tree.shares(with_each_shuffled(rows[unseen], random)) > 0.5
            accuracy = (votes.reshape(-1, unseen.sum()) == y[unseen]).mean(axis=1)
            losses.append(accuracy[0] - accuracy[1:])
    return np.mean(losses, axis=0) if losses else None


def _grow_in_onedal(model: Any, x: Features, y: Labels) -> Grown:
    """The same forest through daal4py, scikit-learn-intelex's lower interface.

    The estimator does not tell which rows a tree saw, but the library under it can measure
    these importances while it trains.
    """
    import daal4py

    def on_one_thread(algorithm: Any, *arguments: Any) -> Any:
        threads = daal4py.num_threads()
        daal4py.daalinit(1)
        try:
            return algorithm.compute(*arguments)
        finally:
            daal4py.daalinit(threads)

    training = daal4py.decision_forest_classification_training(
        nClasses=2,
        fptype="float",
        method="hist",
        maxBins=model.max_bins,
        minBinSize=1,
        bootstrap=True,
        nTrees=model.n_estimators,
        featuresPerNode=model.max_features,
        engine=daal4py.engines_mt2203(seed=model.random_state),
        varImportance="MDA_Raw",
    )
    trained = on_one_thread(training, x, y.astype(np.float32)[:, None])

    def predict(rows: Features) -> Matrix:
        prediction = daal4py.decision_forest_classification_prediction(
            nClasses=2, fptype="float", resultsToEvaluate="computeClassProbabilities"
        )
        return np.array(on_one_thread(prediction, rows, trained.model).probabilities[:, 1], float)

    return Grown(predict, np.array(trained.variableImportance[0], float))
