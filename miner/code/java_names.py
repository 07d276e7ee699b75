"""A Java method's signature, which stays the same while its body and its layout change."""

import re

from tree_sitter import Node

_NOISE = re.compile(r"@[\w.]+(?:\s*\([^)]*\))?|\s+")
_METHODS = ("method_declaration", "constructor_declaration")
_SCOPES = ("class", "interface", "enum", "record", "annotation_type", "compact_constructor")
_NAMED = {"enum_constant", *_METHODS, *(f"{kind}_declaration" for kind in _SCOPES)}


def signature(code: bytes, method: Node) -> tuple[str, str]:
    """Its name, and its name with what encloses it and its parameters' types."""
    parts, inner = [_with_parameters(code, method)], method
    while outer := inner.parent:
        if outer.type in _METHODS:
            parts.append(_with_parameters(code, outer))
        elif outer.type in _NAMED:
            parts.append(name_of(code, outer))
        elif outer.type == "object_creation_expression" and inner.type == "class_body":
            parts.append(_erased(_text(code, outer.child_by_field_name("type"))))
        inner = outer
    return name_of(code, method), ".".join(reversed(parts))


def name_of(code: bytes, declaration: Node) -> str:
    return _text(code, declaration.child_by_field_name("name"))


def parameter_types(code: bytes, method: Node) -> list[str]:
    types = []
    for parameters in method.children_by_field_name("parameters"):
        for parameter in parameters.named_children:
            if parameter.type == "formal_parameter":
                parts = map(parameter.child_by_field_name, ("type", "dimensions"))
                types.append("".join(_text(code, part) for part in parts))
            elif parameter.type == "spread_parameter":
                kind = next(part for part in parameter.named_children if part.type != "modifiers")
                types.append(f"{_text(code, kind)}...")
    return list(map(_erased, types))


def _with_parameters(code: bytes, method: Node) -> str:
    return f"{name_of(code, method)}({','.join(parameter_types(code, method))})"


def _text(code: bytes, node: Node | None) -> str:
    written = code[node.start_byte : node.end_byte] if node else b""
    return _NOISE.sub("", written.decode(errors="replace"))


def _erased(kind: str) -> str:
    return re.sub("<.*>", "", kind)
