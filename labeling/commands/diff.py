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
    """Count where any two labelings differ, and why.

    Args:
        noisy: The labeling that is measured.
        clean: The labeling that is taken as the truth.
        db: The database.
        project: A project's key, or several. By default, all.
        releases: By default, every studied release.

    Returns:
        A row for each `project` and `release`, with its `date`, its `files`, and the `bugs` behind
        the clean labels. Files are counted as defective by `noisy`, by `clean`, by `both`, by
        `noisy_only`, by `clean_only` and by `neither`. `noise_level` is the share of files that
        differ, `p_to_n` the share of defective files that are missed, and `n_to_p` the share of the
        others that are marked. `ir` and `nir` are not defective over defective, by the clean and by
        the noisy labels. `incomplete` follows, and a count for each `Cause`.

    Example:
        >>> year = labeling.Labeling("heuristic", labeling.Rules(window=12))
        >>> labeling.compare(year, labeling.Labeling("affected"), "defects.db")
    """
    return summary(comparisons([(noisy, clean)], db, project, releases))


def compare_files(
    noisy: Labeling,
    clean: Labeling,
    db: StrPath = DEFAULT_DB,
    project: Projects = None,
    releases: Sequence[str] = (),
) -> pd.DataFrame:
    """List the files that only one of two labelings calls defective.

    Args:
        noisy: The labeling that is measured.
        clean: The labeling that is taken as the truth.
        db: The database.
        project: A project's key, or several. By default, all.
        releases: By default, every studied release.

    Returns:
        The `project`, `release` and `path`; the labeling that it is `defective_in`; the `cause` by
        which the other excludes it; and the `issue` and `commit` in question.

    Example:
        >>> year = labeling.Labeling("heuristic", labeling.Rules(window=12))
        >>> labeling.compare_files(year, labeling.Labeling("affected"), "defects.db")
    """
    return listing(comparisons([(noisy, clean)], db, project, releases))


def diff(
    db: StrPath = DEFAULT_DB,
    project: Projects = None,
    releases: Sequence[str] = (),
    rules: Rules | None = None,
    labels: str | Sequence[str] = (),
) -> pd.DataFrame:
    """Count where the kinds of labels differ under one set of rules, and why.

    Args:
        db: The database.
        project: A project's key, or several. By default, all.
        releases: By default, every studied release.
        rules: The label rules.
        labels: Each is compared with the last, and one alone with "heuristic". By default, the
            heuristic with the affected ones, or with the traced where no bug lists a version.

    Returns:
        The columns of `compare`: `project`, `release`, `date`, `files`, `bugs`, the counts,
        `noise_level`, `p_to_n`, `n_to_p`, `ir`, `nir`, `incomplete`, and one for each `Cause`. With
        two kinds the counts take their names, as in `heuristic`, `affected`, `both`,
        `heuristic_only`, `affected_only` and `neither`. With three, `compared` names the pair.

    Example:
        >>> labeling.diff("defects.db", releases=["1.0"])
    """
    return summary_by_kind(comparisons(pairs_of(labels, rules, db, project), db, project, releases))


def diff_files(
    db: StrPath = DEFAULT_DB,
    project: Projects = None,
    releases: Sequence[str] = (),
    rules: Rules | None = None,
    labels: str | Sequence[str] = (),
) -> pd.DataFrame:
    """List the files on which the kinds of labels differ under one set of rules.

    Args:
        db: The database.
        project: A project's key, or several. By default, all.
        releases: By default, every studied release.
        rules: The label rules.
        labels: Each is compared with the last, and one alone with "heuristic". By default, the
            heuristic with the affected ones, or with the traced where no bug lists a version.

    Returns:
        The `project`, `release` and `path`; the labeling that it is `defective_in`; the `cause` by
        which the other excludes it; and the `issue` and `commit` in question. With three kinds,
        `compared` names the pair.

    Example:
        >>> labeling.diff_files("defects.db", labels="affected,traced")
    """
    return listing(comparisons(pairs_of(labels, rules, db, project), db, project, releases))
