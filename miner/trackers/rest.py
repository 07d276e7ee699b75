"""Jira's REST shapes, whether they come from a server or from a saved file."""

import re
from collections.abc import Callable, Iterable
from sys import intern
from typing import Any, NamedTuple

from miner.trackers import dates
from miner.trackers.model import Issue, Json, Version, web_address

FIELDS = (
    "summary,issuetype,status,resolution,reporter,created,updated,resolutiondate,versions,"
    "fixVersions,comment,parent,issuelinks"
)
KEY = re.compile(r"[A-Za-z]\w*-\d+")
GATEWAY_PATH = re.compile(r"/ex/jira/[\w-]+$")  # where Cloud takes scoped tokens
_DUPLICATE = re.compile("dupli|dublet|doublon", re.IGNORECASE)
_DONE_STATUSES = ("done", "closed", "resolved", "fixed", "completed", "released", "verified")


class Link(NamedTuple):
    """A link from one issue to another."""

    type: str
    words: str  # as in "is duplicated by"
    outward: bool
    key: str


def issue(raw: Json, when: Callable[[str], str], site: str = "") -> Issue:
    """One issue. `when` reads its times, and `site` is its Jira's address if that is known."""
    fields, key = raw["fields"], raw["key"].strip().upper()
    if not site and GATEWAY_PATH.search(site := (raw.get("self") or "").partition("/rest/")[0]):
        site = ""  # it serves no pages

    def time(holder: Json, name: str) -> str | None:
        at = holder.get(name)
        return (
            when(at["$date"] if isinstance(at, dict) else at) if at else None
        )  # as MongoDB has it

    # The Public Jira Dataset keeps a bare list, under another name.
    said = fields.get("comments") or fields.get("comment") or ()
    comments = [
        (_account(comment.get("author")), time(comment, "created"))
        for comment in (said.get("comments") or () if isinstance(said, dict) else said)
    ]
    old_keys = {
        item["fromString"].upper()
        for change in (raw.get("changelog") or {}).get("histories") or ()
        for item in change.get("items") or ()
        if item.get("field") == "Key" and item.get("fromString")
    }
    links = [
        Link(
            _name(kind := link.get("type") or {}),
            kind.get(side) or "" if isinstance(kind, dict) else "",
            side == "outward",
            _key(link[f"{side}Issue"]),
        )
        for link in fields.get("issuelinks") or ()
        for side in ("outward", "inward")
        if link.get(f"{side}Issue")
    ]
    kind, status = fields["issuetype"], fields.get("status")
    if not (created := time(fields, "created")):
        raise KeyError("created")
    category = (status.get("statusCategory") or {}) if isinstance(status, dict) else {}
    # Cloud also calls an issue's epic its parent.
    is_standard = isinstance(kind, dict) and kind.get("subtask") is False
    return Issue(
        key=key,
        tracker="jira",
        id=str(raw.get("id") or ""),
        summary=storable(str(fields.get("summary") or "").strip()),
        type=_name(kind),
        status=_name(status),
        resolution=resolution(_name(fields.get("resolution"))),
        reporter=_account(fields.get("reporter")),
        created=created,
        updated=time(fields, "updated"),
        resolved=time(fields, "resolutiondate"),
        url=web_address(f"{site}/browse/{key}"),
        affects=names(map(_name, fields.get("versions") or ())),
        fixes=names(map(_name, fields.get("fixVersions") or ())),
        comments=tuple(comments),
        aliases=names(old_keys - {key}),
        done=is_done(_name(status), category.get("key") or _name(category)),
        parent=None if is_standard else _key(fields.get("parent")) or None,
        subtasks=names(map(_key, fields.get("subtasks") or ())),
        duplicates=duplicates(links, original=True),
        duplicated_by=duplicates(links, original=False),
    )


def is_done(status: str, category: str) -> bool:
    """Older exports give no category, which leaves the status's name."""
    if category.casefold() in ("done", "complete", "new", "to do", "indeterminate", "in progress"):
        return category.casefold() in ("done", "complete")
    return status.casefold() in _DONE_STATUSES


def duplicates(links: Iterable[Link], *, original: bool) -> tuple[str, ...]:
    """The keys of the issues that this one duplicates, or else of those that duplicate it."""

    def points_to_original(link: Link) -> bool:
        # Some sites word the link type the other way round.
        words = link.words.casefold()
        return not words.endswith(" by") and (link.outward or words == "duplicates")

    return names(
        link.key
        for link in links
        if _DUPLICATE.search(link.type or link.words) and points_to_original(link) == original
    )


def version(raw: Json, day: Callable[[str], str] = dates.iso) -> Version:
    released, at = raw.get("released"), raw.get("releaseDate")
    return Version(
        _name(raw), released if isinstance(released, bool) else None, day(at)[:10] if at else None
    )


def resolution(name: str) -> str | None:
    """Exports write "Unresolved" where REST has null."""
    return None if name.casefold() in ("", "unresolved") else intern(name)


def names(texts: Iterable[str]) -> tuple[str, ...]:
    return tuple(sorted({intern(text) for text in texts if text}))


def is_cut_short(listing: Any, items: str) -> bool:
    """Whether an embedded list of comments or changes holds fewer than its total."""
    return isinstance(listing, dict) and len(listing.get(items) or ()) < int(
        listing.get("total") or 0
    )


def storable(text: str) -> str:
    """JSON can carry half of an emoji, and SQLite cannot."""
    return text if text.isascii() else text.encode(errors="replace").decode()


def _name(value: Any) -> str:
    name = value.get("name") if isinstance(value, dict) else value
    return intern(storable(str(name or "").strip()))


def _key(other: Any) -> str:
    key = (other.get("key") or other.get("id")) if isinstance(other, dict) else other
    return _name(key).upper()


def _account(person: Json | None) -> str | None:
    name = person and (person.get("name") or person.get("accountId") or person.get("key"))
    return _name(name) if name and name != "unknown" else None
