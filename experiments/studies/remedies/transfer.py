"""What other projects' noisy and clean labels teach about a project that has only noisy ones."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV, GroupKFold

from experiments.datasets import Dataset, Labels, Matrix
from experiments.studies.remedies.signals import Signals, fit_local
from miner.common.errors import InputError

# Inverse penalties, where each project's rows weigh 1 in all. A lone project gets the middle one.
_STRENGTHS = (1.0, 10.0, 100.0)
_MOST_INNER_FOLDS = 10
# A score sums up every metric, so it is stretched: its weight is penalised less than one metric's.
_SCORE_STRETCH = 3.0
LEAST_OF_A_CLASS = 5


@dataclass(frozen=True, eq=False)
class Transfer:
    """A logistic model of the clean label, given a file's metrics and its own project's scores."""

    metrics: tuple[str, ...]
    model: LogisticRegression

    def positions(self, columns: Iterable[str]) -> list[int]:
        """Where the metrics that the model needs lie among `columns`."""
        index = {name: position for position, name in enumerate(columns)}
        if missing := [name for name in self.metrics if name not in index]:
            raise ValueError(
                f"X lacks {len(missing)} of the other projects' metrics, such as {missing[0]!r}. "
                "Give X as a DataFrame, and its columns to learn_transfer as `metrics`."
            )
        return [index[name] for name in self.metrics]

    def probability(self, signals: Signals, positions: Sequence[int]) -> Matrix:
        return np.asarray(self.model.predict_proba(_features(signals, positions))[:, 1])


def can_teach(dataset: Dataset) -> bool:
    """Whether both labelings hold enough of both classes to learn from."""
    counts = (int(dataset.noisy.sum()), int(dataset.clean.sum()))
    return all(LEAST_OF_A_CLASS <= count <= len(dataset) - LEAST_OF_A_CLASS for count in counts)


def learn_transfer(
    others: Sequence[Dataset], metrics: Iterable[str] | None = None, *, seed: int = 0
) -> Transfer:
    """Learn from other projects' noisy and clean labels how to weigh a project's own.

    Args:
        others: Other projects' datasets. Never include a release of the project to be predicted.
        metrics: That project's columns. Those that every dataset shares with it, by name, are
            weighed directly; the rest still count through each project's own models.
        seed: One seed gives one result.

    Returns:
        The `transfer` of a `NoisyLabelClassifier`.

    Example:
        >>> others, _ = experiments.datasets.mined_datasets("defects.db", "SHOP", ["1.0"])
        >>> transfer = experiments.learn_transfer(others, ["lines", "past_changes"])
        >>> model = experiments.NoisyLabelClassifier(transfer=transfer)
    """
    if not others:
        raise InputError("There is no dataset to learn from. Leave out `transfer` instead.")
    if poor := [dataset.name for dataset in others if not can_teach(dataset)]:
        raise InputError(
            f"{', '.join(poor)}: a class has fewer than {LEAST_OF_A_CLASS} files under the noisy "
            "or the clean labels. Leave such datasets out."
        )
    wanted = others[0].columns if metrics is None else metrics
    shared = tuple(name for name in wanted if all(name in d.columns for d in others))
    X = np.vstack(
        [_features(_lent(d, seed), [d.columns.index(name) for name in shared]) for d in others]
    )
    return Transfer(shared, fit_across(X, np.concatenate([d.clean for d in others]), others))


def fit_across(X: Matrix, labels: Labels, others: Sequence[Dataset]) -> LogisticRegression:
    """On the stacked rows of `others`. Projects weigh alike, and take turns to test the penalty."""
    sizes = [len(dataset) for dataset in others]
    releases = Counter(dataset.project for dataset in others)
    weights = np.repeat([1 / len(d) / releases[d.project] for d in others], sizes)
    projects = np.repeat([list(releases).index(d.project) for d in others], sizes)

    model = LogisticRegression(C=_STRENGTHS[1], solver="newton-cholesky")
    if len(releases) == 1:
        return model.fit(X, labels, sample_weight=weights)
    folds = GroupKFold(min(len(releases), _MOST_INNER_FOLDS))
    search = GridSearchCV(model, {"C": _STRENGTHS}, scoring="neg_log_loss", cv=folds)
    search.fit(X, labels, groups=projects, sample_weight=weights)
    return search.best_estimator_


@lru_cache(maxsize=256)  # a dataset lends the same to every project
def _lent(dataset: Dataset, seed: int) -> Signals:
    return fit_local(dataset.metrics, dataset.noisy, seed)[1]


def _features(signals: Signals, positions: Sequence[int]) -> Matrix:
    return np.hstack([signals.metrics[:, list(positions)], _SCORE_STRETCH * signals.scores])
