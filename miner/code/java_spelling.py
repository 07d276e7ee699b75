"""Valid Java that tree-sitter's grammar lacks, spelt so that it parses and counts the same.

Every byte keeps its place and every line its end, so the tree still describes the text as written.
"""

import re
from collections.abc import Callable, Iterator

Respell = Callable[[re.Match[bytes]], bytes]

_BRACKETS = rb"\((?:[^()]|" * 8 + rb"\(\)" + rb")*+\)" * 8  # with others inside them
_ANNOTATIONS = rb"(?:@\w++(?:\.\w++)*+\s*+(?:%b\s*+)?)++" % _BRACKETS
_TYPE = rb"(?:%b|final\s++)*+[\w.]++\s*+(?:<[\w\s.,<>?\[\]]*>)?[\s\[\]]*+" % _ANNOTATIONS
_PATTERN = rb"%b(?:%b|\b\w++)" % (_TYPE, _BRACKETS)


def _filled(filler: bytes) -> Respell:
    return lambda found: re.sub(rb"\S", filler, found[0])


def _plain_pattern(found: re.Match[bytes]) -> bytes:
    """A pattern counts for nothing, so its first and last bytes can stand as `Type name`."""
    return found[1] + b"X" + re.sub(rb"\S", b" ", found[2][1:-1]) + b"x"


_RESPELLINGS: tuple[tuple[bytes, Respell], ...] = (
    (rb"\\u+[0-9a-fA-F]{4}", _filled(b"X")),
    (rb"(?<![\w.])0\d+(?=[.eEfFdD])", _filled(b"1")),
    (rb"\b\d\w*_\w*", lambda number: number[0].replace(b"_", b"0")),
    (rb"\bvalue(?=\s+(?:class|record)\s+\w)", lambda _: b"final"),
    (rb"\b(import\s+)module(?=\s+\w)", lambda found: found[1] + b"static"),
    # Annotations on types: before `...`, and within a qualified name or a list.
    (rb"%b(?=\.\.\.)" % _ANNOTATIONS, _filled(b" ")),
    (rb"(?<=[.<,])\s*+%b" % _ANNOTATIONS, _filled(b" ")),
    # Patterns that are qualified, annotated or final, or several to a case.
    (rb"(\binstanceof\s++)(%b)" % _PATTERN, _plain_pattern),
    (rb"(\bcase\s++)(%b(?:\s*,\s*%b)*+)" % (_PATTERN, _PATTERN), _plain_pattern),
    (rb"(?<=\(\))(?:\s*\[\s*\])+(?=\s*(?:;|default\b))", _filled(b" ")),  # `int sizes()[];`
    # Statements may come before a constructor's call of another.
    (rb"(?<![\w.])(?:super|this)(?=\s*\()", _filled(b"X")),
    (rb"\b(?:open|module|record)(?=\s*:)", _filled(b"X")),  # labels
    # Ordinary names until Java 5 and Java 1.4.
    (rb"\benum\b", _filled(b"X")),
    (rb"\bassert\b", _filled(b"X")),
)


def respellings(code: bytes) -> Iterator[bytes]:
    """Masked code with more and more of it respelt."""
    for pattern, respell in _RESPELLINGS:
        respelt = re.sub(pattern, respell, code)
        if respelt != code:
            yield respelt
        code = respelt
