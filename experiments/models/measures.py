"""How a model's predictions are scored. The values are scikit-learn's, without its overhead."""

import math

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

METRICS = {"mcc": "MCC", "aprc": "APRC"}


def score(truth: ArrayLike, predicted: ArrayLike, ranking: ArrayLike) -> dict[str, float]:
    """MCC and both areas under the precision-recall curve; NaN if `truth` has only one class.

    `ranking` is higher for files that are more likely to be defective.
    """
    actual = np.asarray(truth, dtype=bool)
    if actual.all() or not actual.any():
        return dict.fromkeys(("mcc", "average_precision", "trapezoid"), math.nan)
    values = np.asarray(ranking, dtype=float)
    order = np.argsort(-values, kind="stable")
    ranked = values[order]
    ends = np.append(np.flatnonzero(ranked[1:] != ranked[:-1]), len(order) - 1)
    found = np.cumsum(actual[order])[ends]
    precision = found / (ends + 1)
    gains = np.diff(found, prepend=0) / found[-1]
    return {
        "mcc": mcc(actual, predicted),
        "average_precision": float(gains @ precision),
        "trapezoid": float(gains @ (precision + np.append(1.0, precision[:-1])) / 2),
    }


def mcc(truth: ArrayLike, predicted: ArrayLike) -> float:
    """Matthews' correlation coefficient; 0 when either side has only one class."""
    actual, flagged = np.asarray(truth, dtype=bool), np.asarray(predicted, dtype=bool)
    size, defective, raised = len(actual), int(actual.sum()), int(flagged.sum())
    spread = defective * (size - defective) * raised * (size - raised)
    hits = int((actual & flagged).sum())
    return (hits * size - defective * raised) / math.sqrt(spread) if spread else 0.0


def with_aprc(scores: pd.DataFrame, area: str) -> pd.DataFrame:
    """Add the column `aprc`: whichever of the two areas the run's settings name."""
    return scores.assign(aprc=scores[area.replace("-", "_")])
