"""Parsing masked Java with tree-sitter. A tree that is given back has no errors."""

import tree_sitter_java
from tree_sitter import Language, Node, Parser

from miner.code.columns import UnparsedError
from miner.code.java_spelling import respellings

_PARSER = Parser(Language(tree_sitter_java.language()))


def parse_members(code: bytes) -> tuple[bytes, Node]:
    """The code of a class that has only these, and its body."""
    wrapped = b"class X{" + code
    classes = parse(wrapped).named_children
    if len(classes) > 1:
        raise UnparsedError("more than one class")
    return wrapped, classes[0].children[-1]


def parse(code: bytes) -> Node:
    root = _PARSER.parse(code).root_node
    if not root.has_error:
        return root
    for respelt in respellings(code):
        other = _PARSER.parse(respelt).root_node
        if not other.has_error:
            return other
    while broken := next((child for child in root.children if child.has_error), None):
        root = broken
    raise UnparsedError(f"Java syntax error near line {root.start_point[0] + 1}")
