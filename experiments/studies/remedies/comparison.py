"""Choosing each method's variant without a project's own answers, and measuring the gap."""

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.stats import trim_mean

from experiments.studies.statistics import trimmed_mean

UNTREATED, FILTERED, CEILING = "no treatment", "best filter", "clean labels"
CLEANLAB, WEIGHTS, BOOSTING, SIZE = "cleanlab", "class weights", "gradient boosting", "size alone"
ALONE, OURS = "ours alone", "ours"

# In the report's order, each with the variant that it uses when there is no other project to choose
# on. Those of the 32 models and the filters are the filter paper's winners.
FIXED_VARIANTS = {
    UNTREATED: "BagNB",
    FILTERED: "SMOTE-IPF + NB",
    CLEANLAB: "weighted LR",
    WEIGHTS: "LR",
    BOOSTING: "shallow, weighted",
    SIZE: "top 20%",
    ALONE: "",
    OURS: "",
    CEILING: "BagDT",
}

LEAST_PROJECTS = 5  # for an interval: fewer give too few distinct resamples
RESAMPLES = 2000


def choose(means: pd.DataFrame, metric: str) -> pd.DataFrame:
    """Keep, for each method and project, the variant that does best on the other projects.

    `means` has one row for each method, variant and dataset; `family` identifies the project.
    """
    kept = []
    for method, rows in means.groupby("method", sort=False):
        for family, own in rows.groupby("family", sort=False):
            ranking = variant_means(rows[rows["family"] != family], metric).dropna()
            best = ranking.idxmax() if len(ranking) else FIXED_VARIANTS[str(method)]
            kept.append(own[own["variant"] == best])
    return pd.concat(kept)


def variant_means(rows: pd.DataFrame, metric: str) -> "pd.Series[float]":
    return rows.groupby("variant")[metric].agg(trimmed_mean)


def recovery(chosen: pd.DataFrame, metric: str, seed: int) -> pd.DataFrame:
    """By method: the trimmed mean, the share of the gap recovered, and 95% intervals of both.

    Whole projects are resampled, since a project's releases share most of their files.
    """
    wide = chosen.pivot(index=["family", "dataset"], columns="method", values=metric).dropna()
    values = wide.to_numpy()
    floor, ceiling = (list(wide.columns).index(method) for method in (UNTREATED, CEILING))

    def measure(rows: NDArray[np.intp]) -> NDArray[np.float64]:
        means = trim_mean(values[rows], 0.05, axis=0)
        gap = means[ceiling] - means[floor]
        return np.array([means, (means - means[floor]) / (gap if gap > 0 else np.nan)])

    projects = list(wide.groupby("family").indices.values())
    low = high = np.full((2, wide.shape[1]), np.nan)
    if len(projects) >= LEAST_PROJECTS:
        draws = np.random.default_rng(seed).integers(len(projects), size=(RESAMPLES, len(projects)))
        samples = np.array([measure(np.concatenate([projects[i] for i in d])) for d in draws])
        # A resample with no gap could have any share, so it counts against both ends.
        low = np.quantile(np.where(np.isnan(samples), -np.inf, samples), 0.025, 0, method="lower")
        high = np.quantile(np.where(np.isnan(samples), np.inf, samples), 0.975, 0, method="higher")
    point = measure(np.arange(len(wide)))
    columns = {
        f"{metric}{kind}{end}": bound[row]
        for row, kind in enumerate(("", "_share"))
        for end, bound in (("", point), ("_low", low), ("_high", high))
    }
    return pd.DataFrame(columns, index=wide.columns).replace([-np.inf, np.inf], np.nan)
