"""Jira's XML export: an RSS channel with one item for each issue."""

from pathlib import Path
from sys import intern
from typing import TextIO
from xml.etree.ElementTree import Element, ParseError, iterparse

import defusedxml.ElementTree

from miner.common.errors import InputError
from miner.project import Project
from miner.trackers import rest
from miner.trackers.dates import Dates
from miner.trackers.exports.found import Found
from miner.trackers.model import Issue, web_address


def read(path: Path, text: TextIO, project: Project, found: Found) -> None:
    when, start = Dates(project), text.tell()
    try:
        # Entities can only be declared before the root. defusedxml reads that far, which leaves
        # the rest to the standard parser, several times faster.
        _, root = next(defusedxml.ElementTree.iterparse(text, events=["start"]))
        if root.tag not in ("rss", "channel", "item"):
            raise InputError(
                f"this is <{root.tag}>, not Jira's XML. In Jira, choose Export, then XML."
            )
        text.seek(start)
        for _, element in iterparse(text):
            if element.tag == "item":
                found.issues.append(_issue(element, when))
                element.clear()
            elif element.tag == "issue" and element.get("total", "").isdecimal():
                found.totals[path] = int(element.attrib["total"])
    except defusedxml.DefusedXmlException as error:
        raise InputError(
            "it declares XML entities, which Jira never does and which can exhaust memory. "
            "Export it again."
        ) from error
    except ParseError as error:
        raise InputError(f"not valid XML ({error}). If it was cut off, export it again.") from error


def _issue(item: Element, when: Dates) -> Issue:
    def text(tag: str) -> str:
        return (item.findtext(tag) or "").strip()

    def attribute(tag: str, name: str) -> str:
        element = item.find(tag)
        return "" if element is None else element.get(name, "").strip()

    def texts(tag: str) -> tuple[str, ...]:
        return rest.names((element.text or "").strip() for element in item.findall(tag))

    for tag in ("key", "type", "created"):
        if not text(tag):
            raise InputError(
                f"{text('key') or 'an item'} has no <{tag}>. Export the issues with all fields."
            )
    unresolved = attribute("resolution", "id") == "-1"
    links = [
        rest.Link(
            kind.findtext("name") or "",
            side.get("description", ""),
            side.tag == "outwardlinks",
            (key.text or "").strip().upper(),
        )
        for kind in item.iterfind("issuelinks/issuelinktype")
        for side in kind
        for key in side.iter("issuekey")
    ]
    return Issue(
        key=text("key").upper(),
        tracker="jira",
        id=attribute("key", "id"),
        summary=text("summary"),
        type=intern(text("type")),
        status=intern(text("status")),
        resolution=None if unresolved else rest.resolution(text("resolution")),
        reporter=_account(attribute("reporter", "username") or attribute("reporter", "accountid")),
        created=when(text("created")),
        updated=when(at) if (at := text("updated")) else None,
        resolved=when(at) if (at := text("resolved")) else None,
        url=web_address(text("link")),
        affects=texts("version"),
        fixes=texts("fixVersion"),
        comments=[
            (
                _account(comment.get("author")),
                when(at) if (at := comment.get("created", "")) else None,
            )
            for comment in item.iterfind("comments/comment")
        ],
        done=rest.is_done(text("status"), attribute("statusCategory", "key")),
        parent=text("parent").upper() or None,
        subtasks=texts("subtasks/subtask"),
        duplicates=rest.duplicates(links, original=True),
        duplicated_by=rest.duplicates(links, original=False),
    )


def _account(name: str | None) -> str | None:
    return intern(name) if name and name != "-1" else None
