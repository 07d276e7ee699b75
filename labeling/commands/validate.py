"""`labeling validate`: our scores against known answers, beside the baselines."""

from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path

import pandas as pd

from labeling.facts import Facts
from labeling.judging.judge import Judge
from labeling.judging.rules import Rules
from labeling.selection import selection
from labeling.tracing.given import read_rows
from labeling.trust.validation.commits import score_commits
from labeling.trust.validation.lines import score_lines
from labeling.trust.validation.releases import score_bugs, score_files
from labeling.trust.validation.scores import Outcome, Unscored, answers_of, summarised
from labeling.trust.validation.titles import score_titles
from miner.common.cells import Cells
from miner.common.errors import InputError
from miner.common.inputs import Input
from miner.common.locations import DEFAULT_DB, StrPath, as_paths
from miner.common.progress import log
from miner.common.tables import tables_in

# The first kind whose columns a file has is its kind.
_KINDS = (
    ("lines", {"fixcommit", "path", "line"}),
    ("commits", {"fixcommit", "inducingcommit"}),
    ("commits", {"issue", "inducingcommit"}),
    ("files", {"release", "path", "defective"}),
    ("bugs", {"issue", "release"}),
    ("titles", {"title", "isbug"}),
)
_LABELS = {"lines": "isfix", "files": "defective", "bugs": "affected", "titles": "isbug"}
_EXPECTED = (
    "one of these sets of columns: fix_commit,inducing_commit; fix_commit,path,line,is_fix; "
    "release,path,defective; issue,release; title,is_bug"
)


def validate(
    files: StrPath | Sequence[StrPath],
    db: StrPath = DEFAULT_DB,
    project: str | None = None,
    rules: Rules | None = None,
    pydriller: bool = True,
) -> pd.DataFrame:
    """Precision, recall and F with 95% intervals, for each set of answers, measure and method.

    PyDriller's SZZ is the one method that reads the repository, and takes most of the time.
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
    project: str | None = None,
    rules: Rules | None = None,
) -> pd.DataFrame:
    """The rows that `validate` cannot score, each with the reason."""
    outcomes = _outcomes(files, db, project, rules, pydriller=False)
    rows = [(answers_of(o.row), o.row.line, *o[1:]) for o in outcomes if isinstance(o, Unscored)]
    return pd.DataFrame(rows, columns=["answers", "line", "measure", "reason"])


def _outcomes(
    files: StrPath | Sequence[StrPath],
    db: StrPath,
    project: str | None,
    rules: Rules | None,
    pydriller: bool,
) -> list[Outcome]:
    sources = [source for path in as_paths(files) for source in tables_in(Path(path))]
    if not sources:
        raise InputError("There are no answers to score. Give one or more files.")
    with selection(db, project) as selected:
        judges = {facts: Judge(facts, rules or Rules()) for facts, _ in selected}
        # Every file is read before any is scored, so that a faulty one is refused at once.
        scorings = [_scoring(source, judges, pydriller) for source in sources]
        return [outcome for scoring in scorings for outcome in scoring]


def _scoring(source: Input, judges: dict[Facts, Judge], pydriller: bool) -> Iterator[Outcome]:
    def kind_of(names: set[str]) -> str:
        return next((kind for kind, columns in _KINDS if columns <= names), "")

    table, names, rows = read_rows(source, lambda names: bool(kind_of(names)), _EXPECTED)
    kind, labels = kind_of(set(names)), None
    if _LABELS.get(kind) in names:
        labels = Cells(source, table).labels(names.index(_LABELS[kind])).tolist()
    match kind:
        case "commits":
            return score_commits(rows, judges, pydriller=pydriller)
        case "lines":
            return score_lines(rows, labels, list(judges))
        case "bugs":
            return score_bugs(rows, labels, judges)
        case "files":
            return score_files(rows, labels or [], judges)
    return score_titles(rows, labels or [])
