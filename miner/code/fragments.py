"""Reading lines that are cut from their file, such as a hunk's.

They may start inside a comment, so this is a good guess. Where the file is at hand, `read` it.
"""

import re
from collections.abc import Iterable, Iterator, Sequence

from miner.code.scanner import is_plain
from miner.code.syntaxes import PYTHON, SYNTAXES
from miner.code.tokens import Source

_KEYWORDS = b"""
    abstract and as assert async auto await bool boolean break byte case catch chan char class const
    constexpr continue data declare def default defer del do double dyn elif else enum except
    explicit export extends extern final float fn for friend from fun func function get global go
    goto if impl implements import in inline instanceof int interface internal is lambda lateinit
    let long loop match mod move mut namespace native new nonlocal not object of open operator or
    out override partial private protected pub public raise range readonly ref register return
    sealed set short signed static string struct suspend synchronized throw throws trait transient
    type typedef typename typeof union unsafe unsigned use using val var virtual void volatile when
    where while with yield
"""
_PLAIN_WORD = rb"(?!(?:%b)\b)[a-z]++" % b"|".join(_KEYWORDS.split())
_THREE_WORDS = re.compile(rb" [a-z]++ [a-z]++ [a-z]")
_COMMENT_INSIDE = re.compile(rb"\n\*|\*/| (?<=[a-z] )[a-z]++ [a-z]")  # in lines without indentation
# No common language puts three plain words in a row, on a line that has no string or comment yet.
_PROSE = re.compile(rb"""(?:[^"'`#/]*? )?%b %b %b\b""" % (_PLAIN_WORD, _PLAIN_WORD, _PLAIN_WORD))
_STARRED = re.compile(rb"\s*+\*++(?:\s*+$|\s(?!.*[;{]\s*$))")
_CLOSES_COMMENT = re.compile(rb"""(?:^|[\s*.])\*/(?!["'`/\w*])""")
_LONG_QUOTE = re.compile(rb"""\"{3}|'{3}""")
_MAY_SPAN_LINES = re.compile(rb"""/\*|\*/|\"\"\"|'''|`|<<|\[\[|\{-|\(\*|=begin|\\(?:\r?\n|\Z)""")
_OPENS_STRING = re.compile(rb"(?:[=(,\[{+%:]|\breturn)\s*[a-zA-Z]{0,2}\Z")


def fragment(lines: Sequence[bytes], ending: str) -> Source:
    """A reader of neighbouring lines, which are numbered from 1."""
    if ending not in SYNTAXES:
        return Source(lines, ending, midway=True)
    own = _after_docstring(lines) if ending in PYTHON else _after_comment(lines)
    for at, line in enumerate(own) if _may_be_in_comment(own) else ():
        is_starred = ending not in PYTHON and _STARRED.match(line)
        is_prose = is_starred or (_THREE_WORDS.search(line) and _PROSE.match(line))
        if is_prose and not (b"*/" in line or _LONG_QUOTE.search(line) or b"`" in line):
            own[at] = b""
    return Source(own, ending, midway=True)


def fragment_code(lines: Sequence[bytes], ending: str) -> list[bytes]:
    """What their reader gives as `uncommented`. Most lines need no reader."""
    if is_plain(b"\n".join(lines), ending) and not _may_be_in_comment(lines):
        return list(map(bytes.rstrip, lines))
    return fragment(lines, ending).uncommented()


def fragments(runs: Iterable[Sequence[bytes]], ending: str) -> Iterator[Source]:
    """Readers of the distinct lines of several runs, in no order. For speed, the runs that open
    and close nothing share one."""
    plain: set[bytes] = set()
    for run in runs:
        if _MAY_SPAN_LINES.search(b"\n".join(run)):
            yield fragment(run, ending)
        else:
            plain.update(map(bytes.strip, run))
    if plain:
        yield fragment(sorted(plain), ending)


def _may_be_in_comment(lines: Sequence[bytes]) -> bool:
    return bool(_COMMENT_INSIDE.search(b"\n".join([b"", *map(bytes.lstrip, lines)])))


def _after_comment(lines: Sequence[bytes]) -> list[bytes]:
    """The lines, blank down to the end of a comment that was open above them."""
    for at, line in enumerate(lines):
        if b"/*" in line:
            break
        closing = _CLOSES_COMMENT.search(line) if b"*/" in line else None
        if closing:
            return [*[b""] * at, line[closing.end() :], *lines[at + 1 :]]
    return list(lines)


def _after_docstring(lines: Sequence[bytes]) -> list[bytes]:
    for at, line in enumerate(lines):
        quotes = list(_LONG_QUOTE.finditer(line))
        if not quotes:
            continue
        before, after = line[: quotes[0].start()].strip(), line[quotes[0].end() :].strip()
        if len(quotes) > 1 or _OPENS_STRING.search(before):
            break
        if before in (b"", b"r"):
            follows_header = at > 0 and lines[at - 1].rstrip().endswith(b":")
            opens_fragment = at == 0 and len(lines) > 1 and lines[1].strip()
            if follows_header or opens_fragment or after[:1] not in b"),":
                break
        return [*[b""] * at, after, *lines[at + 1 :]]
    return list(lines)
