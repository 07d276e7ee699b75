"""A defect classifier for a team that has only heuristic labels."""

from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.special import expit, logit
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils import Tags, check_random_state
from sklearn.utils.multiclass import check_classification_targets, type_of_target
from sklearn.utils.validation import check_is_fitted, validate_data

from experiments.datasets import Matrix
from experiments.studies.remedies.signals import Signals, fit_local
from experiments.studies.remedies.transfer import Transfer


class NoisyLabelClassifier(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """Learn from noisy labels which files are defective by clean ones.

    A stiff linear model and smoothed trees are fitted to the noisy labels. Alone, their
    probabilities are averaged. With a `transfer` (see `learn_transfer`), a model trained on other
    projects' clean labels weighs their scores together with the metrics.

    Give raw metrics: they are logged and standardised here, and NaN is allowed. The greater of the
    two labels means defective. `predict` flags the files whose probability passes `threshold_`,
    the cut with the highest expected MCC on the training rows. `predict_proba` scales the odds so
    that this cut falls at one half, as class weights would: it ranks files, and overstates risk.

    Args:
        transfer: What `learn_transfer` learnt from other projects.
        random_state: One seed gives one model.

    Example:
        >>> files = labeling.export("defects.db", releases=["1.0"])
        >>> metrics = files[["lines", "past_changes", "past_fixes"]]
        >>> model = experiments.NoisyLabelClassifier().fit(metrics, files["heuristic_bugs"] > 0)
        >>> flagged = model.predict(metrics)
    """

    def __init__(self, *, transfer: Transfer | None = None, random_state: int | None = 0) -> None:
        self.transfer = transfer
        self.random_state = random_state

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        values, labels = validate_data(self, X, y, dtype=np.float64, ensure_all_finite="allow-nan")
        check_classification_targets(labels)
        if type_of_target(labels) != "binary":
            raise ValueError("Only binary classification is supported. Pass `counts > 0`.")
        self.classes_ = np.unique(labels)
        if len(self.classes_) < 2:
            raise ValueError("The labels hold one class only. Train on a release with both.")
        if self.transfer is not None:
            self.shared_ = self.transfer.positions(getattr(self, "feature_names_in_", ()))
        seed = check_random_state(self.random_state).randint(2**31 - 1)
        self.local_, training = fit_local(values, labels == self.classes_[1], seed)
        self.threshold_ = best_threshold(self._probability(training))
        return self

    def predict_proba(self, X: ArrayLike) -> Matrix:
        check_is_fitted(self)
        values = validate_data(
            self, X, reset=False, dtype=np.float64, ensure_all_finite="allow-nan"
        )
        probability = self._probability(self.local_.signals(values))
        defective = expit(logit(probability) - logit(self.threshold_))
        return np.column_stack([1 - defective, defective])

    def predict(self, X: ArrayLike) -> NDArray[Any]:
        likelier = self.predict_proba(X).argmax(axis=1)
        return np.asarray(self.classes_[likelier])

    def _probability(self, signals: Signals) -> Matrix:
        if self.transfer is None:
            return signals.noisy_probability
        return self.transfer.probability(signals, self.shared_)

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        tags.classifier_tags.multi_class = False
        return tags


def best_threshold(probability: Matrix) -> float:
    """The cut that maximises MCC if each row is defective with its probability. It needs no labels.

    Noise that flips each class at its own rate multiplies every cut's MCC by one constant, so
    probabilities of the noisy label lead to the same cut as probabilities of the clean one.
    """
    values, counts = np.unique(probability, return_counts=True)
    if len(values) < 2:
        return float(values[0] + 1) / 2  # nothing tells the files apart, so none is flagged
    share = counts / len(probability)
    passed = np.cumsum(share)[:-1]
    covariance = np.cumsum(share * (probability.mean() - values))[:-1]
    best = np.argmax(covariance / np.sqrt(passed * (1 - passed)))
    return float(values[best : best + 2].mean())
