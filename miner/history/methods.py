"""Which methods a commit changed in a file."""

import re
from collections.abc import Iterator
from functools import cache
from typing import TYPE_CHECKING

from miner.code import MAX_BYTES, Method, methods
from miner.git.diffs import Change
from miner.git.repository import Repository, text
from miner.history.lines import LineHistory, Text

if TYPE_CHECKING:
    from tree_sitter import Language, Query

_HUNK = re.compile(rb"(?m)^@@ -(\d+)(?:,(\d+))? \+(\d+)(?:,(\d+))? @@")


def methods_of(text: Text) -> list[Method]:
    return methods(f"file{text.ending}", b"\n".join(text.lines)) if text.lines else []


def edited_methods(lines: LineHistory, commit: int, change: Change) -> list[str]:
    """The methods that hold a line which the commit added or deleted, in the file's order."""
    before, after = lines.before(commit, change), lines.after(commit, change)
    hunks = lines.hunks(change)
    deleted = [hunk.old for hunk in hunks] if change.blob else [range(1, len(before.lines) + 1)]
    found = (
        method.name
        for text, changed in ((after, [hunk.new for hunk in hunks]), (before, deleted))
        if any(changed)
        for method in methods_of(text)
        if any(span and span.start <= method.last and method.first < span.stop for span in changed)
    )
    return list(dict.fromkeys(found))


def changed_methods(repository: Repository, commit: str, old_path: str, path: str) -> list[str]:
    """The methods that hold a line which the commit deleted or added, in the file's order."""
    names = f"{commit}^:{old_path}", f"{commit}:{path}"
    if "\n" in old_path + path:
        return []
    before, after = repository.blobs(names)
    if max(len(before), len(after)) > MAX_BYTES:
        return []
    if before and after:
        hunks = _HUNK.findall(repository.run("diff", "--unified=0", *names))
        deleted = [range(int(at), int(at) + int(n or 1)) for at, n, _, _ in hunks]
        added = [range(int(at), int(at) + int(n or 1)) for _, _, at, n in hunks]
    else:
        deleted = added = [range(1, MAX_BYTES)]
    found = (
        name
        for content, changed in ((after, added), (before, deleted))
        if any(changed)
        for name, first, last in _spans(path, content, changed)
        if any(lines and lines.start <= last and first < lines.stop for lines in changed)
    )
    return list(dict.fromkeys(found))


def _spans(path: str, content: bytes, changed: list[range]) -> Iterator[tuple[str, int, int]]:
    """Each method's name, first line and last line. Those far from a change may be left out."""
    if not path.lower().endswith(".java"):
        import lizard

        for function in lizard.analyze_file.analyze_source_code(path, text(content)).function_list:
            yield function.name, function.start_line, function.end_line
        return
    from tree_sitter import Parser, QueryCursor

    language, query = _java()
    tree = Parser(language).parse(content)
    for lines in filter(None, changed):
        cursor = QueryCursor(query)
        cursor.set_point_range((lines.start - 1, 0), (lines.stop, 0))
        for _, captures in cursor.matches(tree.root_node):
            [method], [name] = captures["method"], captures["name"]
            yield text(name.text or b""), method.start_point[0] + 1, method.end_point[0] + 1


@cache
def _java() -> tuple["Language", "Query"]:
    import tree_sitter_java
    from tree_sitter import Language, Query

    language = Language(tree_sitter_java.language())
    kinds = "(method_declaration name: (_) @name) (constructor_declaration name: (_) @name)"
    return language, Query(language, f"[{kinds}] @method")
