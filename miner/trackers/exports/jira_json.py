"""Saved JSON: Jira's search pages, arrays, single issues, JSON Lines and version lists.

What is GitHub's is handed on to `github_json`.
"""

from collections.abc import Iterable
from typing import Any

from miner.common.inputs import Input
from miner.common.progress import log
from miner.project import Project
from miner.trackers import rest
from miner.trackers.dates import Dates
from miner.trackers.exports.found import Found, NoIssues, check_count
from miner.trackers.exports.json_stream import Values
from miner.trackers.model import Json


def read(source: Input, project: Project, found: Found) -> None:
    before, reader = found.records, _Reader(source, Dates(project), found)
    with source.text() as text:
        reader.take(Values(text, "issues"))
    if found.records == before:
        raise NoIssues(
            "this JSON holds no Jira or GitHub issues. Give answers of Jira's /rest/api/2/search, "
            "with their fields, or what `gh issue list --json` saves."
        )
    if reader.others:
        log.warning("%s: left out %d values that are not issues.", source, reader.others)


class _Reader:
    def __init__(self, source: Input, when: Dates, found: Found) -> None:
        self._source, self._when, self._found = source, when, found
        self.others = 0

    def take(self, values: Iterable[Any], owner: str = "") -> None:
        found = self._found
        for value in values:
            match value:
                case {"key": str(key), "fields": _} if rest.KEY.fullmatch(key.strip()):
                    self._issue(value)
                case {"issues": list(issues)}:
                    self._page(value)
                    self.take(issues)
                case {"name": str(), "released": bool()}:
                    version = rest.version(value, self._when.day)
                    found.add_version(version, owner or str(value.get("projectId") or ""))
                case {"key": str(key), "versions": list(versions)}:  # a project
                    self.take(versions, key.upper())
                case list(items) | {"versions": list(items)} | {"values": list(items)}:
                    self.take(items, owner)
                case {"total_count": int(total), "items": list(items)}:  # GitHub's search
                    found.totals[str(self._source)] = total
                    self.take(items)
                case _ if found.github.take(value):
                    found.records += 1
                case _:
                    self.others += 1
            check_count(self.others + len(found.versions) + len(found.faults) + len(found.github))

    def _page(self, page: Json) -> None:
        totals, place = self._found.totals, str(self._source)
        if isinstance(total := page.get("total"), int):
            totals[place] = max(total, totals.get(place, 0))
        if "isLast" in page or "nextPageToken" in page:
            self._found.last_pages.append(not page.get("nextPageToken"))
        self._found.records += not page["issues"] and page.keys() != {"issues"}  # a last, empty one

    def _issue(self, raw: Json) -> None:
        found, fields = self._found, raw["fields"]
        try:
            issue = rest.issue(raw, self._when)
            key = issue.key.rpartition("-")[0]
            for named in (*(fields.get("versions") or ()), *(fields.get("fixVersions") or ())):
                if isinstance(named, dict):
                    found.add_version(rest.version(named, self._when.day), key)
            if isinstance(home := fields.get("project"), dict):
                found.project_ids[str(home.get("id"))] = key
            found.partial_comments += rest.is_cut_short(fields.get("comment"), "comments")
        except (KeyError, TypeError, AttributeError, ValueError) as error:
            fault = f"has no {error}" if isinstance(error, KeyError) else "is not in REST form"
            found.faults[raw["key"].strip().upper()] = (
                f"{self._source}: issue {raw['key']} {fault}. Save the search with "
                f"fields={rest.FIELDS}."
            )
            found.records += 1
        else:
            found.add(issue)
