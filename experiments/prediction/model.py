"""A logistic model that starts from a simple rule, and departs from it as far as labels justify."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray
from scipy.optimize import brentq
from scipy.special import expit
from sklearn.linear_model import LogisticRegression

Values = NDArray[np.float64]

# The simple rule's weights. Counts enter as standardised logs, and rates as they are.
_COUNTS = {
    "code": 2,
    "branches": 1,
    "imports": 1,
    "changes_90": 1,
    "changes_365": 1,
    "tested_365": 1,
    "added_90": 1,
    "fixes_365": 1,
    "past_changes": 0,
    "past_fixes": 0,
    "age": 0,
}
_RATES = {"module_fix_rate": 3, "folder_fix_rate": 1}
FEATURES = (*_COUNTS, *_RATES)
_RULE = np.array([*_COUNTS.values(), *_RATES.values()], float)
_SLOPE = 0.15  # log-odds for each point of the rule
_LEEWAY = 0.03  # the prior deviation of each feature's own weight
_RULE_WORTH = 5  # defective files that the rule counts for in training
_LEAST_SPREAD = 0.15  # or one edit in a quiet year would outweigh all else


class Model(NamedTuple):
    weights: Values  # in the order of FEATURES
    intercept: float

    def terms(self, table: pd.DataFrame) -> Values:
        """What each feature adds to each file's log-odds."""
        return _scaled(table) * self.weights

    def risk(self, table: pd.DataFrame) -> Values:
        return np.asarray(expit(self.terms(table).sum(axis=1) + self.intercept))


def standardised_logs(counts: ArrayLike) -> Values:
    logs = np.log1p(np.asarray(counts, float))
    return np.asarray((logs - logs.mean(axis=0)) / np.maximum(logs.std(axis=0), _LEAST_SPREAD))


def simple_rule(table: pd.DataFrame) -> Model:
    """It expects as many defective files as were fixed in the last six months."""
    return _rule(table, ((table["horizon_fixes"] > 0).sum() + 1) / (len(table) + 10))


def learn(
    table: pd.DataFrame, earlier: Sequence[pd.DataFrame], defective: Sequence[ArrayLike]
) -> Model:
    """Train on earlier tables, each with its files' labels, to rank the files of `table`."""
    labels = np.concatenate(defective).astype(bool)
    believed = _rule(table, (labels.sum() + 1) / (len(labels) + 2)).risk(table)
    # The rule joins as examples of its own: each file once as defective, and once as not.
    worth = _RULE_WORTH / believed.sum()
    x = np.vstack([*map(_scaled, earlier), *[_scaled(table)] * 2])
    y = np.concatenate([labels, np.repeat([True, False], len(table))])
    counts = np.concatenate([np.ones(len(labels)), worth * believed, worth * (1 - believed)])
    # Under one penalty, the long axis is nearly free and the short ones are held near zero.
    axes = np.column_stack([_RULE, _LEEWAY * np.eye(len(_RULE))])
    fitted = LogisticRegression(solver="newton-cholesky").fit(x @ axes, y, counts)
    return Model(axes @ fitted.coef_[0], float(fitted.intercept_[0]))


def _rule(table: pd.DataFrame, rate: float) -> Model:
    scores = _scaled(table) @ (_SLOPE * _RULE)
    return Model(_SLOPE * _RULE, brentq(lambda b: expit(scores + b).mean() - rate, -1e3, 1e3))


def _scaled(table: pd.DataFrame) -> Values:
    values = table[list(FEATURES)].to_numpy(float)
    return np.column_stack(
        [standardised_logs(values[:, : len(_COUNTS)]), values[:, len(_COUNTS) :]]
    )
