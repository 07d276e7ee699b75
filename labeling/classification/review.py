"""Making an oracle by review: a blind sample goes out, and raters' verdicts come back."""

from hashlib import sha256
from itertools import combinations
from pathlib import Path

import pandas as pd
from sqlite_utils import Database

from labeling.classification.agreement import combine, estimate_rate
from labeling.classification.prediction import bug_probabilities
from labeling.classification.sheets import read_verdicts
from labeling.classification.truth import typed_issues
from labeling.classification.verdicts import bug_votes, disputed, stored_verdicts, warn_of_conflicts
from labeling.facts import Facts
from miner.common.errors import InputError
from miner.common.locations import DEFAULT_DB, Projects, StrPath
from miner.common.progress import counted, log
from miner.project import Project
from miner.store.connection import connect, writing
from miner.store.oracle import CONSENSUS, enter_verdicts
from miner.store.projects import one_project, projects
from miner.store.rows import frame


def review_sheet(
    db: StrPath = DEFAULT_DB,
    project: Projects = None,
    *,
    size: int = 200,
    seed: int = 0,
    doubtful: bool = False,
) -> pd.DataFrame:
    """Draw fixed issues, half of them reported as bugs, as a sheet that hides which.

    Args:
        db: The database.
        project: The project's key, if the database holds several.
        size: How many issues.
        seed: With the same seed, a larger sample contains the smaller one.
        doubtful: Draw no sample, but take the reported bugs that the model believes least, the
            likeliest mistake first.

    Returns:
        Each issue's `key`, `summary` and `url`, and an empty `verdict`.

    Example:
        >>> labeling.review_sheet("defects.db", size=10).to_csv("sheet.csv", index=False)
    """
    if doubtful:
        return _doubtful_sheet(db, project, size)
    if size < 2:
        raise InputError(f"A sample of {size} cannot cover bugs and non-bugs. Ask for at least 2.")
    with connect(db) as database:
        found = one_project(database, project)
        issues = _population(database, found)
        if issues.empty:
            raise InputError(
                f"{found.key} has no fixed issue to review. Check the setting fixed_resolutions."
            )
        issues = _shuffled(issues, f"draw {seed}")
        issues["turn"] = issues.groupby("reported_bug").cumcount()
        sample = issues.sort_values(["turn", "reported_bug"]).head(size)
        with writing(database):
            database.conn.executemany(
                "insert or ignore into review_sample (project, issue_key) values (?, ?)",
                [(found.key, key) for key in sample["key"]],
            )
    if len(sample) < size:
        log.warning("%s has only %d fixed issues. All are in the sheet.", found.key, len(sample))
    # Shuffled afresh: in the order of the draw, the two reported types alternate.
    return _blank(_shuffled(sample, f"order {seed}"))


def _doubtful_sheet(db: StrPath, project: Projects, size: int) -> pd.DataFrame:
    """The random sample is left out: rating its doubtful issues first would bias the estimate."""
    with connect(db) as database, database.atomic():
        facts = Facts(database, one_project(database, project))
        issues = _population(database, facts.project)
        issues = issues.assign(p_bug=issues["key"].map(bug_probabilities(facts)))
        taken = facts.rows(
            "select issue_key from review_sample where project = ?1 "
            "union select issue_key from verdicts where project = ?1"
        )
    issues = issues[issues["p_bug"].notna() & ~issues["key"].isin([key for (key,) in taken])]
    if issues.empty:
        log.warning("Every fixed bug of %s is classified, rated or sampled.", facts.project.key)
    return _blank(issues.sort_values(["p_bug", "key"]).head(max(size, 0)))


def _blank(issues: pd.DataFrame) -> pd.DataFrame:
    return issues[["key", "summary", "url"]].assign(verdict="").reset_index(drop=True)


