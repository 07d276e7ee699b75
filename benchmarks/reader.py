"""The reader beside real parsers, on the newest files of five projects.

Comments and strings are compared with tree-sitter's, and Python's methods with those of `ast`.
"""

import ast
import re
from collections.abc import Iterator
from pathlib import Path

from tree_sitter import Node, Parser

from benchmarks.measure import repos
from miner.code import methods
from miner.code.grammars import GRAMMARS, loaded
from miner.code.scanner import scan
from miner.code.syntaxes import Kind
from miner.git.contents import read_blobs
from miner.git.repository import open_repository, text

PROJECTS = ("flask", "gin", "ripgrep", "vite", "curl")
_STRINGS = {
    *("string", "string_literal", "raw_string_literal", "interpreted_string_literal"),
    *("char_literal", "rune_literal", "template_string", "regex"),
}
_CODE, _COMMENT, _STRING = b"c", b"/", b'"'


def run(work: Path) -> list[dict[str, object]]:
    rows = []
    for project in PROJECTS:
        lines = differing = python = unlike = 0
        for path, content in files(repos() / f"{project}.git"):
            lines += len(content.splitlines())
            differing += len(differing_lines(content, Path(path).suffix))
            if path.endswith(".py"):
                theirs = ast_methods(content)
                python += len(theirs)
                unlike += len(theirs ^ {(m.name, m.first, m.last) for m in methods(path, content)})
        rows.append(
            {
                "project": project,
                "lines": lines,
                "differing": differing,
                "agreement": f"{1 - differing / lines:.3%}",
                "python_methods": python,
                "unlike_ast": unlike,
            }
        )
    return rows


def files(repo: Path) -> Iterator[tuple[str, bytes]]:
    with open_repository(str(repo), update=False) as repository:
        listing = text(repository.run("ls-tree", "-rz", repository.head)).split("\0")[:-1]
        entries = (entry.split("\t", 1) for entry in listing)
        paths = {about.split()[2]: path for about, path in entries if Path(path).suffix in GRAMMARS}
        for blob, content in read_blobs(repository, paths):
            yield paths[blob], content


def differing_lines(content: bytes, ending: str) -> list[bytes]:
    """Those with any byte but space that is code, comment or string to only one of the two."""
    ours, theirs = bytearray(_CODE * len(content)), bytearray(_CODE * len(content))
    for start, stop, kind in scan(content, ending):
        ours[start:stop] = (_STRING if kind is Kind.STRING else _COMMENT) * (stop - start)
    _paint(theirs, content, 0, Parser(loaded(GRAMMARS[ending])[0]))
    found = []
    for line in re.finditer(rb".+", content):
        own = slice(*line.span())
        marks = zip(line[0], ours[own], theirs[own], strict=True)
        if ours[own] != theirs[own] and any(a != b and byte > 32 for byte, a, b in marks):
            found.append(line[0])
    return found


def _paint(kinds: bytearray, content: bytes, offset: int, parser: Parser) -> None:
    """A string's prefix, a regular expression's flags and a template's holes are code."""

    def paint(start: int, stop: int, kind: bytes) -> None:
        kinds[offset + start : offset + stop] = kind * (stop - start)

    waiting = [parser.parse(content).root_node]
    while waiting:
        node = waiting.pop()
        start, stop, written = node.start_byte, node.end_byte, node.text or b""
        if node.type.endswith("comment") or node.type == "hash_bang_line" or _is_docstring(node):
            paint(start, stop, _COMMENT)
        elif node.type in _STRINGS and node.is_named:
            prefix = len(re.match(rb"\w*", written)[0])
            flags = len(written.rpartition(b"/")[2]) if node.type == "regex" else 0
            paint(start + prefix, stop - flags, _STRING)
            waiting += [part for part in node.children if part.type == "template_substitution"]
        elif node.type == "preproc_arg":  # the grammar leaves a macro's text unread
            _paint(kinds, written.replace(b"#", b" "), offset + start, parser)
        else:
            if node.type == "template_substitution":
                paint(start + 2, stop - 1, _CODE)
            waiting += node.children


def _is_docstring(node: Node) -> bool:
    is_statement = node.type == "expression_statement" and node.parent.type in ("module", "block")
    return is_statement and [part.type for part in node.children] == ["string"]


def ast_methods(content: bytes) -> set[tuple[str, int, int]]:
    return {
        (node.name, min(part.lineno for part in [node, *node.decorator_list]), node.end_lineno)
        for node in ast.walk(ast.parse(content))
        if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef)
    }
