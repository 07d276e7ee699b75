"""Methods from tree-sitter's syntax trees, for the common languages other than Java."""

from dataclasses import dataclass
from itertools import accumulate

from tree_sitter import Node, Parser, QueryCursor

from miner.code.columns import METHOD_COLUMNS, Method, UnparsedError
from miner.code.grammars import GRAMMARS, Grammar, loaded
from miner.code.preprocessor import without_directives
from miner.code.signatures import callback_names, names, parameters
from miner.code.tokens import Source

_PREPROCESSED = ("c", "cpp", "c_sharp")
_MACROS_DEEP = 3
_STATEMENTS = ("if", "else", "for", "while", "switch", "do", "return")
_WRAPPERS = ("decorated_definition", "template_declaration", "export_statement")
_ABOVE = ("decorator", "attribute_item", "comment", "line_comment", "block_comment")


@dataclass
class _Scope:
    node: Node
    names: list[str]  # with those of the scopes around it
    method: int | None = None  # the number of itself, or else of the nearest method around it
    decisions: int = 0


def methods(source: Source) -> list[Method]:
    """Those that the grammar can make out: a small error spoils no other place."""
    grammar = GRAMMARS[source.ending]
    is_preprocessed = grammar.module in _PREPROCESSED
    code = b"\n".join([*(without_directives(source) if is_preprocessed else source.lines), b""])
    code_above = [0, *accumulate(map(bool, source.uncommented()))]
    found = []
    for scope in _methods(_captures(code, grammar), grammar):
        node = scope.node
        start, last = node.start_point[0] + 1, min(_last_line(node), len(source.lines))
        own = parameters(node, types=grammar.has_overloads)
        known = {
            "CountLine": last - start + 1,
            "CountLineCode": code_above[last] - code_above[start - 1],
            "CyclomaticStrict": 1 + scope.decisions,
            "CountParameters": len(own),
        }
        signature = f"{'.'.join(scope.names)}({','.join(own)})"
        values = tuple(map(known.get, METHOD_COLUMNS))
        found.append(Method(scope.names[-1], signature, _first_line(node), last, values))
    return found


def _captures(code: bytes, grammar: Grammar) -> dict[str, list[Node]]:
    """Rust's parser skips what a macro is given, so one that holds functions is unwrapped."""
    language, query = loaded(grammar)
    for _ in range(_MACROS_DEEP + 1):
        root = Parser(language).parse(code).root_node
        captures = QueryCursor(query).captures(root)
        wrapping = list(filter(_holds_functions, captures.pop("macro", [])))
        if not wrapping:
            break
        unwrapped = bytearray(code)
        for macro in wrapping:
            for at in (
                *range(macro.start_byte, macro.children[-1].start_byte + 1),
                macro.end_byte - 1,
            ):
                unwrapped[at] = code[at] if code[at] == ord("\n") else ord(" ")
        code = bytes(unwrapped)
    unread = [node for node in (root, *root.children) if node.is_error]
    if 2 * sum(node.end_byte - node.start_byte for node in unread) > len(code):
        raise UnparsedError(f"syntax error near line {unread[0].start_point[0] + 1}")
    return captures


def _holds_functions(macro: Node) -> bool:
    written = macro.text or b""
    if b"fn " not in written or not written.endswith(b"}") or not macro.parent:
        return False
    return macro.parent.type in ("source_file", "declaration_list")


def _methods(captures: dict[str, list[Node]], grammar: Grammar) -> list[_Scope]:
    """One pass down the file, with the scopes that are open. A decision is its nearest method's."""
    nodes = [(node, role) for role, own in captures.items() for node in own]
    nodes.sort(key=lambda pair: (pair[0].start_byte, -pair[0].end_byte))
    found: list[_Scope] = []
    around: list[_Scope] = []
    for node, role in nodes:
        while around and around[-1].node.end_byte <= node.start_byte:
            around.pop()
        outer_names, method = (around[-1].names, around[-1].method) if around else ([], None)
        if role == "decision":
            if method is not None:
                found[method].decisions += 1
        elif own := _own_names(node, role, grammar, is_inner=method is not None):
            scope = _Scope(node, outer_names + own, method)
            around.append(scope)
            if role != "scope":
                scope.method = len(found)
                found.append(scope)
    return found


def _own_names(node: Node, role: str, grammar: Grammar, *, is_inner: bool) -> list[str]:
    """None for what is only a part of the code around it."""
    if is_inner and grammar.module in ("c", "go"):
        return []  # in C, a loop that is a macro looks like a function
    own = names(node)
    if grammar.module in ("c", "cpp") and own:
        is_loop = is_inner and node.parent and node.parent.type == "compound_statement"
        return [] if is_loop or own[-1] in _STATEMENTS else own
    return callback_names(node) if role == "lambda" and not own and not is_inner else own


def _first_line(node: Node) -> int:
    """That of its decorators or attributes, or of the name that it is given."""
    holder = node.parent
    while holder and (holder.type in _WRAPPERS or holder.child_by_field_name("value") == node):
        node, holder = holder, holder.parent
    above = node.prev_sibling
    while above and above.type in _ABOVE:
        if not above.type.endswith("comment"):
            node = above
        above = above.prev_sibling
    return node.start_point[0] + 1


def _last_line(node: Node) -> int:
    """That of its last code: Python's grammar gives a block the comments that follow it."""
    while code := [child for child in node.children if not child.is_extra]:
        node = code[-1]
        if node.type in ("compound_statement", "statement_block"):
            break
    return node.end_point[0] + 1
