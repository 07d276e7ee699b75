"""`labeling diff`: where two labelings differ, and why."""

from collections.abc import Sequence

import pandas as pd

from labeling.judging.rules import Rules
from labeling.trust.comparison import (
    Labeling,
    comparisons,
    listing,
    pairs_of,
    summary,
    summary_by_kind,
)
from miner.common.locations import DEFAULT_DB, Projects, StrPath


def compare(
    noisy: Labeling,
    clean: Labeling,
    db: StrPath = DEFAULT_DB,
    project: Projects = None,
    releases: Sequence[str] = (),
) -> pd.DataFrame:
    """A row per release: counts, noise measures with `clean` as the truth, and a column a cause."""
    return summary(comparisons([(noisy, clean)], db, project, releases))


def compare_files(
    noisy: Labeling,
    clean: Labeling,
    db: StrPath = DEFAULT_DB,
    project: Projects = None,
    releases: Sequence[str] = (),
) -> pd.DataFrame:
    """A row for each file that only one of the two calls defective, with the cause."""
    return listing(comparisons([(noisy, clean)], db, project, releases))


def diff(
    db: StrPath = DEFAULT_DB,
    project: Projects = None,
    releases: Sequence[str] = (),
    rules: Rules | None = None,
    labels: str | Sequence[str] = (),
) -> pd.DataFrame:
    """`compare` for each of `labels` against the last: by default, heuristic against affected."""
    return summary_by_kind(comparisons(pairs_of(labels, rules, db, project), db, project, releases))


def diff_files(
    db: StrPath = DEFAULT_DB,
    project: Projects = None,
    releases: Sequence[str] = (),
    rules: Rules | None = None,
    labels: str | Sequence[str] = (),
) -> pd.DataFrame:
    """`compare_files` for each of `labels` against the last."""
    return listing(comparisons(pairs_of(labels, rules, db, project), db, project, releases))
