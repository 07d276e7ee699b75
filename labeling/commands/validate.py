"""`labeling validate`: our scores against known answers, beside the baselines."""

from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path

import pandas as pd

from labeling.judging.judge import Judge
from labeling.judging.rules import Rules
from labeling.selection import Selected, selection
from labeling.tracing.given import Row, by_project, read_rows
from labeling.trust.validation.commits import INDUCING, score_commits
from labeling.trust.validation.fixes import FIXES, score_messages, score_mined_fixes
from labeling.trust.validation.lines import LINES, score_lines
from labeling.trust.validation.releases import FILES, PAIRS, score_bugs, score_files
from labeling.trust.validation.scores import Outcome, Unscored, answers_of, summarised
from labeling.trust.validation.titles import TYPES, score_titles
from miner.common.cells import Cells
from miner.common.errors import InputError
from miner.common.inputs import Input
from miner.common.locations import DEFAULT_DB, Projects, StrPath, as_paths
from miner.common.progress import log
from miner.common.release_cells import check_no_zero_is_lost, with_points
from miner.common.tables import tables_in

# The first kind whose columns a file has is its kind.
_KINDS = (
    (LINES, {"fixcommit", "path", "line"}),
    (INDUCING, {"fixcommit", "inducingcommit"}),
    (INDUCING, {"issue", "inducingcommit"}),
    (FILES, {"release", "path", "defective"}),
    (PAIRS, {"fixcommit", "release"}),
    (PAIRS, {"issue", "release"}),
    (TYPES, {"title", "isbug"}),
    (FIXES, {"message", "isfix"}),
    (FIXES, {"commit", "isfix"}),
)
_LABELS = {LINES: "isfix", FILES: "defective", PAIRS: "affected", TYPES: "isbug", FIXES: "isfix"}
_EXPECTED = (
    "one of these sets of columns: fix_commit,inducing_commit; fix_commit,path,line,is_fix; "
    "release,path,defective; fix_commit,release,affected; issue,release; "
    "title,is_bug; message,is_fix; commit,is_fix"
)


def validate(
    files: StrPath | Sequence[StrPath],
    db: StrPath = DEFAULT_DB,
    project: Projects = None,
    rules: Rules | None = None,
    pydriller: bool = True,
) -> pd.DataFrame:
    """Score tracing and labels against known answers, beside the baselines.

    Args:
        files: Tables of known answers, or folders of them. docs/tracing.md gives their columns.
        db: The database.
        project: A project's key, or several. By default, all.
        rules: The label rules.
        pydriller: Run PyDriller's SZZ too. It alone reads the repository, and takes most of the
            time.

    Returns:
        A row for each set of `answers`, `measure` and `method`, with the `rows` scored and
        `unscored`. `precision`, `recall`, `f`, `mcc` and `first_right` (how often the best guess is
        right) each have a 95% interval, as in `f_low` and `f_high`.

    Example:
        >>> labeling.validate("answers.csv", "defects.db", pydriller=False)
    """
    outcomes = _outcomes(files, db, project, rules, pydriller)
    left = Counter(
        (answers_of(o.row), o.measure, o.reason) for o in outcomes if isinstance(o, Unscored)
    )
    notes = [
        f"{a}, {measure}: {n} not scored: {reason}." for (a, measure, reason), n in left.items()
    ]
    if left.total() == len(outcomes):
        raise InputError(
            f"No row could be scored. {' '.join(notes)} Check --db and --project, or mine these "
            "projects with `miner fetch`."
        )
    for note in notes:
        log.warning("%s", note)
    return summarised(outcomes)


def unscored_answers(
    files: StrPath | Sequence[StrPath],
    db: StrPath = DEFAULT_DB,
    project: Projects = None,
    rules: Rules | None = None,
) -> pd.DataFrame:
    """List the rows that `validate` cannot score.

    Args:
        files: Tables of known answers, or folders of them. docs/tracing.md gives their columns.
        db: The database.
        project: A project's key, or several. By default, all.
        rules: The label rules.

    Returns:
        The set of `answers`, the row's `line`, the `measure`, and the `reason`.

    Example:
        >>> labeling.unscored_answers("answers.csv", "defects.db")
    """
    outcomes = _outcomes(files, db, project, rules, pydriller=False)
    rows = [(answers_of(o.row), o.row.line, *o[1:]) for o in outcomes if isinstance(o, Unscored)]
    return pd.DataFrame(sorted(rows), columns=["answers", "line", "measure", "reason"])


def _outcomes(
    files: StrPath | Sequence[StrPath],
    db: StrPath,
    project: Projects,
    rules: Rules | None,
    pydriller: bool,
) -> list[Outcome]:
    sources = [source for path in as_paths(files) for source in tables_in(Path(path))]
    if not sources:
        raise InputError("There are no answers to score. Give one or more files.")
    # Every file is read before any is scored, so that a faulty one is refused at once.
    tables = list(map(_read, sources))
    outcomes: list[Outcome] = []
    mined = []
    for kind, rows in tables:
        if kind == TYPES:
            outcomes += score_titles(rows)
        elif kind == FIXES and "message" in rows[0].cells:
            outcomes += score_messages(rows, rules or Rules())
        else:
            mined.append((kind, rows))
    if mined:
        with selection(db, project) as selected:
            for kind, rows in mined:
                outcomes += _score(kind, rows, selected, rules or Rules(), pydriller)
    return outcomes


def _read(source: Input) -> tuple[str, list[Row]]:
    def kind_of(names: set[str]) -> str:
        return next((kind for kind, columns in _KINDS if columns <= names), "")

    table, names, rows = read_rows(source, lambda names: bool(kind_of(names)), _EXPECTED)
    if _LABELS.get(kind := kind_of(set(names))) in names:
        labels = Cells(source, table).labels(names.index(_LABELS[kind])).tolist()
        rows = [row._replace(label=label) for row, label in zip(rows, labels, strict=True)]
    return kind, rows


def _score(
    kind: str, rows: list[Row], selected: Selected, rules: Rules, pydriller: bool
) -> Iterator[Outcome]:
    if kind == FIXES:
        rows = [row._replace(cells=row.cells | {"fixcommit": row.cells["commit"]}) for row in rows]
    held, lacking = by_project(rows, selected)
    for facts, own in held:
        if kind == INDUCING:
            yield from score_commits(own, Judge(facts, rules), pydriller=pydriller)
        elif kind == FIXES:
            yield from score_mined_fixes(own, Judge(facts, rules))
        elif kind == LINES:
            yield from score_lines(own, facts)
        else:
            own = _with_releases(own, [release.name for release in facts.releases])
            yield from (score_files if kind == FILES else score_bugs)(own, Judge(facts, rules))
    for row in lacking:
        absent = "fix" if row.hashes("fixcommit") else "project"
        yield Unscored(row, kind, f"its {absent} was not mined")


def _with_releases(rows: list[Row], names: list[str]) -> list[Row]:
    check_no_zero_is_lost(rows[0].source, (row.cells["release"] for row in rows), names)
    return [
        row._replace(cells=row.cells | {"release": with_points(row.cells["release"])})
        for row in rows
    ]
