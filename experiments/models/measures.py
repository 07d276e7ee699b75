"""How a model's predictions are scored. The values are scikit-learn's, without its overhead."""

import math

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from experiments.datasets import Indices

METRICS = {"mcc": "MCC", "aprc": "APRC"}
TOP_PERCENTS = (5, 10, 15, 20, 30)
EFFORT = {"recall_20": "Recall at 20%", "popt": "Popt", "ifa": "Initial false alarms"}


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


def mcc_at_top(truth: ArrayLike, ranking: ArrayLike) -> dict[str, float]:
    """MCC when the highest 5, 10, 15, 20 or 30% are flagged, averaged over the orders of ties."""
    actual = np.asarray(truth, dtype=bool)
    _, group, counts = np.unique(
        -np.asarray(ranking, dtype=float), return_inverse=True, return_counts=True
    )
    size, defective = len(actual), int(actual.sum())
    raised = np.ceil(size * np.array(TOP_PERCENTS) / 100)
    found = np.bincount(group, actual).cumsum()
    hits = np.interp(raised, np.append(0, counts.cumsum()), np.append(0, found))
    spread = defective * (size - defective) * raised * (size - raised)
    values = (hits * size - defective * raised) / np.sqrt(np.where(spread, spread, np.nan))
    return {f"mcc_top_{top}": float(v) for top, v in zip(TOP_PERCENTS, values, strict=True)}


def effort(truth: ArrayLike, ranking: ArrayLike, lines: ArrayLike) -> dict[str, float]:
    """What reading files by descending `ranking`, the smaller first on a tie, finds for its cost.

    `recall_20` is the share of defective files read whole within 20% of the lines. `popt` is the
    area under that curve, from 0 for the worst order to 1 for the best. `ifa` counts the files
    read before the first defective one. An empty file costs one line.
    """
    actual, cost = np.asarray(truth, dtype=bool), np.maximum(np.asarray(lines, dtype=float), 1)
    if actual.all() or not actual.any():
        return dict.fromkeys(EFFORT, math.nan)

    def area(order: Indices) -> float:
        return float(cost[order] @ (actual[order].cumsum() - actual[order] / 2))

    order = np.lexsort((cost, -np.asarray(ranking, dtype=float)))
    best = np.argsort(-(actual / cost))
    worst = area(best[::-1])
    within = 5 * cost[order].cumsum() <= cost.sum()
    return {
        "recall_20": float(actual[order][within].sum() / actual.sum()),
        "popt": (area(order) - worst) / (area(best) - worst),
        "ifa": float(actual[order].argmax()),
    }


def with_aprc(scores: pd.DataFrame, area: str) -> pd.DataFrame:
    """Add the column `aprc`: whichever of the two areas the run's settings name."""
    return scores.assign(aprc=scores[area.replace("-", "_")])
