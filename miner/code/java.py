"""Java's metrics, from its text and its tree-sitter syntax tree.

One version of a file shares most of its members with the last. So a class is read member by member,
and recent members are remembered. Whatever cannot be cut up that way is read whole.
"""

import re
from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple

from miner.code.columns import (
    DECLARATIONS,
    LINES,
    UnparsedError,
    Values,
    average_lines,
    complexity,
    spread,
)
from miner.code.java_methods import method_values
from miner.code.java_parsing import parse, parse_members
from miner.code.java_plain import shape
from miner.code.java_syntax import Walk
from miner.code.java_text import Lines, mask, outline, remembered, split_class

_PLAIN_IMPORT = re.compile(rb"\nimport (?:static )?[a-z]\w*(?:\.[^\W\d]\w*)+(?:\.\*)?;(?=\n)")

_TEXT_COUNTS = (*(f"Count{name}" for name in LINES), "CountSemicolon")
_COUNTS = (
    *_TEXT_COUNTS,
    *("CountLineCodeDecl", "CountLineCodeExe", "CountStmt", "CountStmtDecl", "CountStmtExe"),
    *(f"CountDecl{name}" for name in DECLARATIONS),
)
_COMPLEXITIES = ("Cyclomatic", "CyclomaticModified", "CyclomaticStrict", "Essential")
_PER_METHOD = (*LINES, *_COMPLEXITIES, "CountPath", "MaxNesting")


class _Part(NamedTuple):
    counts: Sequence[int]  # in the order of _COUNTS
    methods: Sequence[Sequence[int]]  # each in the order of _PER_METHOD
    class_nesting: Sequence[int]


def measure(source: bytes) -> tuple[Values, str]:
    problem = ""
    try:
        found = _add_up(_parts(source))
    except UnparsedError as error:
        found = dict(zip(_TEXT_COUNTS, Lines(mask(source)).totals(), strict=True))
        problem = str(error)
    code_lines, comment_lines = found["CountLineCode"], found["CountLineComment"]
    found["RatioCommentToCode"] = round(comment_lines / code_lines, 2) if code_lines else 0
    return found, problem


def _parts(source: bytes) -> list[_Part]:
    if cut := split_class(outline(source)):
        head, imports = _PLAIN_IMPORT.subn(b"", cut[0])
        with suppress(UnparsedError):
            parts = list(map(_members, cut[1]))
            deepest = max((method[-1] for part in parts for method in part.methods), default=0)
            heading = _whole(head)._replace(class_nesting=[deepest])
            return [heading, *[_whole(b"import a.B;\n")] * imports, *parts]
    return [_whole(mask(source))]


@remembered(16)
def _whole(code: bytes) -> _Part:
    return _part(Walk(code).run(parse(code)), Lines(code))


@remembered(2048)
def _members(code: bytes) -> _Part:
    reduced = shape(code)
    walk = _walk_members(reduced.code)
    if all(walk.method_lines[line] for line in reduced.statements):
        return _part(walk, Lines(code), reduced.statements, reduced.declarations)
    return _part(_walk_members(code), Lines(code))


@remembered(1024, largest=512)
def _walk_members(code: bytes) -> Walk:
    wrapped, body = parse_members(code)
    return Walk(wrapped).run(body)


def _part(
    walk: Walk, lines: Lines, taken: Sequence[int] = (), taken_declaring: Sequence[int] = ()
) -> _Part:
    """`taken` are the lines of the statements that the walk was spared."""
    declaring, executing = walk.declaring_lines.copy(), walk.executing_lines.copy()
    for line in taken:
        executing[line] = 1
    for line in taken_declaring:
        declaring[line] = 1
    declarations = walk.declarations + len(taken_declaring)
    statements = walk.statements + len(taken) - len(taken_declaring)
    counts = (
        *lines.totals(),
        *lines.count_marked(declaring, executing),
        *(declarations + statements, declarations, statements),
        *walk.declared.values(),
    )
    return _Part(counts, [method_values(m, lines) for m in walk.methods], walk.class_nesting)


def _add_up(parts: list[_Part]) -> Values:
    counts = map(sum, zip(*[part.counts for part in parts], strict=True))
    found: Values = dict(zip(_COUNTS, counts, strict=True))
    rows = [method for part in parts for method in part.methods]
    columns = zip(*rows, strict=True) if rows else [()] * len(_PER_METHOD)
    methods = dict(zip(_PER_METHOD, columns, strict=True))
    for name in LINES:
        found[f"Avg{name}"] = average_lines(methods[name])
    implicit = int(found["CountDeclMethod"] - found["CountDeclFunction"])
    for name in _COMPLEXITIES:
        found |= complexity(name, methods[name], implicit)
    # The published spread of nesting takes each class, and the file, as one more item.
    classes = [nesting for part in parts for nesting in part.class_nesting]
    nesting = [*methods["MaxNesting"], *classes, max(classes, default=0)]
    return found | spread("MaxNesting", nesting) | spread("CountPath", methods["CountPath"])
