"""A source file's tokens, line by line, without its comments and layout."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from typing import Any

Tokens = list[list[bytes]]  # of each line

# Where spaces only part words. In other languages, such as shells, `a=b` is not `a = b`.
FREE_FORM = {
    *(".jj", ".jjt", ".javacc"),
    *(".java", ".c", ".h", ".cc", ".cpp", ".cxx", ".hh", ".hpp", ".hxx", ".cu", ".mm"),
    *(".cs", ".rs", ".php", ".dart", ".sql", ".zig", ".d", ".sol", ".pas", ".erl"),
    *(".clj", ".cljs", ".cljc", ".lisp", ".el", ".scm", ".rkt", ".ml", ".mli", ".pl", ".pm"),
}
LINE_ENDED = {
    *(".js", ".jsx", ".mjs", ".cjs", ".ts", ".tsx", ".mts", ".cts", ".go", ".kt", ".kts"),
    *(".swift", ".groovy", ".rb", ".lua", ".r", ".ex", ".exs", ".jl"),
}
INDENTED = {".py", ".pyi", ".pyw", ".pyx", ".scala"}

_JAVA_LIKE = {".java", ".jj", ".jjt", ".javacc"}
# For endings that several of Pygments' lexers claim, or none.
_LEXERS = {
    **dict.fromkeys((".h", ".hh", ".inl", ".tcc", ".metal"), "cpp"),
    **dict.fromkeys((".pl", ".pm", ".t"), "perl"),
    **dict.fromkeys((".mts", ".cts"), "typescript"),
    ".m": "objective-c",
    ".mm": "objective-c++",
    ".sql": "sql",
    ".fs": "fsharp",
    ".r": "r",
}

_WORD = rb"[\w\x80-\xff]+|\+\+|--|&&|\|\||\S"
_WORDS, _SPACED = re.compile(_WORD), re.compile(rb"\S+")
# Java has a pattern of its own, which is fifty times as quick as Pygments.
_JAVA = re.compile(
    rb"""//[^\r\n]*|/\*.*?(?:\*/|\Z)|"{3}(?:\\.|[^\\])*?(?:"{3}|\Z)"""
    rb"""|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'|\n|""" + _WORD,
    re.DOTALL,
)
_BLOCKS = (
    *((b"/*", b"*/"), (b"<!--", b"-->"), (b"{- ", b"-}"), (b"(* ", b"*)"), (b"#|", b"|#")),
    *((b"--[[", b"]]"), (b"\n=begin", b"\n=end"), (b"\n=head", b"\n=cut"), (b"\n=pod", b"\n=cut")),
    *((b"<#", b"#>"), (b"#=", b"=#")),
)
_USUAL_METHOD = 80  # lines; a comment that starts among them spares reading those above
_DIRECTIVE = re.compile(r"#!|//go:|// ?\+build|#.*coding[:=]|# frozen_string_literal")


def tokens(lines: Sequence[bytes], ending: str, numbers: range | None = None) -> Tokens:
    """Those of the whole file, or of the lines with these numbers, which count from 1."""
    first, stop = (numbers.start - 1, numbers.stop - 1) if numbers is not None else (0, len(lines))
    if first >= stop:
        return []
    start = _outside_comments(lines, first, ending)
    # Pygments knows a comment only when it sees the end.
    is_open = ending not in _JAVA_LIKE and _outside_comments(lines, stop, ending) < stop
    source = (b"\n".join(lines[start : None if is_open else stop]) + b"\n").replace(b"\r\n", b"\n")
    source = source.removeprefix(b"\xef\xbb\xbf")
    found = _java(source) if ending in _JAVA_LIKE else _by_line(_lexed(source, ending, start > 0))
    return (found + [[]] * (stop - start - len(found)))[first - start : stop - start]


def _outside_comments(lines: Sequence[bytes], line: int, ending: str) -> int:
    """The nearest line at or above this one that cannot start in a comment or a long string."""
    above = b"\n".join(lines[max(line - _USUAL_METHOD, 0) : line])
    if ending not in _JAVA_LIKE or b"/*" not in above or b'"""' in above:
        above = b"\n".join(lines[:line])
    blocks, quotes = (
        (_BLOCKS[:1], [b'"""']) if ending in _JAVA_LIKE else (_BLOCKS, [b'"""', b"'''"])
    )
    while opened := [
        *(at for a, b in blocks if (at := above.rfind(a)) >= 0 and above.find(b, at + 2) < 0),
        *(above.rfind(quote) for quote in quotes if above.count(quote) % 2),
    ]:
        cut = above.rfind(b"\n", 0, min(opened) + 1)
        line -= above.count(b"\n", cut + 1) + 1
        above = above[: max(cut, 0)]
    return line


def _java(source: bytes) -> Tokens:
    line: list[bytes] = []
    found = [line]
    for token in _JAVA.findall(source):
        if token == b"\n":
            found.append(line := [])
        elif token[:2] in (b"//", b"/*"):
            for _ in range(token.count(b"\n")):
                found.append(line := [])
        elif token[:3] == b'"""':
            _add_text(found, token)
            line = found[-1]
        else:
            line.append(token)
    return found


def _add_text(found: Tokens, string: bytes) -> None:
    """A string keeps its spaces and its line ends."""
    *ended, last = string.split(b"\n")
    for piece in ended:
        found[-1].append(piece + b"\n")
        found.append([])
    found[-1] += [last] if last else []


def _by_line(pieces: Iterable[tuple[bytes, re.Pattern[bytes] | None]]) -> Tokens:
    found: Tokens = [[]]
    for piece, words in pieces:
        if words is None:
            _add_text(found, piece)
        else:
            first, *rest = map(words.findall, piece.split(b"\n"))
            found[-1] += first
            found += rest
    return found


def _lexed(
    source: bytes, ending: str, midway: bool
) -> Iterator[tuple[bytes, re.Pattern[bytes] | None]]:
    """Code, with the pattern of its words, and strings, with none. Comments become blank."""
    from pygments.token import Comment, String

    words = _WORDS if ending in FREE_FORM | LINE_ENDED | INDENTED else _SPACED
    code: list[str] = []
    depth = 0
    # Latin-1 turns any bytes into text and back.
    for _, kind, value in _lexer(ending, midway).get_tokens_unprocessed(source.decode("latin-1")):
        is_code = kind in Comment.Preproc or kind in Comment.PreprocFile or _DIRECTIVE.match(value)
        is_url = value[:2] == "//" and code[-1:] == [":"]  # in markup
        # Pygments takes any long string that starts a line for a docstring.
        if (kind in Comment and not (is_code or is_url)) or (kind in String.Doc and depth <= 0):
            code.append(" " + "\n" * value.count("\n"))
        elif kind in String or (kind in Comment.Preproc and value.startswith("define")):
            yield "".join(code).encode("latin-1"), words
            yield value.encode("latin-1"), None
            code = []
        else:
            code.append(value)
            depth += (value in ("(", "[", "{")) - (value in (")", "]", "}"))
    yield "".join(code).encode("latin-1"), words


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
