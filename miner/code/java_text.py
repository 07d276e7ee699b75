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
_COMMENT = b"\f"  # white space to the parser
_ALL_BUT_COMMENTS = bytes(set(range(256)) - set(b"\f\n"))
# Outside comments and literals, a byte past ASCII is part of a name, in whatever encoding.
_ASCII = bytes.maketrans(bytes(range(128, 256)) + b"\f\x1a", b"X" * 128 + b"  ")


class Text:
    """`code` has the source's lines, with comments blanked and literals emptied.

    As in the published data, a last line with no line end is not a line.
    """

    def __init__(self, source: bytes) -> None:
        self.code = _COMMENT_OR_LITERAL.sub(_mask, source.translate(_ASCII))
        self._is_used = self._lines_with_more_than(b" \t")
        self._is_code = self._lines_with_more_than(b" \t\f")
        self._is_comment = self._lines_with_more_than(_ALL_BUT_COMMENTS)
        self._is_more_than_braces = self._lines_with_more_than(b" \t\f{};")

    def _lines_with_more_than(self, these: bytes) -> bytes:
        return bytes(map(bool, self.code.translate(None, these).split(b"\n")[:-1]))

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

    def count_marked(self, marks: bytearray) -> int:
        """How many lines are marked with 1, leaving out those of braces alone."""
        return sum(compress(self._is_more_than_braces, marks))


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
