"""Jira's XML export: an RSS channel with one item for each issue."""

import codecs
import json
import re
from collections.abc import Iterator
from functools import partial
from sys import intern
from typing import Any
from xml.etree.ElementTree import Element, ParseError, XMLPullParser

from defusedxml import DefusedXmlException
from defusedxml.ElementTree import DefusedXMLParser

from miner.common.errors import InputError
from miner.common.inputs import Input
from miner.project import Project
from miner.trackers import rest
from miner.trackers.dates import Dates
from miner.trackers.exports.found import MAX_RECORD, Found, too_long
from miner.trackers.model import Issue, web_address

MAX_DEPTH = 100
_CHUNK = 2**16
# Jira writes out whatever people paste, although XML forbids control characters, and it writes an
# emoji as its two halves.
_CONTROLS = bytes(code for code in range(32) if code not in b"\t\n\r")
_DECLARATION = re.compile(rb"\A<\?xml [^>]*>")
_REFERENCES = re.compile(rb"(?:&#(?:\d{1,7}|x[0-9a-fA-F]{1,6});)+")
_FORBIDDEN = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


def read(source: Input, project: Project, found: Found) -> None:
    when = Dates(project)
    try:
        for element in _elements(source):
            if element.tag == "item":
                found.add(_issue(element, when))
            elif element.get("total", "").isdecimal():
                found.totals[str(source)] = int(element.attrib["total"][:18])
    except DefusedXmlException as error:
        raise InputError(
            "it declares XML entities, which Jira never does and which can exhaust memory. "
            "Export it again."
        ) from error
    except (ParseError, ValueError, LookupError) as error:
        raise InputError(
            f"not valid XML ({error}). If it was cut off, export it again. If it was edited, save "
            "it as UTF-8, and declare that in its first line."
        ) from error


def _elements(source: Input) -> Iterator[Element]:
    """Each <item> and <issue>, which is forgotten once it has been used."""
    # Entities can only be declared before the root. defusedxml reads that far, which leaves the
    # rest to the standard parser, several times faster.
    guard = DefusedXMLParser()
    parser: Any = XMLPullParser(["start", "end"])
    path: list[Element] = []
    in_prolog, held, line = True, 0, 1
    for chunk in _chunks(source):
        if in_prolog:
            guard.feed(chunk)
        parser.feed(chunk)
        held, line = held + len(chunk), line + chunk.count(b"\n")
        for event, element in parser.read_events():
            if event == "start":
                _check_place(element, len(path), line)
                path.append(element)
                in_prolog = False
            elif path.pop().tag in ("item", "issue") and len(path) <= 2:
                yield element
                held = 0
                for ancestor in path:
                    ancestor.clear()
        if held > MAX_RECORD:
            raise too_long(line)
    parser.close()


def _check_place(element: Element, depth: int, line: int) -> None:
    if not depth and element.tag not in ("rss", "channel", "item"):
        raise InputError(
            f"this is <{element.tag}>, not Jira's XML. In Jira, choose Export, then XML."
        )
    if depth == MAX_DEPTH:
        raise InputError(
            f"near line {line}, it is nested too deeply, past the limit of {MAX_DEPTH} levels. "
            "Check that it is an export."
        )


def _chunks(source: Input) -> Iterator[bytes]:
    """The file's bytes, without the characters that XML forbids."""
    with source.bytes() as stream:
        blocks = iter(partial(stream.read, _CHUNK), b"")
        if (encoding := json.detect_encoding(stream.peek(4)[:4])) != "utf-8":
            # An editor has saved it again, and has left the declaration as it was.
            texts = codecs.iterdecode(blocks, encoding)
            blocks = (text.encode() for text in texts)
            held = _DECLARATION.sub(b"", next(blocks, b"").lstrip())
        else:
            held = next(blocks, b"").lstrip()
        for block in blocks:
            # A character reference may be cut at the end of a block.
            whole = len(held.rstrip(b"&#;x0123456789abcdefABCDEF")) or len(held)
            yield _allowed(held[:whole])
            held = held[whole:] + block
        yield _allowed(held)


def _allowed(data: bytes) -> bytes:
    return _REFERENCES.sub(_allowed_references, data.translate(None, _CONTROLS))


def _allowed_references(run: re.Match[bytes]) -> bytes:
    codes = (int(n[1:], 16) if n[:1] == b"x" else int(n) for n in run[0][2:-1].split(b";&#"))
    halves = "".join(map(chr, codes)).encode("utf-16", "surrogatepass")
    text = _FORBIDDEN.sub("", halves.decode("utf-16", "replace"))
    return b"".join(b"&#%d;" % ord(character) for character in text)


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
        comments=tuple(
            (
                _account(comment.get("author")),
                when(at) if (at := comment.get("created", "")) else None,
            )
            for comment in item.iterfind("comments/comment")
        ),
        done=rest.is_done(text("status"), attribute("statusCategory", "key")),
        parent=text("parent").upper() or None,
        subtasks=texts("subtasks/subtask"),
        duplicates=rest.duplicates(links, original=True),
        duplicated_by=rest.duplicates(links, original=False),
    )


def _account(name: str | None) -> str | None:
    return intern(name) if name and name != "-1" else None
