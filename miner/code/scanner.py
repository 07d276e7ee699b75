"""Finding a text's comments and strings: by the table of syntaxes, or else by Pygments."""

import re
from collections.abc import Iterator
from functools import cache
from typing import Any, NamedTuple

from miner.code.syntaxes import SYNTAXES, Heredoc, Kind, Nested, Rule, Template

Span = tuple[int, int, Kind]  # where it starts and stops, in bytes

_NESTING = re.compile(rb"/\*|\*/")
_BEFORE_OPERAND = re.compile(
    rb"(?:\A|[(,=:\[&|?{;*%~^]|=>|<<|\s[-+>/]|(?<![\w)\]])!|\*/"
    rb"|(?<![\w.$])(?:return|typeof|case|in|of|void|yield|await|else|default|when|if|unless))\Z"
)
_STARTS_STATEMENT = re.compile(rb"(?:\A|(?<!\\)(?<!\\\r)\n|(?<!\\)\r(?!\n))[ \t]*+([rRuU]?)\Z")
_ENDS_STATEMENT = re.compile(rb"[ \t]*+(?:[#\r\n]|\Z)")
_DIRECTIVE = re.compile(r"#!|#.*coding[:=]|# frozen_string_literal")
# For endings that several of Pygments' lexers claim, or none.
_LEXERS = {
    **dict.fromkeys((".pl", ".pm", ".t"), "perl"),
    ".m": "objective-c",
    ".sql": "sql",
    ".fs": "fsharp",
    ".r": "r",
}


def scan(source: bytes, ending: str, *, midway: bool = False, start: int = 0) -> Iterator[Span]:
    """The comments and strings, in order. A source that is `midway` is not a file's start.

    Those above `start` are left out. It has to be a place that `Restarts` gave.
    """
    if ending not in SYNTAXES:
        return _lexed(source, ending, midway)
    spans = _scanned(source, ending, midway, start)
    return _with_docstrings(source, spans) if SYNTAXES[ending].has_docstrings else spans


def is_plain(source: bytes, ending: str) -> bool:
    """Whether a quick look shows that a piece of code is ASCII, with no comment and no string."""
    return ending in SYNTAXES and source.isascii() and not _compiled(ending)[0](source)


class Restarts:
    """The places in a text that surely lie in no comment or string, so that a scan can start there.

    Few languages have them. In the others, every scan starts at the top.
    """

    def __init__(self, source: bytes, ending: str) -> None:
        quotes = SYNTAXES[ending].long_quotes if ending in SYNTAXES else ()
        found = [source.find(quote) for quote in quotes]
        self._source = source
        self._last = min((len(source) if at < 0 else at for at in found), default=0)

    def above(self, at: int, known: int) -> int:
        """The start of the line that holds `at`, or of one a little above, or else `known`, which
        is a place that a scan has reached."""
        source, at = self._source, min(at, self._last)
        while (at := source.rfind(b"\n", known, at) + 1) > known:
            opened = source.rfind(b"/*", known, at)
            if opened >= 0 and source.find(b"*/", opened + 2, at) < 0:
                at = opened
            elif source.endswith((b"\\\n", b"\\\r\n"), 0, at):
                at -= 1
            else:
                return at
        return known


class _Hole(NamedTuple):
    """An open bracket in a template's code. The first one says which template goes on after it."""

    bracket: bytes
    template: Template | None


def _scanned(source: bytes, ending: str, midway: bool, at: int) -> Iterator[Span]:
    outside, in_hole, rules = _compiled(ending)
    holes: list[_Hole] = []
    if SYNTAXES[ending].preamble and not midway:
        at = _end(SYNTAXES[ending].preamble, source, 0)
        yield 0, at, Kind.STRING
    while found := (in_hole if holes else outside)(source, at):
        start, at = found.span()
        rule = rules.get(found.lastgroup) or _after_bracket(found[0], holes)
        if type(rule) is Rule:
            if rule.is_operand and not _expects_operand(source, start):
                at = start + 1
            elif rule.kind is not Kind.CODE:
                yield start, at, rule.kind
        elif type(rule) is Template:
            at = _template_end(source, at, rule, holes)
            yield start, at, Kind.STRING
        elif type(rule) is Nested:
            at = _nested_end(source, at)
            yield start, at, Kind.COMMENT
        elif type(rule) is Heredoc:
            at = _end(rf".*?(?:[\r\n][ \t]*{found['word'].decode()}\b|\Z)", source, at)
            yield start, at, Kind.STRING


