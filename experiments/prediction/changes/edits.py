"""What one change does to the product's code, counted from that change alone."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from experiments.prediction.code import count_branches
from labeling.judging.judge import Judge
from miner.code.cosmetics import Effect
from miner.code.tokens import Source
from miner.git.diffs import Change
from miner.history.conventions import is_machine_made
from miner.history.snapshots import File
from miner.lines.edited import Code, edited_code, whole_code
from miner.lines.texts import LineHistory

_NAME = re.compile(rb"\b[A-Za-z_]\w+")
_MANY_LINES = 100  # a file that gains more is opened, to see whether a program wrote it


class Edit(NamedTuple):
    """A line that is only moved or re-indented, in its file or to another, is not counted."""

    new_lines: int
    new_names: int  # those that no deleted line has
    new_branches: int
    deleted_lines: int
    deleted_branches: int
    files: int  # that have new lines

    @property
    def has_code(self) -> bool:
        return bool(self.new_lines or self.deleted_lines)


def product_changes(judge: Judge, changes: Sequence[Change]) -> list[Change]:
    """The edits of files that the rules label. Paths alone decide, so no later release can."""
    paths = judge.facts.path_rules

    def is_labelled(path: str) -> bool:
        kinds = paths.is_test(path), paths.is_excluded(path), paths.is_auxiliary(path)
        return not judge.leaves_out(File(path, 0, "", paths.extension(path), *kinds))

    return [change for change in changes if change.edited and is_labelled(change.path)]


def read_edit(judge: Judge, lines: LineHistory, commit: int) -> Edit:
    """It reads the hunks, and seldom a whole file."""
    changes, tests = _written(judge, lines, commit), judge.rules.keep_tests
    edited = {c: edited_code(lines, commit, c, tests=tests) for c in changes if c.blob}
    gone: Code = {}
    come: Code = {}
    for deleted, added in edited.values():
        gone |= deleted
        come |= added
    moved = gone.keys() & come.keys()
    if any(change.kind == "A" for change in changes):
        for change in changes:
            if change.kind == "D":
                moved |= come.keys() & whole_code(lines.before(commit, change)).keys()

    old: list[bytes] = []
    new: list[bytes] = []
    files = 0
    for change, (deleted, added) in edited.items():
        ending = judge.facts.path_rules.extension(change.path)
        old += _unmoved(deleted, moved, ending)
        own = _unmoved(added, moved, ending)
        new += own
        files += bool(own)
    return Edit(
        new_lines=len(new),
        new_names=len(_names(new) - _names(old)),
        new_branches=count_branches(new),
        deleted_lines=len(old),
        deleted_branches=count_branches(old),
        files=files,
    )


def changes_code(judge: Judge, lines: LineHistory, commit: int) -> bool:
    """Whether the commit changes anything that the product runs. It reads whole files."""
    changes = _written(judge, lines, commit)
    counted = {Effect.PRODUCT, Effect.TESTS} if judge.rules.keep_tests else {Effect.PRODUCT}
    # A file that is added or deleted settles it unread, and a much changed one is likeliest to.
    likeliest = sorted(changes, key=lambda c: (c.kind not in "AD", -(c.added or 0)))
    return any(lines.effect(commit, change) in counted for change in likeliest)


def _written(judge: Judge, lines: LineHistory, commit: int) -> list[Change]:
    changes = product_changes(judge, lines.changes(commit))
    if judge.rules.keep_auxiliary:
        return changes
    return [change for change in changes if not _is_generated(judge, lines, commit, change)]


def _is_generated(judge: Judge, lines: LineHistory, commit: int, change: Change) -> bool:
    if (change.added or 0) <= _MANY_LINES:
        return False
    text = lines.after(commit, change)
    guess = is_machine_made(text.ending, b"\n".join(text.lines))
    return judge.facts.path_rules.settled_auxiliary(change.path, guess)


def _unmoved(code: Code, moved: set[bytes], ending: str) -> list[bytes]:
    """Those lines, without the words in their strings."""
    kept = [written for bare, written in code.items() if bare not in moved]
    return Source(kept, ending, midway=True).uncommented(strings=False) if kept else []


def _names(code: list[bytes]) -> set[bytes]:
    return set(_NAME.findall(b"\n".join(code)))
