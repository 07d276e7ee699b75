"""What one dataset's metrics and noisy labels say about a file, on a scale that projects share."""

from dataclasses import dataclass

import numpy as np
from scipy.special import expit
from sklearn.ensemble import ExtraTreesRegressor
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import StratifiedKFold, cross_val_predict
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import StandardScaler

from experiments.datasets import Labels, Matrix
from experiments.models.preprocessing import preprocessor

# Both models are kept too stiff to fit single wrong labels.
_LINEAR_C = 0.02
_LEAF = 5
_TREES = 100


@dataclass(frozen=True)
class Signals:
    """One row a file."""

    metrics: Matrix  # in standard deviations from the training rows' mean
    scores: Matrix  # the linear model's and the trees', likewise
    noisy_probability: Matrix  # the two models' mean estimate that the noisy label is positive


@dataclass(frozen=True)
class LocalModels:
    """A linear model and smoothed trees, fitted to one dataset's noisy labels."""

    metric_scale: Pipeline
    linear: LogisticRegression
    trees: ExtraTreesRegressor
    score_scale: StandardScaler

    def signals(self, X: Matrix) -> Signals:
        metrics = self.metric_scale.transform(X)
        return self._join(
            metrics, self.linear.decision_function(metrics), self.trees.predict(metrics)
        )

    def _join(self, metrics: Matrix, log_odds: Matrix, share: Matrix) -> Signals:
        scores = self.score_scale.transform(_scores(log_odds, share))
        return Signals(metrics, scores, (expit(log_odds) + share) / 2)


def metric_scale() -> Pipeline:
    return make_pipeline(preprocessor(), StandardScaler())


def fit_local(X: Matrix, noisy: Labels, seed: int) -> tuple[LocalModels, Signals]:
    """The fitted models, and each training row's signals from models that did not see its label.

    Those are what a new file's signals look like, so weights and thresholds are learnt from them.
    """
    scale = metric_scale()
    metrics = scale.fit_transform(X)
    linear = LogisticRegression(C=_LINEAR_C, solver="newton-cholesky").fit(metrics, noisy)
    trees = ExtraTreesRegressor(
        _TREES,
        min_samples_leaf=_LEAF,
        max_features="sqrt",
        bootstrap=True,
        oob_score=True,
        random_state=seed,
    ).fit(metrics, noisy)

    folds = int(min(5, noisy.sum(), (~noisy).sum()))
    if folds > 1:
        split = StratifiedKFold(folds, shuffle=True, random_state=seed)
        log_odds = cross_val_predict(linear, metrics, noisy, cv=split, method="decision_function")
    else:
        log_odds = linear.decision_function(metrics)
    share = trees.oob_prediction_
    models = LocalModels(scale, linear, trees, StandardScaler().fit(_scores(log_odds, share)))
    return models, models._join(metrics, log_odds, share)


def _scores(log_odds: Matrix, share: Matrix) -> Matrix:
    # The root spreads out the many shares near zero, where a logit would be infinite.
    return np.column_stack([log_odds, np.sqrt(share)])
