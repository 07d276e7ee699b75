"""Jira's "CSV (all fields)" export, where a field with several values repeats its column."""

import re
from collections import defaultdict
from pathlib import Path
from sys import intern

from miner.common.errors import InputError
from miner.common.progress import log
from miner.common.tables import plain, read_table
from miner.project import Project
from miner.trackers import rest
from miner.trackers.dates import Dates
from miner.trackers.exports.found import Found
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
_EXPORT_CAPS = (1000, 10000)
_KEY = re.compile(r"[A-Za-z]\w*-\d+")
_LINK = re.compile(r"(inward|outward)(?:issue|workitem)link(.+)")
_COMMENT = re.compile(r"([^;\n]{1,40}\d:\d\d[^;\n]{0,15});([^;\n]*);")

Row = dict[str, list[str]]


def read(path: Path, project: Project, found: Found) -> None:
    table = read_table(
        path,
        lambda names: {_SYNONYMS.get(name, name) for name in names} >= {*_REQUIRED, "resolution"},
        "Issue key, Issue Type, Resolution and Created (export all fields, in English)",
    )
    names = [_column(title) for title in table.header]
    rows: dict[int, Row] = {}
    for line, cells in zip(table.lines, table.rows, strict=True):
        row: Row = defaultdict(list)
        for name, cell in zip(names, cells, strict=True):
            if cell:
                row[name].append(cell)
        if row["issuetype"] or row["created"] or _KEY.fullmatch("".join(row["issuekey"][:1])):
            rows[line] = row
        else:
            log.warning("%s, line %d is not an issue, and is left out.", path, line)
    times = ("created", "updated", "resolved")
    line = table.lines[0] if table.lines else 1
    try:
        when = Dates(project, (at for row in rows.values() for name in times for at in row[name]))
        # A spreadsheet respells the date columns, but not the dates inside comments.
        said = (text for row in rows.values() for text in row["comment"] if _COMMENT.match(text))
        when_said = Dates(project, said, otherwise=when.order)
        for line in rows:
            found.issues.append(_issue(rows[line], when, when_said))
    except InputError as error:
        raise InputError(f"{path}, line {line}: {error}") from error
    if len(rows) in _EXPORT_CAPS:
        log.warning(
            "%s holds exactly %d issues, where Jira stops an export, so it may be cut short. "
            "If so, export the other pages and give them too.",
            path,
            len(rows),
        )


def _column(title: str) -> str:
    # pandas numbers a repeated header: "Comment", "Comment.1".
    name = plain(re.sub(r"[._ ]\d+$", "", title))
    return _SYNONYMS.get(name, name)


def _issue(row: Row, when: Dates, when_said: Dates) -> Issue:
    def cell(name: str) -> str:
        return row[name][0] if row[name] else ""

    for name, title in _REQUIRED.items():
        if not cell(name):
            raise InputError(f"{title} is empty. Fill it in, or export the file again.")
    if not _KEY.fullmatch(cell("issuekey")):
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
        reporter=cell("reporterid") or cell("reporter") or None,
        created=when(cell("created")),
        updated=when(at) if (at := cell("updated")) else None,
        resolved=when(at) if (at := cell("resolved")) else None,
        url=None,
        affects=_versions(row["affectsversions"]),
        fixes=_versions(row["fixversions"]),
        comments=sorted(
            (_comment(text, when_said) for text in row["comment"]), key=lambda c: c[1] or ""
        ),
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
    return rest.names(key.upper() for cell in cells for key in _KEY.findall(cell))


def _versions(cells: list[str]) -> tuple[str, ...]:
    """A spreadsheet may have written 1.2 as 1,2, and a person may have put several in one cell."""
    names = []
    for cell in cells:
        parts = re.split(r"\s*[,;]\s*", cell)
        if re.fullmatch(r"\d+,\d+", cell):
            names.append(cell.replace(",", "."))
        else:
            names += parts if all(re.search(r"\d\.\w", part) for part in parts) else [cell]
    return rest.names(names)


def _comment(text: str, when: Dates) -> Comment:
    found = _COMMENT.match(text)
    return (intern(found[2].strip()) or None, when(found[1])) if found else (None, None)
