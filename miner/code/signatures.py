"""The names of methods, of their parameters and of what encloses them, in a syntax tree."""

import re

from tree_sitter import Node

# What gives its name to the function, class or object that it holds, and the field with the name.
_NAMERS = {
    **dict.fromkeys(("variable_declarator", "public_field_definition", "var_spec"), "name"),
    **dict.fromkeys(("pair", "keyed_element"), "key"),
    "assignment_expression": "left",
}
_WRAPPERS = {
    *("parenthesized_expression", "as_expression", "satisfies_expression"),
    *("expression_list", "literal_element"),
}
_NO_PARAMETERS = {"comment", "keyword_separator", "positional_separator", "attribute_item"}
_LONGEST_NAME = 80


def text(node: Node | None) -> str:
    """On one line, with spaces only between words."""
    written = (node.text or b"") if node else b""
    spaced = " ".join(written.decode(errors="replace").split())
    return re.sub(r" (?!\w)|(?<!\w) ", "", spaced) if " " in spaced else spaced


def names(node: Node) -> list[str]:
    """A method's or a scope's name, after any that it says it belongs to; none if it has none."""
    field = node.child_by_field_name
    if field("declarator"):
        return _declared_names(node)
    if node.type == "impl_item":
        owner = _erased(text(field("type")))
        return [f"<{owner} as {text(field('trait'))}>" if field("trait") else owner]
    if receiver := field("receiver"):
        owners = [text(own.child_by_field_name("type")) for own in receiver.named_children]
        return [*(_erased(owner).strip("*()") for owner in owners), text(field("name"))]
    if node.type.endswith("operator_declaration"):
        return [f"operator {text(field('operator') or field('type'))}"]
    if node.type == "indexer_declaration":
        return ["this[]"]
    if field("name"):
        return ["~" * (node.type == "destructor_declaration") + text(field("name"))]
    return _given_names(node)


def _given_names(node: Node) -> list[str]:
    holder = _holder(node)
    if holder and holder.type == "export_statement":
        return ["default"]
    if not holder or holder.type not in _NAMERS:
        return []
    name = text(holder.child_by_field_name(_NAMERS[holder.type]))[:_LONGEST_NAME].strip("\"'")
    return [part for part in name.split(".") if part not in ("", "prototype", "this")]


def callback_names(node: Node) -> list[str]:
    """For a function that is an argument: what the result is called, or else the call."""
    arguments = _holder(node)
    if not arguments or not arguments.type.startswith("argument") or not arguments.parent:
        return []
    call = arguments.parent
    function = call.child_by_field_name("function") or call.child_by_field_name("constructor")
    if function and function.end_byte - function.start_byte > _LONGEST_NAME:
        function = function.child_by_field_name("property")  # the last of a chain of calls
    called = text(function)
    titles = [text(first) for first in arguments.named_children[:1] if "string" in first.type]
    return _given_names(call) or [" ".join([called or "callback", *titles])[:_LONGEST_NAME]]


def _holder(node: Node) -> Node | None:
    holder = node.parent
    while holder and holder.type in _WRAPPERS:
        holder = holder.parent
    return holder


def _declarators(node: Node) -> list[Node]:
    """C wraps a name in its pointers, brackets and parameters. These are they, from outside in."""
    found = []
    inner = node.child_by_field_name("declarator")
    while inner:
        found.append(inner)
        is_bare = inner.type.endswith(("parenthesized_declarator", "reference_declarator"))
        if is_bare and inner.named_children:
            inner = inner.named_children[-1]
        else:
            inner = inner.child_by_field_name("declarator")
    return found


def _declared_names(node: Node) -> list[str]:
    declarators = _declarators(node)
    if [d.type for d in declarators] == ["parenthesized_declarator", "identifier"]:
        is_macro = text(node.child_by_field_name("type")).isupper()  # as in `HANDLER(name) {`
        return [text(declarators[1])] if is_macro else []
    name = next((d for d in declarators if not d.type.endswith("declarator")), None)
    owners, word, operator = re.split(r"(\boperator\b|$)", text(name), maxsplit=1)
    *scopes, last = _erased(owners).split("::")
    if not (word or any(d.type == "function_declarator" for d in declarators)):
        return []  # a macro before a brace
    return [*scopes, last + word + re.sub(r"(?<=.)\(.*", "", operator)]


def _erased(kind: str) -> str:
    """Without its type arguments."""
    count = 1
    while count:
        kind, count = re.subn(r"<[^<>]*>|(?<=\w)\[[^\[\]]*\]", "", kind)
    return kind


def parameters(method: Node, *, types: bool) -> list[str]:
    """Their names, or their types."""
    if lone := method.child_by_field_name("parameter"):
        return [text(lone)]
    lists = [part.child_by_field_name("parameters") for part in (method, *_declarators(method))]
    innermost = next(filter(None, reversed(lists)), None)
    if not innermost:
        return []
    own = [
        child
        for at, child in enumerate(innermost.children)
        if child.is_named and child.type not in _NO_PARAMETERS
        if innermost.field_name_for_child(at) != "name"  # that of C#'s `params`
    ]
    if types:
        return [kind for kind in map(_type, own) if kind != "void"]
    return [name for parameter in own for name in _parameter_names(parameter)]


def _parameter_names(parameter: Node) -> list[str]:
    for field in ("name", "pattern", "left"):
        if named := parameter.children_by_field_name(field):
            return [text(name)[:_LONGEST_NAME] for name in named]
    if parameter.type == "self_parameter":
        return ["self"]
    return [text(parameter.children[0] if parameter.type == "typed_parameter" else parameter)]


def _type(parameter: Node) -> str:
    kind = parameter.child_by_field_name("type")
    if not kind or parameter.type.endswith("_type"):
        return text(parameter)
    marks = re.sub(r"[\w ]+", "", text(parameter.child_by_field_name("declarator")))
    return text(kind) + marks