@cache
def _compiled(ending: str) -> tuple[Any, Any, dict[str, Any]]:
    """Searches for any rule, and for brackets too. An empty last group names the rule found."""
    rules = {f"rule{number}": rule for number, rule in enumerate(SYNTAXES[ending].rules)}
    either = "|".join(f"{rule.pattern}(?P<{name}>)" for name, rule in rules.items())
    return _pattern(either).search, _pattern(either + r"|\{|\}|\(|\)").search, rules


def _pattern(pattern: str) -> re.Pattern[bytes]:
    return re.compile(pattern.encode(), re.DOTALL)


def _end(pattern: str, source: bytes, at: int) -> int:
    found = _pattern(pattern).match(source, at)
    return found.end() if found else at


def _expects_operand(source: bytes, at: int) -> bool:
    before = source[max(at - 200, 0) : at]
    if _BEFORE_OPERAND.search(before.rstrip()[-12:]):
        return True
    # At the start of a line, division is written with a space after it.
    return before.rstrip(b" \t").endswith(b"\n") and source[at + 1 : at + 2] not in b" >="


def _nested_end(source: bytes, at: int) -> int:
    depth = 1
    for mark in _NESTING.finditer(source, at):
        depth += 1 if mark[0] == b"/*" else -1
        if not depth:
            return mark.end()
    return len(source)


def _after_bracket(bracket: bytes, holes: list[_Hole]) -> Template | None:
    """The template that goes on here, if this bracket closes its hole."""
    if bracket == holes[-1].bracket:
        holes.append(_Hole(bracket, None))
    elif holes[-1].bracket + bracket in (b"{}", b"()"):
        return holes.pop().template
    return None


def _template_end(source: bytes, at: int, template: Template, holes: list[_Hole]) -> int:
    """Where its text stops: at its end, or at a hole, which is then open."""
    for mark in _template_marks(template).finditer(source, at):
        if mark.lastgroup == "hole":
            holes.append(_Hole(mark[0][-1:], template))
        if mark.lastgroup:
            return mark.end()
    return len(source)


@cache
def _template_marks(template: Template) -> re.Pattern[bytes]:
    return _pattern(f"{template.escape}|(?P<hole>{template.hole})|(?P<end>{template.closing})")


def _with_docstrings(source: bytes, spans: Iterator[Span]) -> Iterator[Span]:
    """A string that is a whole statement does nothing, so it is a comment."""
    uncounted: list[bytes] = []
    depth = at = 0
    for start, stop, kind in spans:
        uncounted.append(source[at:start])
        if kind is Kind.STRING and _ENDS_STATEMENT.match(source, stop):
            alone = _STARTS_STATEMENT.search(source, max(at, start - 200), start)
            if alone:
                code = b"".join(uncounted)
                depth += sum(map(code.count, b"([{")) - sum(map(code.count, b")]}"))
                depth, uncounted = max(depth, 0), []
                if not depth:
                    start, kind = alone.start(1), Kind.COMMENT
        at = stop
        yield start, stop, kind


def _lexed(source: bytes, ending: str, midway: bool) -> Iterator[Span]:
    """Pygments gives a string in pieces, which are joined."""
    first = stop = 0
    last = Kind.CODE
    for kind, length in _pieces(source, ending, midway):
        if kind is not last:
            if last is not Kind.CODE:
                yield first, stop, last
            first, last = stop, kind
        stop += length
    if last is not Kind.CODE:
        yield first, stop, last


def _pieces(source: bytes, ending: str, midway: bool) -> Iterator[tuple[Kind, int]]:
    # Latin-1 keeps each byte's place, and so do these stand-ins for CR.
    text = source.replace(b"\r\n", b" \n").replace(b"\r", b"\n").decode("latin-1") + "\n"
    previous = ""
    for _, token, value in _lexer(ending, midway).get_tokens_unprocessed(text):
        kind = _kind(token)
        if value[:2] == "//" and previous == ":":  # an address in markup
            kind = Kind.CODE
        elif kind is Kind.COMMENT and _DIRECTIVE.match(value):
            kind = Kind.DIRECTIVE
        previous = value
        yield kind, len(value)


@cache
def _kind(token: Any) -> Kind:
    from pygments.token import Comment, String

    if token in Comment.Preproc or token in Comment.PreprocFile:
        return Kind.CODE
    if token in Comment or token in String.Doc:
        return Kind.COMMENT
    return Kind.STRING if token in String else Kind.CODE


@cache
def _lexer(ending: str, midway: bool) -> Any:
    """Another language's lexer could take code for a comment, so a shared ending may get none."""
    from pygments.lexers import LEXERS, get_lexer_by_name

    claims = [
        names[0]
        for _, _, names, patterns, _ in LEXERS.values()
        if names and f"*{ending}" in patterns
    ]
    name = _LEXERS.get(ending) or (claims[0] if len(claims) == 1 else "text")
    return get_lexer_by_name(name, startinline=midway)
