"""Users' tables that name commits, and finding those commits in the mined histories."""

import re
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator, Sequence
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from labeling.facts import Facts
from labeling.selection import Selected
from labeling.tracing.citations import ticket
from miner.common.errors import InputError
from miner.common.inputs import Input, check_legible
from miner.common.tables import Table, is_missing, plain, read_table

_SHORTEST_HASH = 6
_HASH = re.compile(rf"[0-9a-f]{{{_SHORTEST_HASH},64}}")
_ALIASES = {
    **dict.fromkeys(("fixcommits", "fixcommithash", "fixingcommit", "fixhash"), "fixcommit"),
    **dict.fromkeys(("inducingcommits", "inducingcommithash", "bugcommithash"), "inducingcommit"),
    **dict.fromkeys(("issuekey", "key"), "issue"),
    "file": "path",
    "version": "release",
    "buggy": "defective",
}


class Row(NamedTuple):
    source: Path | Input
    line: int
    cells: dict[str, str]  # by the `plain` names of their columns
    label: bool | None = None  # what its column of labels says, if it has one

    def hashes(self, column: str) -> list[str]:
        """A cell may hold several, whole or abbreviated."""
        found = re.findall(r"[^\s,;|\[\]'\"]+", self.cells.get(column, "").lower())
        for text in found:
            if not _HASH.fullmatch(text):
                raise self.error(
                    f"{text!r} is not a commit's hash. Give {_SHORTEST_HASH} or more of its "
                    "digits, and have a spreadsheet keep the column as text"
                )
        return found

    def error(self, problem: str) -> InputError:
        return InputError(f"{self.source}, line {self.line}: {problem}.")


class Given(NamedTuple):
    """The commits of one bug's fix."""

    facts: Facts
    commits: list[int]
    key: str | None


def read_rows(
    source: Path | Input, is_header: Callable[[set[str]], bool], expected: str
) -> tuple[Table, list[str], list[Row]]:
    """The table, its columns' usual names, and its rows."""
    table = read_table(source, lambda names: is_header(set(_usual(names))), expected)
    names = _usual(list(map(plain, table.header)))
    if repeated := [name for name in names if name and names.count(name) > 1]:
        twice = table.header[names.index(repeated[0])]
        raise InputError(f"{source} has two columns for {twice}. Remove or rename one.")
    if not table.rows:
        raise InputError(f"{source} has no rows under its header. Check the file.")
    rows = []
    for line, cells in zip(table.lines, table.rows, strict=True):
        named = {n: "" if is_missing(cell) else cell for n, cell in zip(names, cells, strict=True)}
        check_legible(f"{source}, line {line}", named.get("path"), named.get("release"))
        rows.append(Row(source, line, named))
    return table, names, rows


def _usual(names: Sequence[str]) -> list[str]:
    return [name if _ALIASES.get(name, name) in names else _ALIASES[name] for name in names]


def by_project(
    rows: Sequence[Row], selected: Selected
) -> tuple[Iterator[tuple[Facts, list[Row]]], list[Row]]:
    """Each project with its rows, one at a time, and the rows that are no project's.

    A fix's hash says which history is meant, so its project may have been mined under any key.
    Other rows go by their project or issue.
    """
    projects = {facts.project.key: facts for facts, _ in selected}  # with nothing loaded
    found: defaultdict[str | None, list[Row]] = defaultdict(list)
    for row in rows:
        name = (row.cells.get("project") or row.cells.get("issue", "").rpartition("-")[0]).upper()
        keys = [name] if name in projects else []
        if hashes := row.hashes("fixcommit"):
            ordered = (projects[key] for key in (*keys, *projects))
            holders = (f for f in ordered for h in hashes if find_commit(row, f, h) is not None)
            keys = [facts.project.key for facts in islice(holders, 1)]
        elif not name and len(projects) == 1 and "fixcommit" not in row.cells:
            keys = list(projects)
        found[keys[0] if keys else None].append(row)
    held = ((Facts(f.db, f.project), found[key]) for key, f in projects.items() if key in found)
    return held, found[None]


def find_fix(row: Row, facts: Facts) -> Given:
    """With those of the row's commits that the history holds."""
    found = (find_commit(row, facts, text) for text in row.hashes("fixcommit"))
    commits = sorted({commit for commit in found if commit is not None})
    return Given(facts, commits, issue_of(row) or _cited(facts, commits))


def listed_commits(row: Row, facts: Facts, column: str) -> set[Hashable]:
    """A hash that the history lacks stays in, as an answer that nothing matches."""
    found = {text: find_commit(row, facts, text) for text in row.hashes(column)}
    return {text if commit is None else commit for text, commit in found.items()}


def issue_of(row: Row) -> str | None:
    return row.cells.get("issue", "").upper() or None


def find_commit(row: Row, facts: Facts, start: str) -> int | None:
    query = "select position from commits where project = ? and hash between ? and ? limit 2"
    found = facts.rows(query, start, f"{start}g")
    if len(found) > 1:
        raise row.error(f"{start} starts several commits' hashes. Give more of its digits")
    return int(found[0][0]) if found else None


def _cited(facts: Facts, commits: Sequence[int]) -> str | None:
    keys = [key for commit in commits for key in facts.keys.get(commit, ())]
    keys += filter(None, (ticket(facts.commits[commit].message) for commit in commits))
    return min(keys, key=lambda key: key not in facts.reported_bugs, default=None)
