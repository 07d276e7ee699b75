"""The methods of a file's version, and which of them a commit changed."""

from collections.abc import Sequence

from miner.code import Method, methods
from miner.git.diffs import Change
from miner.lines.texts import LineHistory, Text


def methods_of(text: Text) -> list[Method]:
    return methods(f"file{text.ending}", b"\n".join(text.lines)) if text.lines else []


def method_at(methods: Sequence[Method], number: int) -> Method | None:
    """The innermost of a text's methods that holds a line."""
    holders = (method for method in methods if method.first <= number <= method.last)
    return min(holders, key=lambda method: method.last - method.first, default=None)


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
