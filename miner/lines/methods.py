"""The methods of a file's version, and which of them a commit changed."""

from collections.abc import Callable
from posixpath import splitext

from miner.code import Method, methods
from miner.git.diffs import Change
from miner.lines.texts import LineHistory, Text


def methods_of(text: Text) -> list[Method]:
    return methods(f"file{text.ending}", b"\n".join(text.lines)) if text.lines else []


def methods_at(lines: LineHistory, commit: int, path: str, blob: str) -> list[Method]:
    """Those of a file as a commit holds it. Each version is parsed once, and then cached."""
    return _cached(lines, path, blob, lambda: lines.at(commit, path, blob))


def methods_before(lines: LineHistory, commit: int, change: Change) -> list[Method]:
    """Those of a file as it was before a change."""
    path = change.renamed_from or change.path
    return _cached(lines, path, change.old_blob, lambda: lines.before(commit, change))


def _cached(lines: LineHistory, path: str, blob: str, read: Callable[[], Text]) -> list[Method]:
    key = f"{blob} {splitext(path)[1]}"
    if (rows := lines.cache.get("methods", key)) is not None:
        return [method._replace(values=tuple(method.values)) for method in map(Method._make, rows)]
    found = methods_of(text := read())
    if text.lines:  # the same blob may have lines at another path
        lines.cache.put("methods", key, found)
    return found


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