def import_verdicts(
    sheet: StrPath,
    db: StrPath = DEFAULT_DB,
    project: Projects = None,
    *,
    rater: str | None = None,
    column: str | None = None,
) -> pd.DataFrame:
    """Store a filled-in sheet, and put the issues that nobody disputes into the oracle.

    Args:
        sheet: A `review_sheet` with its verdicts, as CSV or .xlsx.
        db: The database.
        project: A project's key, or several. By default, all.
        rater: Whose it is, unless it has a column `rater`. "consensus" settles disagreements.
        column: The column of verdicts, if its name does not show it.

    Returns:
        The rows stored: `project`, `key`, `rater`, `true_type` and `is_bug`.

    Example:
        >>> labeling.import_verdicts("ana.csv", "defects.db", rater="ana")
    """
    with connect(db) as database:
        settings = projects(database, project)
        verdicts = read_verdicts(database, Path(sheet), settings, column=column, by_rater=True)
        rows = pd.DataFrame(verdicts)[["project", "key", "rater", "true_type", "is_bug"]]
        rows["rater"] = [(named or rater or "").strip().casefold() for named in rows["rater"]]
        _check_raters(sheet, rows, rater)
        with writing(database):
            _warn_of_changes(database, rows)
            database.conn.executemany(
                "insert or replace into verdicts (project, issue_key, rater, true_type, is_bug) "
                "values (?, ?, ?, ?, ?)",
                rows.itertuples(index=False),
            )
            for key in rows["project"].unique():
                enter_verdicts(database, key)
                warn_of_conflicts(database, key)
    return rows


def review_status(db: StrPath = DEFAULT_DB, project: Projects = None) -> pd.DataFrame:
    """Estimate how many fixed issues are mislabelled, from the reviewed sample.

    Args:
        db: The database.
        project: The project's key, if the database holds several.

    Returns:
        A row for each `reported` type of the `project`, and one for all: the `issues`, and how many
        are `sampled`, `rated`, `mislabelled` and `disputed`. The `rate` has a 95% interval from
        `low` to `high`.

    Example:
        >>> labeling.review_status("defects.db")
    """
    with connect(db) as database:
        found = one_project(database, project)
        issues = _population(database, found).set_index("key")
        votes = bug_votes(database, found.key)
        drawn = frame(database, "select issue_key from review_sample where project = ?", found.key)[
            "issue_key"
        ]
    issues["sampled"] = issues.index.isin(drawn)
    if len(drawn) and not issues["sampled"].any():
        raise InputError(
            f"The sample of {found.key} and its verdicts are kept, but the last fetch brought none "
            "of its issues. Fetch again with the tracker or the export that they came from."
        )
    if drawn.empty:
        raise InputError(f"No sample of {found.key} was drawn. Run `labeling review export`.")
    if len(outside := votes.index.difference(issues.index[issues["sampled"]])):
        log.warning("Rated outside the random sample, so not in the estimate: %s", counted(outside))
    bug_share = votes.reindex(issues.index).where(issues["sampled"])
    issues["wrong"] = (bug_share - issues["reported_bug"]).abs()
    groups = {
        name: group
        for name, bug in (("bug", True), ("non-bug", False))
        if len(group := issues[issues["reported_bug"] == bug])
    }
    rates = [estimate_rate(group["wrong"].dropna(), len(group)) for group in groups.values()]
    rates.append(combine(rates, [len(group) for group in groups.values()]))
    return pd.DataFrame(
        {
            "project": found.key,
            "reported": name,
            "issues": len(group),
            "sampled": group["sampled"].sum(),
            "rated": group["wrong"].count(),
            "mislabelled": (group["wrong"] == 1).sum(),
            "disputed": group["wrong"].between(0, 1, inclusive="neither").sum(),
            **rate._asdict(),
        }
        for (name, group), rate in zip((groups | {"all": issues}).items(), rates, strict=True)
    )


