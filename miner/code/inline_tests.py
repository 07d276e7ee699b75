"""Tests that are written inside a source file, as Rust's are."""

import re
from collections.abc import Sequence

from miner.code.syntaxes import JAVASCRIPT
from miner.code.tokens import read

_RUST = rb"""\#!?\[ \s* (?:
    cfg \s*\( \s* (?: (?:test|doctest) \s*\)
        | all \s*\( (?: (?: [^()] | \([^()]*\) )*? , )? \s* test \s* [,)] )
    | (?:\w+::)* (?:test|bench|rstest|test_case|quickcheck|proptest|wasm_bindgen_test) \s* [\](]
)"""
# A word that a file with tests must hold, and how one starts.
_STARTS = {
    ".rs": (rb"test|bench|quickcheck", _RUST),
    ".zig": (rb"test", rb"test\b"),
    ".d": (rb"unittest", rb"(?:@\w+\s+)*unittest\b"),
    **dict.fromkeys(JAVASCRIPT, (rb"\.vitest", rb"if\s*\(\s*import\.meta\.vitest\s*\)")),
}
ENDINGS = frozenset(_STARTS)
_MARK = re.compile(rb"[()\[\]{};,]")
# A comma ends a field or a match's arm, but not these, whose type parameters may hold one.
_ITEM = re.compile(rb"\b(?:fn|impl|struct|enum|trait|type|const|static|let)\b")


def inline_tests(lines: Sequence[bytes], ending: str) -> list[range]:
    """The numbers of the lines of each test, or module of tests, from the top down."""
    if ending not in _STARTS or not re.search(_STARTS[ending][0], b"\n".join(lines)):
        return []
    masked = read(lines, ending).uncommented(strings=False)
    code = b"\n".join(masked)
    starts = re.compile(rb"^[ \t]*+(?:%b)" % _STARTS[ending][1], re.VERBOSE | re.MULTILINE)
    found, at, last = [], 0, 1
    while start := starts.search(code, at):
        first = last + code.count(b"\n", at, start.start())
        at = _end(code, start.start(), is_inner=b"#!" in start[0])
        last = first + code.count(b"\n", start.start(), at)
        while first > 1 and masked[first - 2].lstrip().startswith(b"#["):
            if not masked[first - 2].endswith(b"]"):
                break
            first -= 1
        found.append(range(first, last + 1))
    return found


def inline_test_lines(lines: Sequence[bytes], ending: str) -> set[int]:
    return {number for test in inline_tests(lines, ending) for number in test}


def without_tests(lines: Sequence[bytes], ending: str) -> Sequence[bytes]:
    """The same lines, with those of tests made blank."""
    tests = inline_test_lines(lines, ending)
    return [b"" if n in tests else line for n, line in enumerate(lines, 1)] if tests else lines


def _end(code: bytes, start: int, *, is_inner: bool) -> int:
    """Where the item ends. An inner attribute speaks of the whole block that it is in."""
    depth = 0
    for mark in _MARK.finditer(code, start):
        depth += (mark[0] in b"([{") - (mark[0] in b")]}")
        if depth < 0:
            return start + len(code[start : mark.start()].rstrip())
        if depth or is_inner:
            continue
        if mark[0] in b"};" or (mark[0] == b"," and not _ITEM.search(code, start, mark.start())):
            return mark.end()
    return len(code)
