"""Jira's "CSV (all fields)" export, where a field with several values repeats its column."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from itertools import compress
from sys import intern

from miner.common.errors import InputError
from miner.common.inputs import Input
from miner.common.progress import log
from miner.common.release_cells import check_no_zero_is_lost, with_points
from miner.common.tables import is_missing, open_table, plain
from miner.project import Project
from miner.trackers import rest
from miner.trackers.dates import Dates, is_numeric
from miner.trackers.exports.found import Found, check_count
from miner.trackers.model import Comment, Issue

_SYNONYMS = {
    "key": "issuekey",
    "workitemkey": "issuekey",
    "workitemid": "issueid",
    "type": "issuetype",
    "worktype": "issuetype",
    "affectsversion": "affectsversions",
    "fixversion": "fixversions",
    "comments": "comment",
}
_REQUIRED = {"issuekey": "Issue key", "issuetype": "Issue Type", "created": "Created"}
_DECISIVE = (*_REQUIRED, "resolution", "status", "affectsversions", "fixversions")
_EXPORT_CAPS = (1000, 10000)
_LINK = re.compile(r"(inward|outward)(?:issue|workitem)link(.+)")
_COMMENT = re.compile(r"([^;\n]{1,40}\d:\d\d[^;\n]{0,15});([^;\n]*);")

Row = dict[str, list[str]]
When = Callable[[str], str]


def read(source: Input, project: Project, found: Found) -> None:
    at_once = Dates(project)
    issues, lines = _issues(source, lambda at: at if is_numeric(at) else at_once(at))
    line = lines[0] if lines else 1
    try:
        # Only the whole file shows whether the day or the month comes first.
        when = Dates(
            project, (at for i in issues for at in (i.created, i.updated, i.resolved) if at)
        )
        # A spreadsheet respells the date columns, but not the dates inside comments.
        said = (at for issue in issues for _, at in issue.comments if at)
        when_said = Dates(project, said, otherwise=when.order)
        issues.reverse()
        for line in lines:  # noqa: B007
            issue = issues.pop()
            times = (issue.created, issue.updated, issue.resolved, *(c[1] for c in issue.comments))
            is_dated = not any(is_numeric(at) for at in times if at)
            found.add(issue if is_dated else _dated(issue, when, when_said))
    except InputError as error:
        raise InputError(f"{source}, line {line}: {error}") from error
    if len(lines) in _EXPORT_CAPS:
        log.warning(
            "%s holds exactly %d issues, where Jira stops an export, so it may be cut short. "
            "If so, export the other pages and give them too.",
            source,
            len(lines),
        )


def _issues(source: Input, when: When) -> tuple[list[Issue], list[int]]:
    """The issues, and the line of each."""
    issues: list[Issue] = []
    lines: list[int] = []
    versions: list[str] = []
    last_cells: Counter[str] = Counter()
    with open_table(
        source,
        lambda names: {_SYNONYMS.get(name, name) for name in names} >= {*_REQUIRED, "resolution"},
        "Issue key, Issue Type, Resolution and Created (export all fields, in English)",
    ) as table:
        names = [_column(title) for title in table.header]
        for line, cells in table.rows:
            row: Row = defaultdict(list)
            for name, cell in compress(zip(names, cells, strict=True), cells):
                if not is_missing(cell) or (name, cell) == ("resolution", "N/A"):  # some use it
                    row[name].append(cell)
            versions += row["affectsversions"] + row["fixversions"]
            if not (row["issuetype"] or row["created"] or _keys(row["issuekey"])):
                log.warning("%s, line %d is not an issue, and is left out.", source, line)
                continue
            try:
                check_count(len(issues))
                issues.append(_dated(_issue(row), when, when))
            except InputError as error:
                raise InputError(f"{source}, line {line}: {error}") from error
            lines.append(line)
            last_cells[last := cells[-1] if names[-1] in _DECISIVE else ""] += 1
    check_no_zero_is_lost(source, versions)
    if table.separator and issues and last_cells[last] == 1:
        _check_last_cell(source, lines[-1], last, last_cells)
    return issues, lines


def _check_last_cell(source: Input, line: int, cell: str, column: Iterable[str]) -> None:
    """With no line break after it, `1.1` may be all that is left of `1.10`."""
    if not (longer := next((c for c in column if c != cell and c.startswith(cell)), None)):
        return
    with source.bytes() as stream:
        stream.seek(max(source.size - 4, 0))
        if not stream.read().rstrip(b"\0").endswith((b"\n", b"\r", b'"')):
            raise InputError(
                f"{source}, line {line}: the file ends in {cell!r}, which may be the start of "
                f"{longer!r}. If it is cut short, get it again. Otherwise end it with a line break."
            )


def _dated(issue: Issue, when: When, when_said: When) -> Issue:
    comments = ((author, at and when_said(at)) for author, at in issue.comments)
    return issue._replace(
        created=when(issue.created),
        updated=issue.updated and when(issue.updated),
        resolved=issue.resolved and when(issue.resolved),
        comments=tuple(sorted(comments, key=lambda comment: comment[1] or "")),
    )


def _column(title: str) -> str:
    # pandas numbers a repeated header: "Comment", "Comment.1".
    name = plain(re.sub(r"[._ ]\d+$", "", title))
    return _SYNONYMS.get(name, name)


def _issue(row: Row) -> Issue:
    def cell(name: str) -> str:
        return row[name][0] if row[name] else ""

    for name, title in _REQUIRED.items():
        if not cell(name):
            raise InputError(f"{title} is empty. Fill it in, or export the file again.")
    if not rest.KEY.fullmatch(cell("issuekey")):
        raise InputError(f"{cell('issuekey')!r} is not an issue key. Write it as in ABC-123.")
    links = [
        rest.Link(side[2], "", side[1] == "outward", key)
        for name, cells in row.items()
        if (side := _LINK.match(name))
        for key in _keys(cells)
    ]
    parent = (*_keys(row["parentkey"] + row["parent"]), _id(cell("parentid") or cell("parent")))[0]
    return Issue(
        key=cell("issuekey").upper(),
        tracker="jira",
        id=_id(cell("issueid")),
        summary=cell("summary"),
        type=intern(cell("issuetype")),
        status=intern(cell("status")),
        resolution=rest.resolution(cell("resolution")),
        reporter=intern(cell("reporterid") or cell("reporter")) or None,
        created=cell("created"),
        updated=cell("updated") or None,
        resolved=cell("resolved") or None,
        url=None,
        affects=_versions(row["affectsversions"]),
        fixes=_versions(row["fixversions"]),
        comments=tuple(map(_comment, row["comment"])),
        done=rest.is_done(cell("status"), cell("statuscategory")),
        parent=parent or None,
        subtasks=_keys(row["subtasks"]),
        duplicates=rest.duplicates(links, original=True),
        duplicated_by=rest.duplicates(links, original=False),
    )


def _id(cell: str) -> str:
    digits = re.sub(r"[.,]0{1,2}$|[\s,.']", "", cell)
    return digits if digits.isdecimal() else ""  # 1.28E+07 no longer tells issues apart


def _keys(cells: list[str]) -> tuple[str, ...]:
    return rest.names(key.upper() for cell in cells for key in rest.KEY.findall(cell))


def _versions(cells: list[str]) -> tuple[str, ...]:
    """A spreadsheet may have written 1.2 as 1,2, and a person may have put several in one cell."""
    names: list[str] = []
    for cell in map(with_points, cells):
        parts = re.split(r"\s*[,;]\s*", cell)
        names += parts if all(re.search(r"\d\.\w", part) for part in parts) else [cell]
    return rest.names(names)


def _comment(text: str) -> Comment:
    found = _COMMENT.match(text)
    return (intern(found[2].strip()) or None, found[1]) if found else (None, None)
