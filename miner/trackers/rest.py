"""Jira's REST shapes, whether they come from a server or from a saved file."""

from collections.abc import Callable, Iterable
from sys import intern
from typing import Any

from miner.trackers import dates
from miner.trackers.model import Issue, Json, Version, web_address

FIELDS = (
    "summary,issuetype,status,resolution,reporter,created,updated,resolutiondate,versions,"
    "fixVersions,comment"
)


def issue(raw: Json, when: Callable[[str], str], site: str = "") -> Issue:
    """One issue. `when` reads its times, and `site` is its Jira's address if that is known."""
    fields, key = raw["fields"], raw["key"].strip().upper()
    site = site or (raw.get("self") or "").partition("/rest/")[0]
    comments = [
        (_account(comment.get("author")), when(at) if (at := comment.get("created")) else None)
        for comment in (fields.get("comment") or {}).get("comments") or ()
    ]
    old_keys = {
        item["fromString"].upper()
        for change in (raw.get("changelog") or {}).get("histories") or ()
        for item in change.get("items") or ()
        if item.get("field") == "Key" and item.get("fromString")
    }
    return Issue(
        key=key,
        tracker="jira",
        id=str(raw.get("id") or ""),
        summary=str(fields.get("summary") or "").strip(),
        type=_name(fields["issuetype"]),
        status=_name(fields.get("status")),
        resolution=resolution(_name(fields.get("resolution"))),
        reporter=_account(fields.get("reporter")),
        created=when(fields["created"]),
        updated=when(at) if (at := fields.get("updated")) else None,
        resolved=when(at) if (at := fields.get("resolutiondate")) else None,
        url=web_address(f"{site}/browse/{key}"),
        affects=names(map(_name, fields.get("versions") or ())),
        fixes=names(map(_name, fields.get("fixVersions") or ())),
        comments=comments,
        aliases=names(old_keys - {key}),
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


def is_cut_short(listing: Json | None, items: str) -> bool:
    """Whether an embedded list of comments or changes holds fewer than its total."""
    return bool(listing and len(listing.get(items) or ()) < int(listing.get("total") or 0))


def _name(value: Any) -> str:
    return intern(str((value.get("name") if isinstance(value, dict) else value) or "").strip())


def _account(person: Json | None) -> str | None:
    name = person and (person.get("name") or person.get("accountId") or person.get("key"))
    return intern(str(name)) if name and name != "unknown" else None
