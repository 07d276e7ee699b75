"""What a fix changes, found again in a release that lacks it."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from itertools import count
from typing import NamedTuple

from labeling.facts import Facts
from labeling.judging.judge import Evidence
from labeling.tracing.tracer import FixLine, Tracer
from miner.code import Method
from miner.code.cosmetics import is_same_code
from miner.code.inline_tests import inline_test_lines
from miner.git.diffs import Change
from miner.lines.edited import edited_code, only_moved
from miner.lines.methods import methods_at, methods_before
from miner.lines.texts import Text


class FileEdit(NamedTuple):
    """One commit's part of a fix in one file."""

    commit: int
    change: Change
    before: Text
    lines: Sequence[FixLine]


def fixed_by(facts: Facts, seen: Evidence, *, tests: bool = False) -> Iterator[FileEdit]:
    """A merge that alone cites the bug gives one for each commit that it brings.

    The lines of tests within the file are left out, unless `tests` are wanted.
    """
    changed = next(c for c in facts.changes(seen.commit) if c.path == seen.changed_path)
    lines = Tracer.of(facts).trace([seen.commit]).lines
    lines = [line for line in lines if line.file_id == changed.file_id]
    for commit, path in dict.fromkeys((line.commit, line.path) for line in lines):
        change = next(c for c in facts.changes(commit) if (c.renamed_from or c.path) == path)
        before = facts.lines.before(commit, change)
        left_out = () if tests else inline_test_lines(before.lines, before.ending)
        own = [line for line in lines if (line.commit, line.path) == (commit, path)]
        yield FileEdit(
            commit, change, before, [line for line in own if line.number not in left_out]
        )


def faulty_lines(facts: Facts, fix: FileEdit) -> list[int]:
    """The numbers of the lines that a fix deletes or rewrites, and does not just move.

    If the commit does nothing but put lines in another order, their order was the fault.
    """
    deleted = [line.number for line in fix.lines if line.is_deleted]
    moved = only_moved(facts.lines, fix.commit, fix.change) if deleted else set()
    if not moved:
        return deleted
    edits = (edited_code(facts.lines, fix.commit, change) for change in facts.code(fix.commit))
    if any(gone or come for gone, come in edits):
        deleted = [number for number in deleted if number not in moved]
    if not deleted:
        return []
    # Git may cut a moved method into pieces that are too small to be known again.
    unmoved = set(deleted)
    left = fix._replace(lines=[line for line in fix.lines if line.number in unmoved])
    unchanged = set(_touched(facts, left)) - set(faulty_methods(facts, left))
    return [n for n in deleted if not any(m.first <= n <= m.last for m in unchanged)]


def faulty_methods(facts: Facts, fix: FileEdit) -> list[Method]:
    """The methods whose code a fix changes, as they were before it.

    Git's lines do not say: an addition at a method's edge may be part of it or not, and a method
    that is moved looks deleted. So each one near a change is compared with what it became.
    """
    touched = _touched(facts, fix)
    if not touched:
        return []
    old = methods_before(facts.lines, fix.commit, fix.change)
    after = facts.lines.after(fix.commit, fix.change)
    new = methods_at(facts.lines, fix.commit, fix.change.path, fix.change.blob)

    def is_kept(method: Method) -> bool:
        own, signature = _lines(fix.before, method), unnumbered(method.signature)
        now = [_lines(after, m) for m in new if unnumbered(m.signature) == signature]
        if not now:
            return _copies(own, _namesakes(facts, fix.commit, method), fix.before.ending) > 0
        was = [_lines(fix.before, m) for m in old if unnumbered(m.signature) == signature]
        return _copies(own, now, after.ending) >= _copies(own, was, after.ending)

    return [method for method in touched if not is_kept(method)]


def _touched(facts: Facts, fix: FileEdit) -> list[Method]:
    methods = methods_before(facts.lines, fix.commit, fix.change)
    return [m for m in methods if any(m.first <= line.number <= m.last for line in fix.lines)]


def _namesakes(facts: Facts, commit: int, method: Method) -> Iterator[list[bytes]]:
    """The methods of its name that the commit writes, in any class or file."""
    name = method.name.encode()
    for change in facts.changes(commit):
        hunks = facts.lines.hunks(change)
        written = [hunk.new for hunk in hunks if any(name in line for line in hunk.added)]
        if written:
            text = facts.lines.after(commit, change)
            for other in methods_at(facts.lines, commit, change.path, change.blob):
                is_new = any(s.start <= other.last and other.first < s.stop for s in written)
                if is_new and other.name == method.name:
                    yield _lines(text, other)


def _copies(code: list[bytes], others: Iterable[list[bytes]], ending: str) -> int:
    return sum(is_same_code(code, other, ending) for other in others)


def _lines(text: Text, method: Method) -> list[bytes]:
    return text.lines[method.first - 1 : method.last]


def unnumbered(signature: str) -> str:
    """Without the `#2` of one that repeats, which shifts when another is added above it."""
    return re.sub(r"#\d+$", "", signature)


def numbers(text: Text) -> dict[int, int]:
    """Each line's number, by its id."""
    return dict(zip(text.ids, count(1)))


class Locator:
    """Finds the lines of a fix's parent in a release's text."""

    def __init__(self, facts: Facts, text: Text, fix: FileEdit) -> None:
        self._origins, self._text, self._before = facts.origins, text, fix.before

    def number(self, at: int) -> int | None:
        """Where the text has line `at` of the parent."""
        line: int | None = self._before.ids[at - 1]
        while line is not None:
            if line in self._numbers:
                return self._numbers[line]
            line = self._origins.forerunner(line)
        # The release's branch may have written the line apart, as a backport does.
        alike = self._own_lines.get(tuple(self._before.lines[at - 1].split()), [])
        return alike[0] if len(alike) == 1 else None

    @cached_property
    def _numbers(self) -> dict[int, int]:
        return numbers(self._text)

    @cached_property
    def _own_lines(self) -> dict[tuple[bytes, ...], list[int]]:
        """The numbers of the lines that the parent lacks, by their words."""
        found: dict[tuple[bytes, ...], list[int]] = {}
        for line in self._numbers.keys() - self._before.ids:
            number = self._numbers[line]
            found.setdefault(tuple(self._text.lines[number - 1].split()), []).append(number)
        return found
