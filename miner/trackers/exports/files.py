"""Which of the user's files are exports, and which reader each needs."""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from miner.common.errors import InputError
from miner.common.inputs import PACKED, Input, unpacked
from miner.common.progress import counted, log
from miner.common.tables import NoHeader
from miner.project import Project
from miner.trackers.exports import jira_csv, jira_json, jira_xml
from miner.trackers.exports.found import Found, NoIssues

_TABLES = (".csv", ".tsv", ".xlsx", ".xlsm")
_SUFFIXES = (".json", ".jsonl", ".ndjson", ".xml", *_TABLES)
# A file that starts with one of these is a damaged export if it cannot be read, not a side file.
_MARKS = re.compile(
    rb'"(?:issues|fields)"\s*:|"expand"\s*:|<build-info|<key id|(?:issue|work item) key|\APK\x03'
    rb'|"number"\s*:\s*\d|"issue_url"\s*:',
    re.IGNORECASE,
)
_OTHER_TRACKERS = {
    "GitLab": re.compile(rb'"iid"\s*:\s*\d|\A[^\n]*\bCreated At \(UTC\)'),
    "Bugzilla": re.compile(
        rb'<bugzilla\b|"bugs"\s*:\s*\[|"is_cc_accessible"|\A[^\n]*\b(?:Bug ID|bug_id)\b'
    ),
}
_HEAD = 2**16


def files_in(path: Path) -> list[Path]:
    if path.is_file():
        return [path]
    if not path.is_dir():
        raise InputError(f"There is no file or folder {path}. Check --issues.")
    return [
        file
        for file in sorted(path.rglob("*"))
        if not any(part.startswith((".", "~$")) for part in file.relative_to(path).parts)
        and file.is_file()
    ]


def may_hold_issues(file: Path) -> bool:
    """Going by its name, for a file in a folder."""
    inner = file.with_suffix("") if file.suffix.lower() in PACKED else file
    return file.suffix.lower() == ".zip" or inner.suffix.lower() in _SUFFIXES


def read(path: Path, project: Project, found: Found) -> None:
    """Read a file, an archive or a folder. In the last two, side files are counted and left out."""
    left_out: dict[str, InputError | None] = {}
    if path.is_file():
        sources = unpacked(path)
        if len(sources) == 1:
            return _read(sources[0], project, found)
    before = found.records
    for source in sources if path.is_file() else _members(files_in(path), left_out):
        if source.name.suffix.lower() not in _SUFFIXES:
            left_out[str(source)] = None
        elif reason := _read_unless_side_file(source, project, found):
            left_out[str(source)] = reason
    if found.records == before:
        example = next((f" For one, {reason}" for reason in left_out.values() if reason), "")
        raise InputError(f"{path} holds no JSON, XML or CSV export. Check --issues.{example}")
    if left_out:
        log.warning("Left out the files that hold no issues: %s.", counted(list(left_out)))
    return None


def _members(files: Iterable[Path], left_out: dict[str, InputError | None]) -> Iterator[Input]:
    for file in files:
        if may_hold_issues(file):
            yield from unpacked(file)
        else:
            left_out[str(file)] = None


def _read_unless_side_file(source: Input, project: Project, found: Found) -> InputError | None:
    before = found.records
    try:
        _read(source, project, found)
    except (NoHeader, NoIssues) as error:
        return error
    except InputError as error:
        if found.records > before or _MARKS.search(_head(source)):
            raise
        return error
    return None


def _read(source: Input, project: Project, found: Found) -> None:
    head, before = _head(source), found.records
    try:
        _read_by_format(source, head, project, found)
    except InputError as error:
        for tracker, marks in _OTHER_TRACKERS.items():
            if found.records == before and marks.search(head):
                raise NoIssues(
                    f"{source} is an export of {tracker}, which defectlab does not read. Give "
                    "--issues none to mine git alone."
                ) from error
        raise


def _read_by_format(source: Input, head: bytes, project: Project, found: Found) -> None:
    try:
        if head.startswith((b"{", b"[")) and source.name.suffix.lower() not in _TABLES:
            return jira_json.read(source, project, found)
        if head.startswith(b"<"):
            return jira_xml.read(source, project, found)
        if not head:
            raise InputError("the file is empty. Export it again.")
        if source.name.suffix.lower() in set(_SUFFIXES) - set(_TABLES):
            raise InputError(
                f"it starts with {head[:20].decode(errors='replace')!r}, which is neither JSON "
                "nor XML. Remove what precedes the data, or end a CSV file's name in .csv."
            )
    except InputError as error:
        if str(source) in str(error):
            raise
        raise type(error)(f"{source}: {error}") from error
    except RecursionError as error:
        raise InputError(f"{source} is nested too deeply to be an export. Check it.") from error
    return jira_csv.read(source, project, found)


def _head(source: Input) -> bytes:
    """How the file starts, as ASCII in any encoding."""
    with source.bytes() as stream:
        return stream.read(_HEAD).replace(b"\0", b"").lstrip(b"\xef\xbb\xbf\xfe\xff \t\r\n")
