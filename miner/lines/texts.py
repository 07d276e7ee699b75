"""Every version of every source file, rebuilt from its hunks, with who wrote each line.

Commits are named by their position in the graph. A line keeps its id from the change that wrote it
until one deletes it, through renames and merges, so an id finds it in any other version.
"""

from array import array
from collections.abc import Iterable, Sequence
from functools import cached_property, lru_cache
from itertools import groupby
from operator import itemgetter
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
from miner.lines.checkpoints import Checkpoints
from miner.lines.hunks import Patches
from miner.store.cache import Cache

NUMBER_BITS = 24  # a line's id is its edit's number, then its number there; later lines' are higher
_PATCHES_KEPT = 4096


class Text(NamedTuple):
    """A file at one moment. Line n is `lines[n - 1]`, without its newline."""

    lines: list[bytes]
    ids: "array[int]"
    ending: str  # says which language it is in

    def code(self, numbers: range | None = None) -> list[bytes]:
        """These lines' tokens, parted by spaces; empty for a comment or a blank line."""
        return list(map(b" ".join, tokens(self.lines, self.ending, numbers)))


class Written(NamedTuple):
    commit: int
    change: Change
    number: int


class _Edit(NamedTuple):
    commit: int
    changes: Sequence[Change]  # one, or a merge's from each parent


class _Version(NamedTuple):
    """A text on the way to another."""

    text: Text
    depth: int  # the edits that lead to it
    is_shared: bool  # if not, the next edit may change it in place


NO_TEXT = Text([], array("q"), "")


