"""GitHub's issues in Jira's terms: labels become types and affected versions."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple, Self

from miner.common.tables import plain
from miner.project import Project
from miner.trackers import dates, rest
from miner.trackers.model import Comment, Issue, Json, web_address

# Apache's migration tool kept each Jira issue's fix versions and resolution as labels.
_FIX_LABELS = ("fix-version:", "legacy-jira-fix-version:")
_RESOLUTION_LABELS = ("legacy-jira-resolution:",)
# Before 2022 an issue could not be closed as "not planned", so these labels said it.
_NOT_FIXED = {"duplicate": "Duplicate", "invalid": "Invalid", "wontfix": "Won't Fix"}


class Record(NamedTuple):
    """What is kept of an issue. Settings are applied later, so changing one needs no fetch."""

    number: int
    title: str
    type: str
    state: str
    reason: str | None
    author: str | None
    created: str
    updated: str
    closed: str | None
    url: str | None
    labels: Sequence[str]
    milestone: str
    comments: int

    @classmethod
    def of(cls, raw: Json) -> Self:
        return cls(
            number=int(raw["number"]),
            title=raw["title"].strip(),
            type=(raw.get("type") or {}).get("name") or "",
            state=raw["state"],
            reason=raw.get("state_reason"),
            author=account(raw),
            created=dates.iso(raw["created_at"]),
            updated=dates.iso(raw["updated_at"]),
            closed=dates.iso(at) if (at := raw.get("closed_at")) else None,
            url=web_address(raw.get("html_url")),
            labels=sorted(label["name"] for label in raw.get("labels") or ()),
            milestone=(raw.get("milestone") or {}).get("title", "").strip(),
            comments=raw.get("comments") or 0,
        )


def account(raw: Json) -> str | None:
    login = (raw.get("user") or {}).get("login")
    return None if login == "ghost" else login  # GitHub's name for every deleted account


def translated(
    records: Iterable[Record], comments: Mapping[int, Sequence[Comment]], project: Project
) -> Iterator[Issue]:
    imported = re.compile(rf"\s*\[({re.escape(project.key)}-\d+)\]$")
    claimed: set[str] = set()
    for record in sorted(records):
        key, title, aliases = f"#{record.number}", record.title, []
        # The import came first; a later issue whose title ends alike only mentions it.
        if (found := imported.search(title)) and found[1] not in claimed:
            key, title, aliases = found[1], title[: found.start()], [key]
            claimed.add(key)
        yield Issue(
            key=key,
            tracker="github",
            id=str(record.number),
            summary=title,
            type=_type(record, project),
            status=record.state,
            resolution=_resolution(record, project),
            reporter=record.author,
            created=record.created,
            updated=record.updated,
            resolved=record.closed if record.state == "closed" else None,
            url=record.url,
            affects=labelled(record, project.affects_labels),
            fixes=rest.names([record.milestone, *labelled(record, _FIX_LABELS)]),
            comments=comments.get(record.number, ()),
            aliases=aliases,
        )


def labelled(record: Record, prefixes: Sequence[str]) -> tuple[str, ...]:
    """What follows any of the prefixes in the issue's labels."""
    longest_first = sorted(prefixes, key=len, reverse=True)
    endings = (
        next((label[len(p) :] for p in longest_first if label.lower().startswith(p.lower())), "")
        for label in record.labels
    )
    return rest.names(ending.strip() for ending in endings)


def _type(record: Record, project: Project) -> str:
    bug_labels = {label.casefold() for label in project.bug_labels}
    bug_types = {name.casefold() for name in project.bug_types}
    is_bug = record.type.casefold() in bug_types or any(
        label.casefold() in bug_labels for label in record.labels
    )
    return project.bug_types[0] if is_bug and bug_types else record.type or "Issue"


def _resolution(record: Record, project: Project) -> str | None:
    if record.state != "closed":
        return None
    if legacy := labelled(record, _RESOLUTION_LABELS):
        return legacy[0]
    if record.reason not in (None, "completed"):
        return record.reason.replace("_", " ").capitalize()
    not_fixed = (_NOT_FIXED[name] for name in map(plain, record.labels) if name in _NOT_FIXED)
    return next(not_fixed, None) or next(iter(project.fixed_resolutions), "Completed")
