"""One walk over a Java syntax tree. It enters an expression only if the text says it branches."""

import re
import sys
from bisect import bisect_left
from collections.abc import Callable
from dataclasses import dataclass
from typing import Self

from tree_sitter import Node

from miner.code.columns import DECLARATIONS, UnparsedError
from miner.code.flow import BREAK, CONTINUE, RETURN, STRAIGHT, Flow, either, loop

MAX_DEPTH = 5000
_CALLS_PER_LEVEL = 6
_MAY_BRANCH = re.compile(rb"\?|\{|&&|\|\|")
_ACCESS = {"public": "MethodPublic", "protected": "MethodProtected", "private": "MethodPrivate"}


@dataclass(slots=True)
class Tally:
    """What the walk has counted in one method."""

    first_line: int = 0  # that of its annotations, if any
    name_line: int = 0
    last_line: int = 0
    branches: int = 0  # if, loops, catch and ?:
    cases: int = 0
    switches: int = 0
    logical: int = 0  # && and ||
    nesting: int = 0
    flow: Flow = STRAIGHT


class Walk:
    """The counts of a tree that has no errors and no comments."""

    def __init__(self, code: bytes) -> None:
        self.methods: list[Tally] = []
        self.method_nodes: list[Node] = []
        self.class_nesting: list[int] = []
        self.declared = dict.fromkeys(DECLARATIONS, 0)
        self.declarations = self.statements = 0
        self.declaring_lines = bytearray(code.count(b"\n") + 1)
        self.executing_lines = self.declaring_lines.copy()
        self.method_lines = self.declaring_lines.copy()  # those nearer to a method than a class
        self._code = code
        self._branch_marks = [match.start() for match in _MAY_BRANCH.finditer(code)] + [len(code)]
        self._method = Tally()  # takes what lies outside any method
        self._nesting = self._deepest = self._depth = 0

    def run(self, root: Node) -> Self:
        """Walk the root's children, to the same depth however deep the caller's stack is."""
        limit = sys.getrecursionlimit()
        sys.setrecursionlimit(limit + _CALLS_PER_LEVEL * MAX_DEPTH)
        try:
            self._block(root)
        finally:
            sys.setrecursionlimit(limit)
        return self

    def _visit(self, node: Node) -> Flow:
        visit = _VISITS.get(node.type)
        if visit is None:
            return STRAIGHT
        self._depth += 1
        if self._depth > MAX_DEPTH:
            raise UnparsedError(f"statements nested more than {MAX_DEPTH:,} deep")
        flow = visit(self, node)
        self._depth -= 1
        return flow

    def _block(self, node: Node) -> Flow:
        flow = STRAIGHT
        for child in node.named_children:
            flow = flow.then(self._visit(child))
        return flow

    def _nested(self, node: Node) -> Flow:
        self._nesting += 1
        self._method.nesting = max(self._method.nesting, self._nesting)
        flow = self._visit(node)
        self._nesting -= 1
        return flow

    def _declare(self, node: Node, body: Node | None = None) -> Flow:
        self.declarations += 1
        _mark(self.declaring_lines, node, body)
        return STRAIGHT

    def _type(self, node: Node) -> Flow:
        body = _field(node, "body")
        self._declare(node, body)
        if node.type == "enum_declaration":  # values() and valueOf(), counted as published
            for kind in ("Method", "MethodPublic", "InstanceMethod"):
                self.declared[kind] += 2
        return self._class_body(body)

    def _class_body(self, body: Node) -> Flow:
        method, nesting, deepest = self._method, self._nesting, self._deepest
        self._method, self._nesting, self._deepest = Tally(), 0, 0
        _mark(self.method_lines, body, mark=b"\0")
        self._block(body)
        self.declared["Class"] += 1
        self.class_nesting.append(self._deepest)
        self._method, self._nesting, self._deepest = method, nesting, max(deepest, self._deepest)
        return STRAIGHT

    def _method_declaration(self, node: Node) -> Flow:
        modifiers, body = _modifiers(node), node.child_by_field_name("body")
        self._declare(node, body)
        access = next((_ACCESS[word] for word in modifiers if word in _ACCESS), "MethodDefault")
        scope = "ClassMethod" if "static" in modifiers else "InstanceMethod"
        for kind in ("Function", "Method", access, scope):
            self.declared[kind] += 1
        method = Tally(node.start_point[0], _field(node, "name").start_point[0], node.end_point[0])
        self.methods.append(method)
        self.method_nodes.append(node)
        if body:
            _mark(self.method_lines, body)
            outer, self._method = self._method, method
            method.flow = self._block(body)
            self._method, self._deepest = outer, max(self._deepest, method.nesting)
        return STRAIGHT

    def _field_declaration(self, node: Node) -> Flow:
        kind = "ClassVariable" if "static" in _modifiers(node) else "InstanceVariable"
        self.declared[kind] += len(node.children_by_field_name("declarator"))
        return self._variable(node)

    def _variable(self, node: Node) -> Flow:
        body = None
        for declarator in node.children_by_field_name("declarator"):
            if value := declarator.child_by_field_name("value"):
                _mark(self.executing_lines, value)
                if value.type == "object_creation_expression" and self._may_branch(value):
                    body = value  # an anonymous class marks its own lines
        self._declare(node, body)
        return self._expression(node)

    def _enum_constant(self, node: Node) -> Flow:
        self.declaring_lines[node.start_point[0]] = 1
        return self._expression(node)

    def _initializer(self, node: Node) -> Flow:
        self.declaring_lines[node.start_point[0]] = 1
        return self._block(node)

    def _simple(self, node: Node) -> Flow:
        self.statements += 1
        _mark(self.executing_lines, node)
        return self._expression(node)

    def _header(self, node: Node, body: Node, *expressions: Node) -> Flow:
        self.statements += 1
        _mark(self.executing_lines, node, body)
        return self._expression(*expressions)

    def _if(self, node: Node) -> Flow:
        self._method.branches += 1
        _, condition, taken, *rest = node.children
        before = self._header(node, taken, condition)
        ways = [self._nested(taken), STRAIGHT]
        if rest:
            word, other = rest
            self.executing_lines[word.start_point[0]] = 1
            ways[1] = self._visit(other) if other.type == "if_statement" else self._nested(other)
        return before.then(either(ways, 1))

    def _while(self, node: Node) -> Flow:
        self._method.branches += 1
        _, condition, body = node.children
        return self._header(node, body, condition).then(loop(self._nested(body), may_skip=True))

    def _do(self, node: Node) -> Flow:
        self._method.branches += 1
        _, body, _, condition, _ = node.children
        _mark(self.executing_lines, condition)
        return loop(self._nested(body), may_skip=False).then(self._header(node, body, condition))

    def _for(self, node: Node) -> Flow:
        self._method.branches += 1
        *header, body = node.children
        _mark(self.executing_lines, node, body)
        start, step = node.child_by_field_name("init"), node.child_by_field_name("update")
        is_each = node.type == "enhanced_for_statement"
        declares = start is not None and start.type == "local_variable_declaration"
        self.declarations += is_each or declares
        self.declaring_lines[node.start_point[0]] |= is_each
        self.statements += 1 + (start is not None and not declares) + (step is not None)
        return self._expression(*header).then(loop(self._nested(body), may_skip=True))

    def _switch(self, node: Node) -> Flow:
        self._method.switches += 1
        _, subject, body = node.children
        return self._header(node, body, subject).then(self._nested(body))

    def _cases(self, body: Node) -> Flow:
        ends, falling, cases, has_default = [], 0, 0, False
        groups = body.named_children
        for group in groups:
            labels = [part for part in group.named_children if part.type == "switch_label"]
            for label in labels:
                _mark(self.executing_lines, label)
                self._expression(label)
                is_default = self._code.startswith(b"default", label.start_byte)
                has_default, cases = has_default or is_default, cases + (not is_default)
            if len(labels) == group.named_child_count and group is not groups[-1]:
                continue  # labels in a row are one way in
            flow = Flow(falling + 1).then(self._block(group))
            if group.type == "switch_rule":
                flow = flow.then(BREAK)
            falling = flow.onward
            ends.append(flow._replace(onward=flow.breaks, breaks=0))
        self._method.cases += cases
        return either([*ends, Flow(falling + (not has_default))], cases)

    def _try(self, node: Node) -> Flow:
        body = _field(node, "body")
        resources = node.children_by_field_name("resources")
        before = self._header(node, body, *resources)
        ways, after = [self._nested(body)], STRAIGHT
        for clause in node.named_children:
            if clause.type in ("catch_clause", "finally_clause"):
                block = clause.children[-1]
                _mark(self.executing_lines, clause, block)
                if clause.type == "catch_clause":
                    ways.append(self._nested(block))
                else:
                    after = self._nested(block)
        self._method.branches += len(ways) - 1
        return before.then(either(ways, len(ways) - 1)).then(after)

    def _synchronized(self, node: Node) -> Flow:
        _, lock, body = node.children
        return self._header(node, body, lock).then(self._block(body))

    def _may_branch(self, node: Node) -> bool:
        return self._branch_marks[bisect_left(self._branch_marks, node.start_byte)] < node.end_byte

    def _expression(self, *parts: Node) -> Flow:
        """A loop, not recursion: a long chain of + or of calls is a very deep tree."""
        flow, waiting = STRAIGHT, list(filter(self._may_branch, parts))
        while waiting:
            node = waiting.pop()
            match node.type:
                case "class_body" | "block":  # a lambda's paths are not its method's
                    self._visit(node)
                case "switch_expression":
                    flow = flow.then(Flow(self._visit(node).paths))
                case "&&" | "||":
                    self._method.logical += 1
                case kind:
                    self._method.branches += kind == "ternary_expression"
                    waiting += filter(self._may_branch, node.children)
        return flow