def review_agreement(db: StrPath = DEFAULT_DB, project: Projects = None) -> pd.DataFrame:
    """Measure how far each pair of raters agree on whether an issue is a bug.

    Args:
        db: The database.
        project: The project's key, if the database holds several.

    Returns:
        A row for each `rater` and `other`: the `issues` that both rated, the share in `agreement`,
        and Cohen's `kappa`.

    Example:
        >>> labeling.review_agreement("defects.db")
    """
    from sklearn.metrics import cohen_kappa_score

    with connect(db) as database:
        verdicts = stored_verdicts(database, one_project(database, project).key)
    by_rater = verdicts[verdicts["rater"] != CONSENSUS].pivot(
        index="key", columns="rater", values="is_bug"
    )
    rows = []
    for first, second in combinations(by_rater.columns, 2):
        if len(both := by_rater[[first, second]].dropna()):
            a, b = both[first], both[second]
            kappa = cohen_kappa_score(a, b) if len({*a, *b}) > 1 else float("nan")
            rows.append((first, second, len(both), (a == b).mean(), kappa))
    return pd.DataFrame(rows, columns=["rater", "other", "issues", "agreement", "kappa"])


def review_disagreements(db: StrPath = DEFAULT_DB, project: Projects = None) -> pd.DataFrame:
    """List the unsettled issues, as a sheet to fill in and import as the rater "consensus".

    Args:
        db: The database.
        project: The project's key, if the database holds several.

    Returns:
        Each issue's `key`, `summary` and `url`, the raters that it is a `bug_for` and a
        `non_bug_for`, and an empty `verdict`.

    Example:
        >>> labeling.review_disagreements("defects.db").to_csv("settle.csv", index=False)
    """
    with connect(db) as database:
        found = one_project(database, project)
        verdicts = stored_verdicts(database, found.key)
        issues = typed_issues(database, found).set_index("key")
        unsettled = disputed(bug_votes(database, found.key))
    sheet = issues[["summary", "url"]].reindex(unsettled)
    for name, bug in (("bug_for", 1), ("non_bug_for", 0)):
        sheet[name] = verdicts[verdicts["is_bug"] == bug].groupby("key")["rater"].agg(", ".join)
    return sheet.loc[unsettled].assign(verdict="").reset_index()


def _population(db: Database, project: Project) -> pd.DataFrame:
    issues = typed_issues(db, project)
    return issues[issues["fixed"]]


def _shuffled(issues: pd.DataFrame, salt: str) -> pd.DataFrame:
    """Ordered by a hash, which no library version, row order or later issue can change."""
    return issues.sort_values(
        "key", key=lambda keys: keys.map(lambda key: sha256(f"{salt} {key}".encode()).hexdigest())
    )


def _check_raters(sheet: StrPath, rows: pd.DataFrame, rater: str | None) -> None:
    if (rows["rater"] == "").any():
        raise InputError(f"{sheet} does not say whose verdicts it holds. Give --rater NAME.")
    if rater and len(others := set(rows["rater"]) - {rater.strip().casefold()}):
        raise InputError(
            f"{sheet} names other raters than {rater}: {counted(sorted(others))}. Leave out "
            "--rater, or empty the sheet's rater column."
        )
    answers = rows.groupby(["key", "rater"])["is_bug"].transform("nunique")
    if len(torn := rows.loc[answers > 1, "key"].unique()):
        raise InputError(
            f"{sheet} has conflicting verdicts by one rater: {counted(torn)}. Keep one row "
            "for each. Nothing was imported."
        )


def _warn_of_changes(db: Database, rows: pd.DataFrame) -> None:
    held = frame(db, "select project, issue_key as key, rater, is_bug as was from verdicts")
    both = rows.merge(held) if len(held) else rows.head(0).assign(was=False)
    if len(changed := both.loc[both["is_bug"] != both["was"], "key"]):
        log.warning(
            "Verdicts that replace the same rater's earlier, opposite ones: %s", counted(changed)
        )
