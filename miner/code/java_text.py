"""What Java's text tells without a parser: its comments, literals and kinds of line."""

import re
from itertools import compress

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
_LINE_ENDING_IN_BRACE = re.compile(rb"\}[ \t\f]*\n")
_COMMENT = b"\f"  # white space to the parser
_ALL_BUT_COMMENTS = bytes(set(range(256)) - set(b"\f\n"))
# Outside comments and literals, a byte past ASCII is part of a name, in whatever encoding.
_ASCII = bytes.maketrans(bytes(range(128, 256)) + b"\f\x1a", b"X" * 128 + b"  ")
_SPACES = bytes.maketrans(b"\f\x1a", b"  ")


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
        self._is_used = self._with_more_than(b"")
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

    def comments_above(self, line: int) -> int:
        """The comment lines between this line and the code before it."""
        return self._is_comment.count(1, self._is_code.rfind(1, 0, line) + 1, line)

    def count_marked(self, *markings: bytearray) -> list[int]:
        """How many lines each marks with 1, leaving out lines of braces alone."""
        counts = self._with_more_than(_COMMENT + b"{};")
        return [sum(compress(counts, marking)) for marking in markings]


def split_class(code: bytes) -> tuple[bytes, list[bytes]] | None:
    """Cut a file of one class into its heading and runs of members, each closed by a brace.

    The cuts are guesses from the layout, good only if every piece then parses.
    """
    brace = code.find(b"{")
    heading = code[code.rfind(b")", 0, brace) + 1 : brace]  # past any annotation's `X.class`
    start = code.find(b"\n", brace) + 1
    if b"class" not in heading.split() or code[brace:start].strip() != b"{":
        return None
    head, members, depth, counted = code[:start] + b"}", [], 0, start
    for closing in _LINE_ENDING_IN_BRACE.finditer(code, start):
        end = closing.end()
        depth += code.count(b"{", counted, end) - code.count(b"}", counted, end)
        counted = end
        if depth < 0:
            break
        if depth == 0:
            members.append(code[start:end] + b"}")
            start = end
    return head, [*members, code[start:]]
