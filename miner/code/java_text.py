"""What Java's text tells without a parser: its comments, literals and kinds of line."""

import re
from collections.abc import Callable
from functools import lru_cache
from itertools import compress
from typing import TypeVar

T = TypeVar("T")

# Every closing mark is optional, so that a missing one cannot cause backtracking.
_COMMENT_OR_LITERAL = re.compile(
    rb'''
      /\* [^*]* (?: \*(?!/) [^*]* )* (?:\*/)?
    | // [^\n]*
    | """ [^"\\]* (?: (?: \\[\s\S] | "(?!"") ) [^"\\]* )* (?:""")?
    | " [^"\\\n]* (?: \\. [^"\\\n]* )* "?
    | ' [^'\\\n]* (?: \\. [^'\\\n]* )* '?
    ''',
    re.VERBOSE,
)
_NO_METHODS = b"assert case catch for if return switch synchronized throw try when while yield"
# On one line, with no block, branch or comment, and up to three brackets deep.
_PLAIN_ARGUMENTS = re.compile(
    rb"\((?<=\w\()"
    + b"".join(rb"(?<!\b%s\()" % word for word in _NO_METHODS.split())
    + rb"(?:.|\((?:.|\(.?\))*+\))++\)".replace(b".", rb'(?:[\w \t.,"<>\[\]=!+*/%^~:@-]++)')
)
_COMMENT = b"\f"  # white space to the parser
_ALL_BUT_COMMENTS = bytes(set(range(256)) - set(b"\f\n"))
# Outside comments and literals, a byte past ASCII is part of a name, in whatever encoding.
_ASCII = bytes.maketrans(bytes(range(128, 256)) + b"\f\x1a", b"X" * 128 + b"  ")
_SPACES = bytes.maketrans(b"\f\x1a", b"  ")


def remembered(
    count: int, largest: int = 2**15
) -> Callable[[Callable[[bytes], T]], Callable[[bytes], T]]:
    """Keep a function's results for so many recent texts, but for large ones."""

    def decorate(function: Callable[[bytes], T]) -> Callable[[bytes], T]:
        recall = lru_cache(count)(function)
        return lambda text: recall(text) if len(text) <= largest else function(text)

    return decorate


def mask(source: bytes, *, ascii_names: bool = True) -> bytes:
    """The same lines, with comments blanked and literals emptied."""
    return _COMMENT_OR_LITERAL.sub(_mask, source.translate(_ASCII if ascii_names else _SPACES))


def _mask(match: re.Match[bytes]) -> bytes:
    """What is left unclosed stays so, for the parser to find."""
    found = match[0]
    if found.startswith(b"//"):
        return _COMMENT
    if found.startswith(b"/*"):
        blanked = b"\n".join([line and _COMMENT for line in found.split(b"\n")])
        return blanked if found.endswith(b"*/", 2) else blanked + b"/*"
    if not found.endswith(found[:1], 1):
        return b'"' + b"\n" * found.count(b"\n")
    return b'""' + b'\n+""' * found.count(b"\n")


class Lines:
    """Masked code's lines. As in the published data, a last one with no line end is not a line."""

    def __init__(self, code: bytes) -> None:
        self._text = code.translate(None, b" \t")
        self._is_used = bytes(map(bool, self._text.split(b"\n")[:-1]))
        self._is_code, self._is_comment = self._is_used, bytes(len(self._is_used))
        if _COMMENT in self._text:
            self._is_code = self._with_more_than(_COMMENT)
            self._is_comment = self._with_more_than(_ALL_BUT_COMMENTS)

    def _with_more_than(self, these: bytes) -> bytes:
        return bytes(map(bool, self._text.translate(None, these).split(b"\n")[:-1]))

    def count(self, first: int = 0, stop: int | None = None) -> tuple[int, int, int, int]:
        """All, blank, code and comment lines in a range."""
        blank = self._is_used.count(0, first, stop)
        return (
            blank + self._is_used.count(1, first, stop),
            blank,
            self._is_code.count(1, first, stop),
            self._is_comment.count(1, first, stop),
        )

    def totals(self) -> tuple[int, ...]:
        """The `count` of all lines, and of semicolons."""
        return *self.count(), self._text.count(b";")

    def comments_above(self, line: int) -> int:
        """The comment lines between this line and the code before it."""
        return self._is_comment.count(1, self._is_code.rfind(1, 0, line) + 1, line)

    def count_marked(self, *markings: bytearray) -> list[int]:
        """How many lines each marks with 1, leaving out lines of braces alone."""
        counts = self._with_more_than(_COMMENT + b"{};")
        return [sum(compress(counts, marking)) for marking in markings]


def outline(source: bytes) -> list[bytes]:
    """`mask(source)` without plain arguments, which count for nothing and are slow to parse.

    It is cut where members seem to end, so other versions of the file share most of its stretches.
    """
    found = list(map(_outline, stretches(source)))
    cuts_a_comment = not all(stretch.endswith(b"}\n") for stretch in found[:-1])
    return stretches(_outline(source)) if cuts_a_comment else found


@remembered(2048)
def _outline(source: bytes) -> bytes:
    return _PLAIN_ARGUMENTS.sub(b"()", mask(source))


def stretches(text: bytes) -> list[bytes]:
    """Members are taken to end as the last one does: in a line of one brace, indented so far."""
    brace = text.rfind(b"}", 0, text.rfind(b"}"))
    indent = text[text.rfind(b"\n", 0, brace) : brace]
    end = (indent if indent.isspace() else b"") + b"}\n"
    *closed, last = text.split(end)
    return [*[stretch + end for stretch in closed], last]


def split_class(pieces: list[bytes]) -> tuple[bytes, list[bytes]] | None:
    """Join the stretches of a file of one class into its heading and runs of members.

    Each is closed by a brace. The cuts are guesses from the layout, good only if every one parses.
    """
    first, *others = pieces
    brace = first.find(b"{")
    heading = first[first.rfind(b")", 0, brace) + 1 : brace]  # past any annotation's `X.class`
    start = first.find(b"\n", brace) + 1
    if b"class" not in heading.split() or first[brace:start].strip() != b"{":
        return None
    body, members, depth, joined = [first[start:], *others], [], 0, 0
    for end, stretch in enumerate(body[:-1], start=1):
        depth += stretch.count(b"{") - stretch.count(b"}")
        if depth < 0:
            break
        if depth == 0:
            members.append(b"".join([*body[joined:end], b"}"]))
            joined = end
    return first[:start] + b"}", [*members, b"".join(body[joined:])]
