"""Reading a table of issue keys and true types: an oracle, or a rater's filled-in sheet."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from difflib import get_close_matches
from pathlib import Path

from sqlite_utils import Database

from miner.common.errors import InputError
from miner.common.inputs import check_legible
from miner.common.progress import counted, log
from miner.common.tables import Table, is_missing, plain, read_table
from miner.project import Project
from miner.store.oracle import bug_words

# Column names in `plain` form, the preferred first.
_KEYS = ("key", "issuekey", "issue", "id", "issueid", "bugid", "ticket", "number")
_TRUE_TYPES = ("verdict", "classified", "truetype", "actualtype", "correcttype", "isbug")
_ANY_TYPES = ("classification", "category", "label", "type", "issuetype")

_YES_OR_NO = dict.fromkeys(("1", "1.0", "true", "yes", "y"), True) | dict.fromkeys(
    ("0", "0.0", "false", "no", "n"), False
)
_UNDECIDED = ("", "unsure", "skip", "tbd", "todo")
# Herzig et al.'s categories, Jira's standard types and the usual ways to say "not a bug".
_NON_BUGS = (
    "rfe improvement impr documentation doc docs refactoring refac test buildsystem build cleanup "
    "spec designdefect backport task other unknown newfeature feature featurerequest enhancement "
    "story epic subtask wish question dependencyupgrade nonbug notabug notbug nobug nbug "
    "nondefect notadefect"
)

_LIKE_BUGS = (
    "fault",
    "error",
    "fail",
    "crash",
    "regress",
    "incident",
    "vulnerab",
    "fix",
    "correct",
)


@dataclass(frozen=True)
class Verdict:
    project: str
    key: str
    true_type: str
    is_bug: bool
    rater: str
    line: int


def read_verdicts(
    db: Database,
    path: Path,
    projects: Sequence[Project],
    *,
    column: str | None = None,
    by_rater: bool = False,
) -> list[Verdict]:
    """One verdict per issue, or per issue and rater. What is left out is reported."""
    table, key_at, type_at = _table(path, column)
    names = [plain(name) for name in table.header]
    rater_at = names.index("rater") if by_rater and "rater" in names else None
    keys, types = _Keys(db, projects), {p.key: _Types(db, p) for p in projects}
    verdicts, foreign, undecided = [], [], []
    for row, line in zip(table.rows, table.lines, strict=True):
        written, rater = row[type_at], "" if rater_at is None else row[rater_at]
        check_legible(f"{path}, line {line}", written, rater)
        if (found := keys.find(row[key_at])) is None:
            foreign.append(f"{row[key_at][:40]!r}, line {line}")
        elif is_missing(written) or plain(written) in _UNDECIDED:
            undecided.append(found[1])
        else:
            is_bug = (
                _YES_OR_NO.get(written.casefold())
                if names[type_at] == "isbug"
                else types[found[0]].is_bug(written, guess=not by_rater)
            )
            if is_bug is None:
                raise InputError(_unclear(path, line, written, names[type_at]))
            if names[type_at] == "isbug":
                written = "bug" if is_bug else "non-bug"
            verdicts.append(Verdict(*found, written, is_bug, rater, line))
    if not verdicts:
        raise InputError(
            f"{path} gives no type for any issue of {', '.join(types)}. Check its "
            f"{table.header[key_at]!r} and {table.header[type_at]!r} columns, or fetch its project."
        )
    for what, items in (
        ("Rows left out because they name no issue of " + ", ".join(types), foreign),
        ("Rows left out because they give no type", undecided),
        ("Unknown keys, kept in case a later fetch brings them", sorted(keys.unknown)),
        ("Unfamiliar types, taken as not bugs", sorted({t for v in types.values() for t in v.new})),
    ):
        if items:
            log.warning("%s: %s: %s", path.name, what, counted(items))
    return _once_each(path, verdicts)


def _table(path: Path, column: str | None) -> tuple[Table, int, int]:
    wanted = (plain(column),) if column else _TRUE_TYPES + _ANY_TYPES
    table = read_table(
        path,
        lambda names: any(n in _KEYS for n in names) and any(n in wanted for n in names),
        f"a key column and a column named {column or 'type, true_type, verdict or is_bug'}",
    )
    names = [plain(name) for name in table.header]
    key_at = next(names.index(name) for name in _KEYS if name in names)
    best = next(name for name in wanted if name in names)
    rivals = [at for at, name in enumerate(names) if name == best]
    if not column and best in _ANY_TYPES:
        # A column called just "type" may be the reported type, beside the true one.
        rivals += [
            at
            for at, name in enumerate(names)
            if name != best
            and name not in ("reported", "reportedtype", "originaltype")
            and (name in _ANY_TYPES or any(plain(row[at]) == "bug" for row in table.rows))
        ]
    if len({tuple(row[at] for row in table.rows) for at in rivals}) > 1:
        raise InputError(
            f"{path} has several columns of types: {', '.join(table.header[at] for at in rivals)}. "
            "Give the true one a name of its own, such as true_type, or name it with --column."
        )
    return table, key_at, rivals[0]


def _unclear(path: Path, line: int, written: str, column: str) -> str:
    remedy = (
        "Write yes or no"
        if column == "isbug"
        else "Write bug, non-bug or one of the tracker's types. Your own words for a bug belong "
        "in the setting bug_types, and yes or no in a column named is_bug"
    )
    return f"{path}, line {line}: cannot tell whether {written[:40]!r} means a bug. {remedy}."


def _once_each(path: Path, verdicts: list[Verdict]) -> list[Verdict]:
    first: dict[tuple[str, str, str], Verdict] = {}
    conflicts = []
    for verdict in verdicts:
        earlier = first.setdefault((verdict.project, verdict.key, verdict.rater), verdict)
        if earlier.is_bug != verdict.is_bug:
            conflicts.append(f"{verdict.key}, lines {earlier.line} and {verdict.line}")
    if conflicts:
        raise InputError(
            f"{path} has conflicting verdicts, bug and not bug: {counted(conflicts)}. "
            "Keep one row for each. Nothing was imported."
        )
    return list(first.values())


class _Keys:
    """Finds the project and key of an issue, however it was typed."""

    def __init__(self, db: Database, projects: Sequence[Project]) -> None:
        self._projects = [project.key for project in projects]
        rows = db.execute(
            "select project, alias, issue_key from issue_aliases "
            "union all select project, key, key from issues"
        )
        self._known = {n.upper(): (p, key) for p, n, key in rows if p in self._projects}
        self.unknown: set[str] = set()

    def find(self, written: str) -> tuple[str, str] | None:
        name = unicodedata.normalize("NFKC", written).upper().rpartition("/BROWSE/")[2]
        if name in self._known:
            return self._known[name]
        if parts := re.fullmatch(r"([A-Z][A-Z0-9_]*)[\s\-‐-―−]+([0-9]+)", name):
            project, number = parts.groups()
        elif name.isdecimal() and len(self._projects) == 1:
            project, number = self._projects[0], name
        else:
            return None
        key = f"{project}-{number.lstrip('0')}"
        if key in self._known:
            return self._known[key]
        if project not in self._projects:
            return None
        self.unknown.add(key)
        return project, key


class _Types:
    """Tells which of a project's type names mean a bug."""

    def __init__(self, db: Database, project: Project) -> None:
        used = db.execute("select distinct type from issues where project = ?", [project.key])
        self._bugs = bug_words(project)
        others = [*_NON_BUGS.split(), *(plain(name) for (name,) in used)]
        self._known = dict.fromkeys(others, False) | dict.fromkeys(self._bugs, True)
        self.new: set[str] = set()

    def is_bug(self, written: str, *, guess: bool) -> bool | None:
        """None if unclear. With `guess`, a new name that is nothing like "bug" is not a bug."""
        name = plain(written)
        if name in self._known:
            return self._known[name]
        if (
            not guess
            or name in _YES_OR_NO
            or name.isdecimal()
            or any(word in name for word in (*self._bugs, *_LIKE_BUGS))
            or get_close_matches(name, self._bugs, cutoff=0.65)
        ):
            return None
        self.new.add(written)
        return False