def _field(node: Node, name: str) -> Node:
    child = node.child_by_field_name(name)
    assert child, "a tree without errors has every field that its grammar requires"
    return child


def _modifiers(node: Node) -> list[str]:
    first = node.children[0]
    return (
        [(word.children or [word])[0].type for word in first.children]
        if first.type == "modifiers"
        else []
    )


def _mark(lines: bytearray, node: Node, body: Node | None = None, mark: bytes = b"\1") -> None:
    """Mark a node's lines, or those up to where its body opens."""
    first, last = node.start_point[0], body.start_point[0] if body else node.end_point[0]
    lines[first : last + 1] = mark * (last + 1 - first)


def _jump(kind: Flow) -> Callable[[Walk, Node], Flow]:
    return lambda walk, node: walk._simple(node).then(kind)


_KINDS: dict[str, Callable[[Walk, Node], Flow]] = {
    "block enum_body_declarations labeled_statement": Walk._block,
    "import_declaration package_declaration": Walk._declare,
    "class_declaration interface_declaration enum_declaration": Walk._type,
    "record_declaration annotation_type_declaration": Walk._type,
    "class_body": Walk._class_body,
    "method_declaration annotation_type_element_declaration": Walk._method_declaration,
    "constructor_declaration compact_constructor_declaration": Walk._method_declaration,
    "field_declaration constant_declaration": Walk._field_declaration,
    "local_variable_declaration": Walk._variable,
    "enum_constant": Walk._enum_constant,
    "static_initializer": Walk._initializer,
    "expression_statement explicit_constructor_invocation": Walk._simple,
    "assert_statement throw_statement": Walk._simple,
    "return_statement": _jump(RETURN),
    "break_statement yield_statement": _jump(BREAK),
    "continue_statement": _jump(CONTINUE),
    "if_statement": Walk._if,
    "while_statement": Walk._while,
    "do_statement": Walk._do,
    "for_statement enhanced_for_statement": Walk._for,
    "switch_expression": Walk._switch,
    "switch_block": Walk._cases,
    "try_statement try_with_resources_statement": Walk._try,
    "synchronized_statement": Walk._synchronized,
}
_VISITS = {kind: visit for kinds, visit in _KINDS.items() for kind in kinds.split()}
