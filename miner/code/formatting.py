"""Seeing through what Black, Prettier, gofmt and rustfmt do besides layout.

They change quotes, and add or drop commas, semicolons and brackets. Any of these can also be a fix,
so the two versions' syntax trees must be the same.
"""

import re
from collections.abc import Iterator, Sequence

from tree_sitter import Node, Parser

from miner.code.grammars import GRAMMARS, loaded

_IMPORTS = {"import_statement", "import_from_statement", "import_declaration", "use_declaration"}
_BLOCKS = {"program", "statement_block", "switch_case", "switch_default"}
_TEXTS = {"template_string", "string_literal", "raw_string_literal", "interpreted_string_literal"}
_TUPLES = {"tuple", "expression_list", "tuple_pattern", "pattern_list"}
# A comma after the only item of one of these makes it a tuple.
_NEEDS_COMMA = {*_TUPLES, "subscript", "tuple_expression", "tuple_type", "token_tree"}
_OPTIONAL_BRACKETS = {*_TUPLES, "with_clause", "formal_parameters"}
_NO_STRUCTURE = {"formal_parameters", "required_parameter"}  # `(a) => 1` is `a => 1`
_ATOMS = {"identifier", "string", "jsx_element", "jsx_self_closing_element"}
_OPERATION = re.compile(r".*_(?:operator|expression)|attribute|call|await|subscript|lambda")
_STRING = re.compile(rb"""(\w*)("{3}|'{3}|.)(.*)\2""", re.DOTALL)


def have_same_tree(before: Sequence[bytes], after: Sequence[bytes], ending: str) -> bool | None:
    """None if either has a syntax error. Imports and comments are not compared."""
    parser = Parser(loaded(GRAMMARS[ending])[0])
    old, new = (parser.parse(b"\n".join([*lines, b""])).root_node for lines in (before, after))
    if old.has_error or new.has_error:
        return None
    shared = {node.text for node in old.children} & {node.text for node in new.children}

    def form(root: Node) -> list[object]:
        statements = _parts(root)
        return [s.text if s.text in shared else list(_flattened(s)) for s in statements]

    return form(old) == form(new)


def _flattened(root: Node) -> Iterator[object]:
    """Each node's kind, its parts and an end mark. A loop, since a tree can be very deep."""
    waiting: list[Node | None] = [root]
    while waiting:
        node = waiting.pop()
        if node is None:
            yield None
        elif node.type == "string" and node.is_named:
            yield _unquoted(node.text or b"")
        elif node.type == "jsx_text":
            yield _shown(node)
        elif node.type in _TEXTS or not node.child_count:
            yield node.text
        elif _is_needless_bracket(node):
            waiting += [part for part in node.named_children if not part.is_extra]
        elif node.type in _NO_STRUCTURE:
            waiting += reversed(_parts(node))
        else:
            yield "tuple" if node.type in _TUPLES else node.type
            waiting += [None, *reversed(_parts(node))]


def _parts(node: Node) -> list[Node]:
    parts = [part for part in node.children if not _is_idle(part, node)]
    commas = [at for at, part in enumerate(parts) if part.type == ","]
    if commas and all(part.type in ")]}>" for part in parts[commas[-1] + 1 :]):
        is_tuple = len(commas) == 1 and node.type in _NEEDS_COMMA
        follows_item = parts[commas[-1] - 1].type not in ",["  # `[a,,]` has a hole
        if follows_item and not is_tuple:
            del parts[commas[-1]]
    if node.type in _OPTIONAL_BRACKETS:
        return [part for part in parts if part.type not in ("(", ")")]
    return parts


def _is_idle(node: Node, parent: Node) -> bool:
    match node.type:
        case ";":  # the tree shows where statements end
            return not parent.type.startswith("for_")
        case ",":
            return parent.type in ("object_type", "interface_body")
        case "empty_statement":
            return parent.type in _BLOCKS
        case "expression_statement":  # a docstring
            is_string = [part.type for part in node.children] == ["string"]
            return is_string and parent.type in ("module", "block")
        case "argument_list":
            return parent.type == "class_definition" and not node.named_child_count
        case "jsx_text":
            return not _shown(node)
    return node.is_extra or node.type in _IMPORTS


def _is_needless_bracket(node: Node) -> bool:
    """Around an operand they are kept, so that nothing rests on a grammar's precedences."""
    if node.type != "parenthesized_expression" or not node.parent:
        return False
    around = node.parent.type
    if "assignment" in around or around == node.type or not _OPERATION.fullmatch(around):
        return True
    return all(part.type in _ATOMS for part in node.named_children)


def _unquoted(string: bytes) -> tuple[bytes, bytes]:
    parts = _STRING.fullmatch(string.replace(b"\r\n", b"\n"))
    if not parts:
        return b"", string
    prefix, text = parts[1].lower(), parts[3]
    if b"r" not in prefix:
        text = re.sub(rb"""\\(["'])|(\\.)""", rb"\1\2", text)
    return prefix, text


def _shown(text: Node) -> bytes:
    """Markup drops the space around a line end, and puts one between words that it parts."""
    return b" ".join(filter(None, re.split(rb"\s*\n\s*", text.text or b"")))
