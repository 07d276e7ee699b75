"""From each bootstrap's importances to the metrics' Scott-Knott ranks."""

import pandas as pd

from experiments.studies.mislabelling.bootstrap import IMPORTANCE
from experiments.studies.mislabelling.scott_knott import scott_knott


def explained(scores: pd.DataFrame) -> "pd.Series[bool]":
    """Which rows have importances."""
    return scores.filter(like=IMPORTANCE).notna().any(axis=1)


def ranking(scores: pd.DataFrame) -> pd.DataFrame:
    """Each metric's rank, mean importance and shares of bootstraps, from one model's scores.

    A metric that was redundant in a bootstrap has no importance there, which counts as 0. One
    that was redundant in all has no rank. The result is empty with fewer than two bootstraps.
    """
    known = scores.filter(like=IMPORTANCE).dropna(how="all").dropna(how="all", axis=1)
    known = known.rename(columns=lambda name: name.removeprefix(IMPORTANCE))
    if len(known) < 2:
        return pd.DataFrame(columns=["metric", "rank", "importance", "first", "kept"])
    values = known.fillna(0.0)
    leads = values.eq(values.max(axis=1), axis=0)
    ranks = pd.Series(scott_knott({name: values[name] for name in values.columns}))
    table = {
        "rank": ranks,
        "importance": values.mean(),
        "first": leads.div(leads.sum(axis=1), axis=0).mean(),
        "kept": known.notna().mean(),
    }
    return pd.DataFrame(table, index=ranks.index).reset_index(names="metric")
