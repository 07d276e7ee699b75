"""`experiments predict`: which files or changes to review first, and how such advice has fared.

Each level loads its own code, since rating a change must not wait for scikit-learn.
"""

from collections.abc import Sequence

import pandas as pd

from labeling.judging.rules import Rules
from miner.common.errors import InputError
from miner.common.locations import DEFAULT_DB, Projects, StrPath


def predict(
    db: StrPath = DEFAULT_DB,
    project: Projects = None,
    at: str | None = None,
    *,
    level: str = "file",
    releases: Sequence[str] = (),
    rules: Rules | None = None,
    per_line: bool = False,
    changed_by: str | None = None,
    html: StrPath | None = None,
    log_record: bool = False,
) -> pd.DataFrame:
    """Rank a commit's files, or a project's changes, by their risk, from what was known then.

    Args:
        db: The database.
        project: A project's key, or several. By default, all.
        at: A mined commit, tag or release. By default, the default branch's tip. At the
            commit level, only the changes that it holds are rated.
        level: "file" or "commit".
        releases: One release, in place of `at`. At the commit level, only the changes that were
            made during these releases are rated.
        rules: The label rules.
        per_line: Rank files by risk over lines.
        changed_by: Keep to the files that this branch changes, or rate it as one change.
        html: A page to write, with a map of risk.
        log_record: Sum up the record in a notice. At the commit level, `attrs["records"]` then
            has each project's.

    Returns:
        A row for each file, the riskiest first: `project`, `path`, its `risk` as a probability, its
        `lines`, and the `reasons` in words.

        At the commit level, a row for each `commit` that is no merge, or one for the branch. Its
        `percentile` is its rank among the changes to code just before it, from 0 to 100, and its
        `risk` is how often changes of that rank bring a bug.

    Example:
        >>> experiments.predict("defects.db").head(20)
        >>> experiments.predict("defects.db", level="commit").query("percentile > 90")
    """
    if _is_of_changes(level):
        if per_line or html:
            raise InputError("--per-line and --html are for files. Drop them, or --level commit.")
        from experiments.commands.predict_changes import rated_branch, rated_commits

        if changed_by is None:
            return rated_commits(db, project, at, releases, rules or Rules(), log_record=log_record)
        if at is not None or len(releases):
            raise InputError("A branch is rated where it starts. Drop --at and --release.")
        return rated_branch(db, project, changed_by, rules or Rules(), log_record=log_record)

    from experiments.commands.predict_files import ranked_files

    return ranked_files(
        db,
        project,
        at,
        releases=releases,
        rules=rules,
        per_line=per_line,
        changed_by=changed_by,
        html=html,
        log_record=log_record,
    )


def prediction_record(
    db: StrPath = DEFAULT_DB,
    project: Projects = None,
    at: str | None = None,
    *,
    level: str = "file",
    releases: Sequence[str] = (),
    rules: Rules | None = None,
) -> pd.DataFrame:
    """Score `predict` on the project's own past, beside simple rules.

    Args:
        db: The database.
        project: A project's key, or several. By default, all.
        at: Score on what was known at this commit, tag or release. By default, on all that was
            mined.
        level: "file" or "commit".
        releases: One release, in place of `at`. At the commit level, only the changes that were
            made during these releases are scored.
        rules: The label rules.

    Returns:
        A row for each `project`, `release` and `ranking`, with its `date`, the `labels` that it is
        scored on and those that it was `trained_on`. It counts the `files`, the `defective` ones,
        and how many the risks `expected`. `top_10` is the share of them in the first tenth of the
        files, `recall_20` the share in a fifth of the lines, and `average_precision` is that of the
        whole ranking.

        At the commit level, a row for all changes and one for each band of `percentiles`. It counts
        the `changes` and those that `brought_bugs`, and gives that `share` beside their
        `mean_risk`. The first row has the `auc` of the risk, and `auc_lines_added`.

    Example:
        >>> experiments.prediction_record("defects.db").query("ranking == 'risk'")
    """
    if _is_of_changes(level):
        from experiments.commands.predict_changes import record_of_changes

        return record_of_changes(db, project, at, releases, rules or Rules())

    from experiments.commands.predict_files import record_of_files

    return record_of_files(db, project, at, releases, rules)


def _is_of_changes(level: str) -> bool:
    if level not in ("file", "commit"):
        raise InputError(f"The level must be file or commit, not {level!r}.")
    return level == "commit"
