"""Every version of every source file, rebuilt from its hunks, with who wrote each line.

Commits are named by their position in the graph. A line keeps its id from the change that wrote it
until one deletes it, through renames and merges, so an id finds it in any other version.
"""

from array import array
from collections.abc import Sequence
from functools import cached_property, lru_cache
from posixpath import splitext
from typing import NamedTuple

from miner.code import inline_tests
from miner.code.cosmetics import Effect, effect
from miner.code.edits import Hunk
from miner.code.languages import ending_of, script_ending, source_endings
from miner.code.tokens import tokens
from miner.git.diffs import Change
from miner.git.graph import Graph
from miner.lines.changes import SourceChanges
from miner.lines.hunks import Patches
from miner.lines.makers import Makers
from miner.lines.versions import NUMBER_BITS, Ids, Lines
from miner.store.cache import Cache

_PATCHES_KEPT = 4096


class Text:
    """A file at one moment: as an `edit` left it, or with no lines. Each part is rebuilt when it is
    first asked for."""

    def __init__(self, makers: Makers, lines: Lines, ids: Ids, edit: int | None) -> None:
        self._makers, self._lines, self._ids, self._edit = makers, lines, ids, edit

    @cached_property
    def lines(self) -> list[bytes]:
        """Line n is `lines[n - 1]`, without its newline."""
        return [] if self._edit is None else self._lines.after(self._edit)

    @cached_property
    def ids(self) -> "array[int]":
        return array("q") if self._edit is None else self._ids.after(self._edit)

    @cached_property
    def ending(self) -> str:
        """It says which language the file is in."""
        if self._edit is None:
            return ""
        ending = ending_of(self._makers.edit(self._edit).changes[0].path)
        if ending in source_endings():
            return ending
        return script_ending(b"\n".join(self.lines[:2])) or ending

    def line(self, number: int) -> bytes:
        """For a few lines, it is quicker than `lines`."""
        return self._lines.line(self.ids[number - 1])

    def code(self, numbers: range | None = None) -> list[bytes]:
        """These lines' tokens, parted by spaces; empty for a comment or a blank line."""
        return list(map(b" ".join, tokens(self.lines, self.ending, numbers)))


class Written(NamedTuple):
    commit: int
    change: Change
    number: int


class LineHistory:
    """It reads a file's changes when it is first asked about that file."""

    def __init__(
        self, graph: Graph, patches: Patches, changes: SourceChanges, cache: Cache | None = None
    ) -> None:
        self._graph, self._source, self.cache = graph, changes, cache or Cache()
        self._hunks = lru_cache(_PATCHES_KEPT)(patches.hunks)
        self._makers = Makers(graph, changes)
        self._lines, self._ids = Lines(self._makers, self._hunks), Ids(self._makers, self._hunks)
        self._of_commit: dict[int, Sequence[Change]] = {}
        self._of_file: dict[int, list[tuple[int, Change]]] = {}
        self._effects: dict[Change, Effect] = {}

    def hunks(self, change: Change) -> list[Hunk]:
        """None are kept for a deleted file, whose lines `before` gives, or for a binary one."""
        return self._hunks(change.old_blob, change.blob) or []

    def changes(self, commit: int) -> Sequence[Change]:
        """A commit's own changes to source files."""
        if commit not in self._of_commit:
            self._of_commit[commit] = self._source.of_commit(commit)
        return self._of_commit[commit]

    def edits(self, file_id: int) -> Sequence[tuple[int, Change]]:
        """Every commit's change to a file, on any branch, parents first."""
        if file_id not in self._of_file:
            self._of_file[file_id] = sorted(
                (commit, change)
                for path in self._source.files.get(file_id, ())
                for commit, change in self._makers.changes_at(path)
                if change.file_id == file_id and len(self._graph.parents[commit]) < 2
            )
        return self._of_file[file_id]

    def at(self, commit: int, path: str, blob: str) -> Text:
        """A file as a commit holds it. It has no lines if it is binary."""
        return self._text(self._makers.maker([commit], path, blob))

    def is_text(self, path: str, blob: str) -> bool:
        edits = self._makers.by_blob(path).get(blob, ())
        changes = (self._makers.edit(edit).changes[0] for edit in edits)
        return any(c.added is not None or self._hunks("", blob) is not None for c in changes)

    def after(self, commit: int, change: Change) -> Text:
        return self.at(commit, change.path, change.blob)

    def before(self, commit: int, change: Change) -> Text:
        return self._text(self._makers.base(commit, change))

    def writer(self, line: int) -> Written:
        """Where a line was written, as `git blame` would say."""
        commit, changes = self._makers.edit(line >> NUMBER_BITS)
        return Written(commit, changes[0], line & (1 << NUMBER_BITS) - 1)

    def effect(self, commit: int, change: Change) -> Effect:
        """Whether it changes the product, only tests within the file, or nothing that runs."""
        if not (change.old_blob and change.blob) or change.added is None:
            return Effect.PRODUCT
        if change not in self._effects:
            ending = splitext(change.renamed_from or change.path)[1]
            key = f"{change.old_blob} {change.blob} {ending}"
            verdict = self.cache.get("effect", key)
            if verdict is None and (before := self.before(commit, change)).lines:
                hunks = self._hunks(change.old_blob, change.blob)
                if hunks is not None:
                    after = self.after(commit, change)
                    verdict = effect(before.lines, after.lines, hunks, before.ending)
                    self.cache.put("effect", key, verdict)
            self._effects[change] = Effect(verdict or Effect.PRODUCT)
        return self._effects[change]

    def is_cosmetic(self, commit: int, change: Change) -> bool:
        return self.effect(commit, change) is Effect.COSMETIC

    def changes_only_tests(self, commit: int, change: Change) -> bool:
        """Whether the only code that it changes is that of tests within the file."""
        may_have_tests = ending_of(change.path) in inline_tests.ENDINGS
        return may_have_tests and self.effect(commit, change) is Effect.TESTS

    def _text(self, edit: int | None) -> Text:
        return Text(self._makers, self._lines, self._ids, edit)
