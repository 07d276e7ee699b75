"""The one reader of code: each line's tokens, without comments and layout.

Lines are git's, without their newline, and are numbered from 1. An ending, such as ".py", says
which language they are in.
"""

import re
from bisect import bisect_right
from codecs import BOM_UTF8
from collections import OrderedDict
from collections.abc import Iterator, Sequence
from functools import cached_property
from operator import itemgetter

import numpy as np
from numpy.typing import NDArray

from miner.code.scanner import Restarts, Span, scan
from miner.code.syntaxes import C_FAMILY, JAVASCRIPT, PYTHON, Kind

Tokens = list[list[bytes]]  # of each line

# Where spaces only part words. In other languages, such as shells, `a=b` is not `a = b`.
FREE_FORM = {
    *(*C_FAMILY, ".java", ".jj", ".jjt", ".javacc"),
    *(".cs", ".rs", ".php", ".dart", ".sql", ".zig", ".d", ".sol", ".pas", ".erl"),
    *(".clj", ".cljs", ".cljc", ".lisp", ".el", ".scm", ".rkt", ".ml", ".mli", ".pl", ".pm"),
}
LINE_ENDED = {
    *(*JAVASCRIPT, ".go", ".kt", ".kts"),
    *(".swift", ".groovy", ".rb", ".lua", ".r", ".ex", ".exs", ".jl"),
}
INDENTED = {*PYTHON, ".scala"}

_WORDS = re.compile(rb"[\w\x80-\xff]+|\+\+|--|&&|\|\||\S")
_SPACED = re.compile(rb"\S+")
_PARTED_BY_WORDS = FREE_FORM | LINE_ENDED | INDENTED
_SOURCES_KEPT = 64
_SCANNED_ON = 1000  # bytes; over a longer stretch, a scan looks for a place to start anew


class Source:
    """One text. It is scanned only as far as it is asked about.

    Each question takes the numbers of some lines, or none for all, and has an answer for each. A
    line outside the text is blank.
    """

    def __init__(self, lines: Sequence[bytes], ending: str, *, midway: bool = False) -> None:
        self.lines, self.ending = lines, ending
        self._text = b"\n".join([*lines, b""])
        if self._text.startswith(BOM_UTF8):
            self._text = self._text.replace(BOM_UTF8, b"   ", 1)
        self._midway = midway
        self._scan_from(0)
        self._words = (_WORDS if ending in _PARTED_BY_WORDS else _SPACED).findall

    def tokens(self, numbers: range | None = None) -> Tokens:
        """A string is one token on each of its lines, and keeps its spaces and its line ends."""
        inside, above, below = self._clipped(numbers)
        found: Tokens = [[]]
        for piece, kind in self._pieces(inside):
            if kind is Kind.CODE:
                first, *rest = map(self._words, piece.split(b"\n"))
                found[-1] += first
                found += rest
            elif kind is Kind.COMMENT:
                found += ([] for _ in range(piece.count(b"\n")))
            else:
                _add_string(found, piece if kind is Kind.STRING else piece.rstrip(b" \t"))
        return [[] for _ in range(above)] + found[: len(inside)] + [[] for _ in range(below)]

    def uncommented(self, numbers: range | None = None, *, strings: bool = True) -> list[bytes]:
        """The lines as written, less comments and trailing space. It is quicker than `tokens`.

        A line with no code is empty. Without `strings`, each is cut down to one quote on a line.
        """
        inside, above, below = self._clipped(numbers)
        kept = []
        for piece, kind in self._pieces(inside):
            if kind is Kind.COMMENT:
                kept.append(b"\n" * piece.count(b"\n") or b" ")
            elif kind is Kind.CODE or strings:
                kept.append(piece)
            else:
                kept.append(b'"' + b'\n"' * piece.count(b"\n"))
        lines = b"".join(kept).split(b"\n")[: len(inside)]
        return [b""] * above + list(map(bytes.rstrip, lines)) + [b""] * below

    def strings(self) -> list[bytes]:
        """All of the text's strings and directives, as written."""
        pieces = self._pieces(range(1, len(self.lines) + 1))
        return [
            piece for piece, kind in pieces if kind is not Kind.CODE and kind is not Kind.COMMENT
        ]

    def is_code(self, number: int) -> bool:
        """Whether a line has more than comments and space. A docstring is a comment."""
        return bool(self.uncommented(range(number, number + 1))[0])

    def _clipped(self, numbers: range | None) -> tuple[range, int, int]:
        """Those that are in the text, and how many lie above and below it."""
        if numbers is None:
            return range(1, len(self.lines) + 1), 0, 0
        inside = range(max(numbers.start, 1), min(numbers.stop, len(self.lines) + 1))
        above = len(range(numbers.start, min(numbers.stop, 1)))
        return inside, above, len(numbers) - above - len(inside)

    def _pieces(self, numbers: range) -> Iterator[tuple[bytes, Kind]]:
        """These lines' text, cut where a comment or a string starts or stops."""
        if not numbers:
            return
        text, at, end = self._text, 0, len(self._text)
        if len(numbers) < len(self.lines):
            at, end = self._offset(numbers.start), self._offset(numbers.stop)
        spans = self._spans_over(at, end)
        for index in range(bisect_right(spans, at, key=itemgetter(1)), len(spans)):
            start, stop, kind = spans[index]
            if start >= end:
                break
            if start > at:
                yield text[at:start], Kind.CODE
            yield text[max(start, at) : min(stop, end)], kind
            at = stop
        yield text[at:end], Kind.CODE

    def _spans_over(self, at: int, end: int) -> list[Span]:
        """At least those that lie in this part of the text."""
        first, last = self._spans[0][0], self._spans[-1][1]
        if at < first:
            self._scan_from(self._restarts.above(at, 0))
        elif at > last + _SCANNED_ON and (start := self._restarts.above(at, last)) > last:
            self._scan_from(start)
        spans = self._spans
        if spans[-1][1] < end:
            for span in self._unread:
                spans.append(span)
                if span[1] >= end:
                    break
            else:
                spans.append((len(self._text), len(self._text), Kind.COMMENT))
        return spans

    def _scan_from(self, start: int) -> None:
        self._unread = scan(self._text, self.ending, midway=self._midway, start=start)
        self._spans: list[Span] = [(start, start, Kind.COMMENT)]

    def _offset(self, number: int) -> int:
        """Where a line starts."""
        return int(self._line_ends[number - 2]) + 1 if number > 1 else 0

    @cached_property
    def _line_ends(self) -> NDArray[np.intp]:
        return np.flatnonzero(np.frombuffer(self._text, np.uint8) == ord("\n"))

    @cached_property
    def _restarts(self) -> Restarts:
        return Restarts(self._text, self.ending)


def _add_string(found: Tokens, string: bytes) -> None:
    *ended, last = string.split(b"\n")
    for piece in ended:
        found[-1].append(piece.removesuffix(b"\r") + b"\n")
        found.append([])
    if last:
        found[-1].append(last)


_recent: OrderedDict[tuple[int, str], Source] = OrderedDict()


def read(lines: Sequence[bytes], ending: str) -> Source:
    """A whole file's reader. The same list gets the same one again, so it must not be changed."""
    key = id(lines), ending  # a kept source holds its lines, so no other list can get their id
    source = _recent.pop(key, None) or Source(lines, ending)
    _recent[key] = source
    if len(_recent) > _SOURCES_KEPT:
        _recent.popitem(last=False)
    return source


def tokens(lines: Sequence[bytes], ending: str, numbers: range | None = None) -> Tokens:
    """Those of the whole file, or of the lines with these numbers."""
    return read(lines, ending).tokens(numbers)
