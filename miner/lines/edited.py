"""The code that a change deletes and adds, and how much of it is only moved."""

from collections.abc import Iterable, Sequence

from miner.code.fragments import fragments
from miner.code.imports import is_import
from miner.code.inline_tests import inline_test_lines
from miner.code.languages import ending_of
from miner.code.moves import LETTER, Run, moved_lines
from miner.code.syntaxes import PYTHON
from miner.code.tokens import Source, read
from miner.git.diffs import Change
from miner.lines.texts import LineHistory, Text

# A hunk alone does not show that it lies in a docstring, or in a module of tests. Nor does it
# show the language of a script with no ending.
_READ_WHOLE = (*PYTHON, ".rs", "")
_SPACE = b" \t\r\f\v"

Code = dict[bytes, bytes]  # distinct lines without their space, and each as it was written


def bare_code(source: Source, numbers: range | None = None) -> Run:
    """Those of these lines that are code and no import, without comments and space."""
    return {number: code.translate(None, _SPACE) for number, code in _code(source, numbers)}


def _code(source: Source, numbers: range | None = None) -> list[tuple[int, bytes]]:
    lines = enumerate(source.uncommented(numbers), numbers.start if numbers else 1)
    return [(number, code) for number, code in lines if code and not is_import(code, source.ending)]


def edited_code(
    lines: LineHistory, commit: int, change: Change, *, tests: bool = False
) -> tuple[Code, Code]:
    """The distinct lines of code that a change deletes and adds, but for those on both sides.

    Comments, imports and space count for nothing, and nor do the file's own `tests` unless asked.
    """
    hunks, ending = lines.hunks(change), ending_of(change.path)
    if ending in _READ_WHOLE:
        old = _product(lines.before(commit, change), [hunk.old for hunk in hunks], tests)
        new = _product(lines.after(commit, change), [hunk.new for hunk in hunks], tests)
    else:
        old = _detached((hunk.deleted for hunk in hunks), ending)
        new = _detached((hunk.added for hunk in hunks), ending)
    return _without(old, new), _without(new, old)


def whole_code(text: Text) -> Code:
    """The same of a whole file, such as one that is deleted."""
    return _product(text, [range(1, len(text.lines) + 1)], tests=True)


def _without(code: Code, other: Code) -> Code:
    return {bare: written for bare, written in code.items() if bare not in other}


def _product(text: Text, spans: Sequence[range], tests: bool) -> Code:
    left_out = inline_test_lines(text.lines, text.ending) if any(spans) and not tests else ()
    found = {}
    for span in filter(None, spans):
        for number, code in _code(read(text.lines, text.ending), span):
            if number not in left_out:
                found[code.translate(None, _SPACE)] = code
    return found


def _detached(runs: Iterable[Sequence[bytes]], ending: str) -> Code:
    sources = fragments(runs, ending)
    return {code.translate(None, _SPACE): code for source in sources for _, code in _code(source)}


def _runs(text: Text, spans: Iterable[range]) -> list[Run]:
    return [bare_code(read(text.lines, text.ending), span) for span in spans if span]


def only_moved(lines: LineHistory, commit: int, change: Change) -> set[int]:
    """The numbers of the deleted lines that the commit adds again, in this file or another."""
    before = lines.before(commit, change)
    whole = [range(1, len(before.lines) + 1)]
    deleted = _runs(before, [hunk.old for hunk in lines.hunks(change)] if change.blob else whole)
    # Another file is read only if it gains one of these, with or without its comment.
    wanted = {
        form
        for run in deleted
        for number, code in run.items()
        if LETTER.search(code)
        for form in (code, before.lines[number - 1].translate(None, _SPACE))
    }
    added: list[Run] = []
    for other in lines.changes(commit) if wanted else ():
        hunks = lines.hunks(other)
        come = (line.translate(None, _SPACE) for hunk in hunks for line in hunk.added)
        if other == change or not wanted.isdisjoint(come):
            added += _runs(lines.after(commit, other), [hunk.new for hunk in hunks])
    return moved_lines(deleted, added)
