"""Which lines only bring in names from elsewhere, or say which package a file is in."""

import re
from functools import cache

from miner.code.syntaxes import C_FAMILY, JAVASCRIPT, PYTHON
from miner.code.tokens import Source

_USUAL = r"(?:import|package)\s+(?![\s=(.])"
_INCLUDE = r"\#\s*(?:include|import)\b"
_STARTS = {
    **dict.fromkeys((*C_FAMILY, ".m"), rf"{_INCLUDE}|using\s+namespace\b|using\s[\w\s:]+;"),
    **dict.fromkeys(PYTHON, r"c?import\s|from\s[\w\s.]+\bc?import\b"),
    **dict.fromkeys(
        JAVASCRIPT,
        r"""import\b\s*+[^(.:]|(?:const|let|var)\b[^=]+=\s*require\s*\([^()]*\)[\s\w.]*;?\s*$""",
    ),
    **dict.fromkeys((".pl", ".pm"), r"(?:use|require|package)\s+[A-Z]"),
    ".cs": r"(?:global\s+)?using\s+(?:static\s+)?[\w\s.]+(?:=[\w\s.<>,]+)?;",
    ".go": r"(?:import|package)\b",
    ".php": r"(?:use|namespace)\s+[\w\\]|(?:require|include)(?:_once)?\b",
    ".rb": r"require(?:_relative)?\b",
    ".rs": r"(?:pub\s*(?:\([^)]*\)\s*)?)?(?:use|extern\s+crate)\b",
}


def is_import(code: bytes, ending: str) -> bool:
    """Whether a line starts an import. It may be as written, or its tokens parted by spaces."""
    return bool(_start(ending).match(code))


def import_lines(source: Source) -> set[int]:
    """The numbers of all the lines of a text's imports, which may run on in brackets."""
    found, depth, starts = set(), 0, _start(source.ending).match
    for number, code in enumerate(source.uncommented(strings=False), 1):
        if code and (depth > 0 or starts(code)):
            found.add(number)
            depth = max(depth + sum(map(code.count, b"({")) - sum(map(code.count, b")}")), 0)
    return found


@cache
def _start(ending: str) -> re.Pattern[bytes]:
    return re.compile(rf"\s*+(?:{_STARTS.get(ending, _USUAL)})".encode())
