"""Every version of every source file, rebuilt from its hunks, with who wrote each line.

Commits are named by their position in the graph. A line keeps its id from the change that wrote it
until one deletes it, through renames and merges, so an id finds it in any other version.
"""

from array import array
from collections import OrderedDict
from collections.abc import Callable, Iterable, Sequence
from functools import cached_property, lru_cache
from itertools import groupby
from posixpath import splitext
from typing import NamedTuple

from miner.code.cosmetics import is_cosmetic
from miner.code.edits import Hunk
from miner.code.languages import script_ending, source_endings
from miner.code.tokens import tokens
from miner.git.diffs import Change
from miner.git.graph import Graph
from miner.lines.hunks import Patches

NUMBER_BITS = 24  # a line's id is its edit's index, then its number there
_LINES_KEPT = 1_500_000
_CHECKPOINTS = 8  # one in so many of the versions on the way to another is kept too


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


NO_TEXT = Text([], array("q"), "")


class LineHistory:
    def __init__(
        self, graph: Graph, patches: Patches, changes: Callable[[], Sequence[Sequence[Change]]]
    ) -> None:
        """`changes` gives each commit's own, a merge's being those from each of its parents."""
        self._graph, self._load = graph, changes
        self._hunks = lru_cache(4096)(patches.hunks)
        self._texts: OrderedDict[int, Text] = OrderedDict()
        self._held = 0
        self._cosmetic: dict[tuple[str, str], bool] = {}

    def hunks(self, change: Change) -> list[Hunk]:
        """None are kept for a deleted file, whose lines `before` gives, or for a binary one."""
        return self._hunks(change.old_blob, change.blob) or []

    def changes(self, commit: int) -> Sequence[Change]:
        """A commit's own changes to source files."""
        return self._changes[commit]

    def edits(self, file_id: int) -> Sequence[tuple[int, Change]]:
        """Every commit's change to a file, on any branch, parents first."""
        return self._by_file.get(file_id, ())

    def at(self, commit: int, path: str, blob: str) -> Text:
        """A file as a commit holds it. It has no lines if it is binary."""
        return self._text(self._maker([commit], path, blob))

    def is_text(self, blob: str) -> bool:
        changes = (self._edits[edit].changes[0] for edit in self._makers.get(blob, ()))
        return any(c.added is not None or self._hunks("", blob) is not None for c in changes)

    def after(self, commit: int, change: Change) -> Text:
        return self.at(commit, change.path, change.blob)

    def before(self, commit: int, change: Change) -> Text:
        return self._text(self._base(commit, change))

    def writer(self, line: int) -> Written:
        """Where a line was written, as `git blame` would say."""
        commit, changes = self._edits[line >> NUMBER_BITS]
        return Written(commit, changes[0], line & (1 << NUMBER_BITS) - 1)

    def is_cosmetic(self, commit: int, change: Change) -> bool:
        """Whether it changes comments, layout, line ends or the order of imports alone."""
        if not (change.old_blob and change.blob):
            return False
        if (pair := (change.old_blob, change.blob)) not in self._cosmetic:
            hunks, verdict = self._hunks(*pair), False
            if hunks is not None and (before := self.before(commit, change)).lines:
                after = _spliced(before.lines, hunks)
                verdict = is_cosmetic(before.lines, after, hunks, before.ending)
            self._cosmetic[pair] = verdict
        return self._cosmetic[pair]

    @cached_property
    def _changes(self) -> Sequence[Sequence[Change]]:
        return [[change for change in own if change.is_source] for own in self._load()]

    @cached_property
    def _edits(self) -> list[_Edit]:
        edits = []
        for commit, changes in enumerate(self._changes):
            if len(self._graph.parents[commit]) > 1:
                edits += [_Edit(commit, list(c)) for _, c in groupby(changes, lambda c: c.path)]
            else:
                edits += [
                    _Edit(commit, (c,)) for c in changes if c.blob and (c.edited or c.old_path)
                ]
        return edits

    @cached_property
    def _makers(self) -> dict[str, list[int]]:
        """The edits that end in each blob."""
        found: dict[str, list[int]] = {}
        for index, edit in enumerate(self._edits):
            found.setdefault(edit.changes[0].blob, []).append(index)
        return found

    @cached_property
    def _by_file(self) -> dict[int, list[tuple[int, Change]]]:
        found: dict[int, list[tuple[int, Change]]] = {}
        for commit, changes in enumerate(self._changes):
            for change in changes if len(self._graph.parents[commit]) < 2 else ():
                found.setdefault(change.file_id, []).append((commit, change))
        return found

    def _base(self, commit: int, change: Change) -> int | None:
        path = change.renamed_from or change.path
        return self._maker(self._graph.parents[commit], path, change.old_blob)

    def _maker(self, commits: Iterable[int], path: str, blob: str) -> int | None:
        """The last edit behind the first of these commits to have left this blob at this path."""
        edits, contains = self._edits, self._graph.contains
        alike = [e for e in self._makers.get(blob, ()) if edits[e].changes[0].path == path]
        for commit in commits:
            if behind := [e for e in alike if contains(commit, edits[e].commit)]:
                # Where two branches made the same change, git credits the one merged into.
                last = behind[-1]
                rivals = (
                    e for e in behind[::-1] if not contains(edits[last].commit, edits[e].commit)
                )
                return next((e for e in rivals if self._graph.on_mainline(edits[e].commit)), last)
        return None

    def _text(self, wanted: int | None) -> Text:
        """Each frame waits for the texts that its edit starts from: histories outgrow recursion."""
        results: list[Text] = []
        stack: list[tuple[int | None, list[Text], list[Text]]] = [(wanted, [], results)]
        while stack:
            index, bases, waiting = stack[-1]
            if index is None:
                text = NO_TEXT
            elif index in self._texts:
                self._texts.move_to_end(index)
                text = self._texts[index]
            elif len(bases) < len((edit := self._edits[index]).changes):
                stack.append((self._base(edit.commit, edit.changes[len(bases)]), [], bases))
                continue
            else:
                text = self._rebuilt(index, bases)
                if index == wanted or index % _CHECKPOINTS == 0 or len(bases) > 1:
                    self._keep(index, text)
            waiting.append(text)
            stack.pop()
        return results[0]

    def _rebuilt(self, index: int, bases: list[Text]) -> Text:
        changes, own = self._edits[index].changes, index << NUMBER_BITS
        versions = []
        for change, base in zip(changes, bases, strict=True):
            if (hunks := self._hunks(change.old_blob, change.blob)) is None:
                base, hunks = NO_TEXT, self._hunks("", change.blob) or []
            ids = base.ids[:]
            for old, new, _, _ in reversed(hunks):
                ids[old.start - 1 : old.stop - 1] = array(
                    "q", range(own + new.start, own + new.stop)
                )
            versions.append((_spliced(base.lines, hunks), ids))
        (lines, ids), *others = versions
        for _, theirs in others:
            if len(theirs) == len(ids):
                pairs = zip(ids, theirs, strict=True)
                ids = array("q", [other if line > own else line for line, other in pairs])
        return Text(lines, ids, _ending(changes[0].path, lines))

    def _keep(self, index: int, text: Text) -> None:
        self._texts[index] = text
        self._held += len(text.lines)
        while self._held > _LINES_KEPT:
            self._held -= len(self._texts.popitem(last=False)[1].lines)


def _spliced(lines: list[bytes], hunks: Sequence[Hunk]) -> list[bytes]:
    lines = lines[:]
    for old, _, _, added in reversed(hunks):
        lines[old.start - 1 : old.stop - 1] = added
    return lines


def _ending(path: str, lines: Sequence[bytes]) -> str:
    ending = splitext(path)[1].lower()
    return ending if ending in source_endings() else script_ending(b"\n".join(lines[:2])) or ending