class LineHistory:
    """It reads a file's changes when it is first asked about that file."""

    def __init__(
        self, graph: Graph, patches: Patches, changes: SourceChanges, cache: Cache | None = None
    ) -> None:
        self._graph, self._source, self.cache = graph, changes, cache or Cache()
        self._hunks = lru_cache(_PATCHES_KEPT)(patches.hunks)
        self._texts = Checkpoints[Text](lambda text: len(text.lines))
        self._of_commit: dict[int, Sequence[Change]] = {}
        self._at_path: dict[str, Sequence[tuple[int, Change]]] = {}
        self._of_file: dict[int, list[tuple[int, Change]]] = {}
        self._edits: dict[int, _Edit] = {}
        self._makers: dict[str, dict[str, list[int]]] = {}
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
                for commit, change in self._changes_at(path)
                if change.file_id == file_id and len(self._graph.parents[commit]) < 2
            )
        return self._of_file[file_id]

    def at(self, commit: int, path: str, blob: str) -> Text:
        """A file as a commit holds it. It has no lines if it is binary."""
        return self._text(self._maker([commit], path, blob))

    def is_text(self, path: str, blob: str) -> bool:
        changes = (self._edits[edit].changes[0] for edit in self._makers_at(path).get(blob, ()))
        return any(c.added is not None or self._hunks("", blob) is not None for c in changes)

    def after(self, commit: int, change: Change) -> Text:
        return self.at(commit, change.path, change.blob)

    def before(self, commit: int, change: Change) -> Text:
        return self._text(self._base(commit, change))

    def writer(self, line: int) -> Written:
        """Where a line was written, as `git blame` would say."""
        edit = line >> NUMBER_BITS
        if edit not in self._edits:  # the id comes from another reader of the same history
            self._makers_at(list(self._path_numbers)[edit % len(self._path_numbers)])
        commit, changes = self._edits[edit]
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
                    after = _spliced(before.lines, hunks)
                    verdict = effect(before.lines, after, hunks, before.ending)
                    self.cache.put("effect", key, verdict)
            self._effects[change] = Effect(verdict or Effect.PRODUCT)
        return self._effects[change]

    def is_cosmetic(self, commit: int, change: Change) -> bool:
        return self.effect(commit, change) is Effect.COSMETIC

    def changes_only_tests(self, commit: int, change: Change) -> bool:
        """Whether the only code that it changes is that of tests within the file."""
        may_have_tests = ending_of(change.path) in inline_tests.ENDINGS
        return may_have_tests and self.effect(commit, change) is Effect.TESTS

    @cached_property
    def _path_numbers(self) -> dict[str, int]:
        paths = {path for own in self._source.files.values() for path in own}
        return {path: number for number, path in enumerate(sorted(paths))}

    def _changes_at(self, path: str) -> Sequence[tuple[int, Change]]:
        if path not in self._at_path:
            self._at_path[path] = self._source.at_path(path)
        return self._at_path[path]

    def _makers_at(self, path: str) -> dict[str, list[int]]:
        """The edits that end in each blob. An edit's number follows from its commit and path."""
        if path not in self._makers:
            makers = self._makers[path] = {}
            for commit, group in groupby(self._changes_at(path), itemgetter(0)):
                changes = [change for _, change in group]
                first = changes[0]
                if first.blob and (first.edited or first.old_path or len(changes) > 1):
                    edit = commit * len(self._path_numbers) + self._path_numbers[path]
                    self._edits[edit] = _Edit(commit, changes)
                    makers.setdefault(first.blob, []).append(edit)
        return self._makers[path]

    def _base(self, commit: int, change: Change) -> int | None:
        path = change.renamed_from or change.path
        return self._maker(self._graph.parents[commit], path, change.old_blob)

    def _maker(self, commits: Iterable[int], path: str, blob: str) -> int | None:
        """The last edit behind the first of these commits to have left this blob at this path."""
        edits, contains = self._edits, self._graph.contains
        alike = self._makers_at(path).get(blob, ())
        for commit in commits:
            behind = [e for e in alike if contains(commit, edits[e].commit)]
            if len(behind) == 1:
                return behind[0]
            if behind:
                # Where two branches made the same change, git credits the one merged into.
                last = behind[-1]
                rivals = (
                    e for e in behind[::-1] if not contains(edits[last].commit, edits[e].commit)
                )
                return next((e for e in rivals if self._graph.on_mainline(edits[e].commit)), last)
        return None

    def _text(self, wanted: int | None) -> Text:
        """Each frame waits for the texts that its edit starts from: histories outgrow recursion."""
        results: list[_Version] = []
        stack: list[tuple[int | None, list[_Version], list[_Version]]] = [(wanted, [], results)]
        while stack:
            index, bases, waiting = stack[-1]
            if index is None:
                version = _Version(NO_TEXT, 0, is_shared=True)
            elif not bases and (kept := self._texts.get(index)):
                version = _Version(*kept, is_shared=True)
            elif len(bases) < len((edit := self._edits[index]).changes):
                stack.append((self._base(edit.commit, edit.changes[len(bases)]), [], bases))
                continue
            else:
                text, depth = self._rebuilt(index, bases), bases[0].depth + 1
                is_wanted = index == wanted or len(bases) > 1
                is_kept = self._texts.offer(index, text, depth, is_wanted=is_wanted)
                version = _Version(text, depth, is_kept)
            waiting.append(version)
            stack.pop()
        return results[0].text

    def _rebuilt(self, index: int, bases: list[_Version]) -> Text:
        changes, own = self._edits[index].changes, index << NUMBER_BITS
        versions = []
        for change, (base, depth, is_shared) in zip(changes, bases, strict=True):
            hunks = self._hunks(change.old_blob, change.blob)
            if hunks is None or not depth:  # it is new, or was binary or no source until now
                base, is_shared, hunks = NO_TEXT, True, self._hunks("", change.blob) or []
            lines, ids = (base.lines[:], base.ids[:]) if is_shared else (base.lines, base.ids)
            for old, new, _, added in reversed(hunks):
                replaced = slice(old.start - 1, old.stop - 1)
                lines[replaced] = added
                ids[replaced] = array("q", range(own + new.start, own + new.stop))
            versions.append((lines, ids))
        (lines, ids), *others = versions
        for _, theirs in others:
            if len(theirs) == len(ids):
                pairs = zip(ids, theirs, strict=True)
                ids = array("q", [other if line > own else line for line, other in pairs])
        return Text(lines, ids, _ending(changes[0].path, lines))


def _spliced(lines: list[bytes], hunks: Sequence[Hunk]) -> list[bytes]:
    lines = lines[:]
    for old, _, _, added in reversed(hunks):
        lines[old.start - 1 : old.stop - 1] = added
    return lines


def _ending(path: str, lines: Sequence[bytes]) -> str:
    ending = ending_of(path)
    return ending if ending in source_endings() else script_ending(b"\n".join(lines[:2])) or ending
