"""Java's metrics, from its text and its tree-sitter syntax tree."""

import re

import tree_sitter_java
from tree_sitter import Language, Parser

from miner.code.columns import DECLARATIONS, LINES, Values, average_lines, complexity, spread
from miner.code.java_syntax import MAX_DEPTH, Method, Walk
from miner.code.java_text import Text

_JAVA = Language(tree_sitter_java.language())
# Ordinary names until Java 5 and Java 1.4.
_LATER_KEYWORDS = (re.compile(rb"\benum\b"), re.compile(rb"\b(?:enum|assert)\b"))


def measure(source: bytes) -> tuple[Values, str]:
    text = Text(source)
    found: Values = {f"Count{name}": n for name, n in zip(LINES, text.count(), strict=True)}
    code_lines, comment_lines = found["CountLineCode"], found["CountLineComment"]
    found["RatioCommentToCode"] = round(comment_lines / code_lines, 2) if code_lines else 0
    found["CountSemicolon"] = text.code.count(b";")

    parser = Parser(_JAVA)
    root = parser.parse(text.code).root_node
    for keywords in _LATER_KEYWORDS:
        if root.has_error and keywords.search(text.code):
            root = parser.parse(keywords.sub(lambda word: word[0].upper(), text.code)).root_node
    if root.has_error:
        return found, "Java syntax error"
    walk = Walk(text.code)
    try:
        walk.run(root)
    except RecursionError:
        return found, f"statements nested more than {MAX_DEPTH} deep"
    return found | _counts(walk, text) | _method_lines(walk.methods, text) | _complexities(walk), ""


def _counts(walk: Walk, text: Text) -> Values:
    declared, implicit = walk.declared.copy(), 2 * walk.enums  # values() and valueOf()
    declared.update(Function=len(walk.methods), Method=len(walk.methods) + implicit)
    declared.update(MethodPublic=implicit, InstanceMethod=implicit)
    return {f"CountDecl{name}": declared[name] for name in DECLARATIONS} | {
        "CountLineCodeDecl": text.count_marked(walk.declaring_lines),
        "CountLineCodeExe": text.count_marked(walk.executing_lines),
        "CountStmt": walk.declarations + walk.statements,
        "CountStmtDecl": walk.declarations,
        "CountStmtExe": walk.statements,
    }


def _method_lines(methods: list[Method], text: Text) -> Values:
    """A method's lines take in the comments above it, but not its annotations."""
    sizes = []
    for method in methods:
        lines, blank, code, comment = text.count(method.name_line, method.last_line + 1)
        above = text.comments_above(method.first_line)
        sizes.append((lines + above, blank, code, comment + above))
    return {f"Avg{name}": average_lines([s[i] for s in sizes]) for i, name in enumerate(LINES)}


def _complexities(walk: Walk) -> Values:
    methods, implicit = walk.methods, 2 * walk.enums
    families = {
        "Cyclomatic": [1 + m.branches + m.cases for m in methods],
        "CyclomaticModified": [1 + m.branches + m.switches for m in methods],
        "CyclomaticStrict": [1 + m.branches + m.cases + m.logical for m in methods],
        "Essential": [m.flow.essential for m in methods],
    }
    found = spread("CountPath", [m.flow.paths for m in methods])
    for name, values in families.items():
        found |= complexity(name, values, implicit)
    # The published spread takes each class and the file as one more item, at its deepest.
    containers = [*walk.class_nesting, max(walk.class_nesting, default=0)]
    return found | spread("MaxNesting", [m.nesting for m in methods] + containers)
