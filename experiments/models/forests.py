"""The one place that chooses whose forests and trees a run uses."""

import math
import warnings
from functools import cache
from importlib.metadata import version
from pkgutil import resolve_name
from typing import Any

import numpy as np
from sklearn.ensemble import RandomForestClassifier

from experiments.datasets import Indices, Matrix
from experiments.models.binned_forest import BINS, BinnedForest
from experiments.models.tree import Tree
from experiments.settings import Settings
from miner.common.errors import InputError

_WORTH_SKLEARNEX = 600  # rows; it takes as long to start as a tree on fewer takes to grow


@cache
def _installed(library: str) -> str:
    return version(library)


def backend_of(settings: Settings) -> str:
    """The back end with its version, to pass to a unit: another version gives other forests."""
    if settings.backend == "sklearnex":
        return f"sklearnex {_installed('scikit-learn-intelex')}"
    return settings.backend


def forest(backend: str | None, seed: int, trees: int = 100, **parameters: Any) -> Any:
    """An unfitted, single-threaded forest. `backend` is `sklearn`, `sklearnex` or `backend_of`.

    Both split on binned metrics. With no back end it is scikit-learn's own forest, which does not.
    """
    parameters |= {"n_estimators": trees, "random_state": seed}
    if backend is None:
        return RandomForestClassifier(**parameters)
    library, _, wanted = backend.partition(" ")
    if library == "sklearn":
        return BinnedForest(**parameters)
    try:
        kind = resolve_name(f"{library}.ensemble:RandomForestClassifier")
    except ImportError as error:
        raise InputError(f"Cannot load {library}: {error}. Use --backend sklearn.") from error
    if wanted and wanted != _installed("scikit-learn-intelex"):
        raise InputError(f"A worker lacks {backend}. Install it there, or use --backend sklearn.")
    return kind(n_jobs=1, **{"max_bins": BINS} | parameters)


def lone_tree(backend: str, seed: Any, size: int) -> Any:
    """An unfitted decision tree for so many rows, which tries every split of every metric."""
    if backend == "sklearn" or size < _WORTH_SKLEARNEX:
        return Tree(seed)
    return forest(backend, seed, 1, bootstrap=False, max_features=None, max_bins=size)


def held_out_support(
    backend: str, seed: int, X: Matrix, y: Indices, trees: int, folds: int
) -> Matrix:
    """For each row, the votes for its label, as a share of about `trees` that did not see it.

    Cross-validation needs `folds` forests for that. Here each tree sees as many distinct rows as
    it would there, but votes on all the others, so two fifths as many trees are enough.
    """
    unseen = 1 - (1 - 1 / math.e) * (folds - 1) / folds
    draws = math.ceil(-math.log(unseen) * len(y))
    model = forest(backend, seed, round(trees / unseen), max_samples=draws, oob_score=True)
    # Rounded, or the errors of sums would break the many ties at 1.
    return np.asarray(out_of_bag(model, X, y)[np.arange(len(y)), y].round(4))


def out_of_bag(model: Any, X: Any, y: Any) -> Matrix:
    """Fit a forest that has `oob_score`, and give each row's shares of both classes."""
    with warnings.catch_warnings():
        # scikit-learn-intelex says this whenever some row's share is 0.
        warnings.filterwarnings("ignore", "Some inputs do not have OOB scores")
        return np.asarray(model.fit(X, y).oob_decision_function_)
