"""Saved REST answers: search pages, arrays, single issues, JSON Lines and version lists."""

import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any, TextIO

from miner.common.errors import InputError
from miner.project import Project
from miner.trackers import rest
from miner.trackers.dates import Dates
from miner.trackers.exports.found import Found
from miner.trackers.model import Json

_NEXT_VALUE = re.compile(r"[^\s,]")


def read(path: Path, text: TextIO, project: Project, found: Found) -> None:
    when = Dates(project)
    for document in _documents(text):
        for raw in _issues(document, path, when, found):
            try:
                issue = rest.issue(raw, when)
                fields = raw["fields"]
                for named in (*(fields.get("versions") or ()), *(fields.get("fixVersions") or ())):
                    if isinstance(named, dict):
                        found.add_version(rest.version(named, when.day), issue.key)
                found.partial_comments += rest.is_cut_short(fields.get("comment"), "comments")
            except (KeyError, TypeError, AttributeError, ValueError) as error:
                fault = f"has no {error}" if isinstance(error, KeyError) else "is not in REST form"
                raise InputError(
                    f"issue {raw.get('key', raw.get('id'))} {fault}. Save the search with "
                    f"fields={rest.FIELDS}."
                ) from error
            found.issues.append(issue)


def _documents(text: TextIO) -> Iterator[Any]:
    """One line at a time while lines are whole values, so that a large dump is never in memory."""
    number = 0
    for line in text:
        number += 1
        if line.strip():
            try:
                yield json.loads(line)
            except json.JSONDecodeError:
                break
    else:
        return
    remainder, end = line + text.read(), 0
    while start := _NEXT_VALUE.search(remainder, end):
        try:
            document, end = json.JSONDecoder().raw_decode(remainder, start.start())
        except json.JSONDecodeError as error:
            raise InputError(
                f"line {number + error.lineno - 1} is not valid JSON ({error.msg}). If the file "
                "was cut off, save it again."
            ) from error
        yield document


def _issues(document: Any, path: Path, when: Dates, found: Found) -> Iterator[Json]:
    match document:
        case list():
            for item in document:
                yield from _issues(item, path, when, found)
        case {"issues": list(issues)}:
            if isinstance(total := document.get("total"), int):
                found.totals[path] = max(total, found.totals.get(path, 0))
            if "isLast" in document or "nextPageToken" in document:
                found.last_pages.append(not document.get("nextPageToken"))
            yield from _issues(issues, path, when, found)
        case {"fields": _} | {"key": _}:
            yield document
        case {"name": str(), "released": bool()}:
            found.add_version(rest.version(document, when.day))
        case _:
            raise InputError(
                "this JSON holds no Jira issues. Give answers of /rest/api/2/search or "
                "/rest/api/2/issue, and keep other files out of the folder."
            )
