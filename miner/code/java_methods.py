"""A Java file's methods. Like its metrics, they are read member by member where they can be."""

from collections.abc import Iterator
from contextlib import suppress

from tree_sitter import Node

from miner.code.columns import Method, UnparsedError
from miner.code.java_names import name_of, parameter_types, signature
from miner.code.java_parsing import parse, parse_members
from miner.code.java_syntax import Tally, Walk
from miner.code.java_text import Lines, mask, remembered, split_class, stretches


def methods(source: bytes) -> list[Method]:
    code = mask(source, ascii_names=False)
    if cut := split_class(stretches(code)):
        with suppress(UnparsedError):
            return list(_methods_by_members(*cut))
    try:
        return _methods(code, parse(code))
    except UnparsedError:
        return _methods(code := mask(source), parse(code))


def _methods_by_members(head: bytes, members: list[bytes]) -> Iterator[Method]:
    owner, above = _class_name(head), head.count(b"\n") - 1
    for code in members:
        for name, whole, first, last, values, _ in _members_methods(code):
            yield Method(name, owner + whole.removeprefix("X"), above + first, above + last, values)
        above += code.count(b"\n")


@remembered(16)
def _class_name(head: bytes) -> str:
    last = parse(head).named_children[-1]
    if last.type != "class_declaration":
        raise UnparsedError("no class")
    return name_of(head, last)


@remembered(4096)
def _members_methods(code: bytes) -> list[Method]:
    """Their signatures start with X, which stands for the class."""
    return _methods(*parse_members(b"\n" + code))  # a line of its own for the class


def _methods(code: bytes, root: Node) -> list[Method]:
    walk, lines = Walk(code).run(root), Lines(code)
    found = []
    for node, tally in zip(walk.method_nodes, walk.methods, strict=True):
        name, whole = signature(code, node)
        values = *method_values(tally, lines), len(parameter_types(code, node))
        found.append(Method(name, whole, tally.first_line + 1, tally.last_line + 1, values))
    return found


def method_values(method: Tally, lines: Lines) -> tuple[int, ...]:
    """A method's lines take in the comments above it, but not its annotations."""
    size, blank, code, comment = lines.count(method.name_line, method.last_line + 1)
    above = lines.comments_above(method.first_line)
    plain, modified = 1 + method.branches + method.cases, 1 + method.branches + method.switches
    return (
        *(size + above, blank, code, comment + above),
        *(plain, modified, plain + method.logical, method.flow.essential),
        *(method.flow.paths, method.nesting),
    )
