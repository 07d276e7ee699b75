"""Rebuilding a version of a file, by making its edits again from the nearest one that was kept.

Its lines and their ids are rebuilt apart. Following a line back needs only ids, which take far less
time and room.
"""

from abc import ABC, abstractmethod
from array import array
from bisect import bisect_right
from collections.abc import Callable, Sequence
from copy import copy
from typing import Generic, TypeVar

from miner.code.edits import Hunk
from miner.git.diffs import Change
from miner.lines.checkpoints import Checkpoints
from miner.lines.makers import Makers

NUMBER_BITS = 24  # a line's id is its edit's number, then its number there; later lines' are higher

HunksOf = Callable[[str, str], list[Hunk] | None]  # of two blobs; None if they are not kept
V = TypeVar("V", list[bytes], "array[int]")


class _Versions(ABC, Generic[V]):
    def __init__(self, makers: Makers, hunks: HunksOf, kept: Checkpoints[V]) -> None:
        self._makers, self._hunks = makers, hunks
        self._kept: Checkpoints[V] = kept

    def after(self, wanted: int) -> V:
        """The version that an edit left. It is shared, so it must not be changed."""
        if kept := self._kept.get(wanted):
            return kept[0]
        # Each edit waits here for the versions that it starts from: histories outgrow recursion.
        stack: list[tuple[int, list[tuple[V | None, int]]]] = [(wanted, [])]
        while True:
            edit, ready = stack[-1]
            bases = self._bases(edit)
            if len(ready) < len(bases):
                base = bases[len(ready)]
                if base is None:
                    ready.append((None, 0))
                elif kept := self._kept.get(base):
                    ready.append((copy(kept[0]), kept[1]))
                else:
                    stack.append((base, []))
                continue
            version, depth = self._edited(edit, [own for own, _ in ready]), ready[0][1] + 1
            is_wanted = edit == wanted or len(bases) > 1
            is_kept = self._kept.offer(edit, version, depth, is_wanted=is_wanted)
            stack.pop()
            if not stack:
                return version
            stack[-1][1].append((copy(version) if is_kept else version, depth))

    @abstractmethod
    def _bases(self, edit: int) -> Sequence[int | None]:
        """The edits whose versions this one needs."""

    @abstractmethod
    def _edited(self, edit: int, bases: list[V | None]) -> V:
        """It may change those versions in place."""

    def _patch(self, change: Change, *, has_base: bool) -> tuple[list[Hunk], bool]:
        """Its hunks, and whether they start from nothing: the file is new, or was binary or no
        source until now."""
        hunks = self._hunks(change.old_blob, change.blob) if has_base else None
        if hunks is None:
            return self._hunks("", change.blob) or [], True
        return hunks, False


class Lines(_Versions[list[bytes]]):
    """A merge's are rebuilt from its first parent's."""

    def __init__(self, makers: Makers, hunks: HunksOf) -> None:
        super().__init__(makers, hunks, Checkpoints(recent=300_000, spaced=3_500_000))

    def line(self, line_id: int) -> bytes:
        """It is in the patch that wrote it, so no version is rebuilt."""
        edit, number = divmod(line_id, 1 << NUMBER_BITS)
        change, [base] = self._makers.edit(edit).changes[0], self._bases(edit)
        hunks, _ = self._patch(change, has_base=base is not None)
        hunk = hunks[bisect_right(hunks, number, key=lambda hunk: hunk.new.start) - 1]
        return hunk.added[number - hunk.new.start]

    def _bases(self, edit: int) -> Sequence[int | None]:
        return self._makers.bases(edit)[:1]

    def _edited(self, edit: int, bases: list[list[bytes] | None]) -> list[bytes]:
        [lines] = bases
        hunks, is_anew = self._patch(self._makers.edit(edit).changes[0], has_base=lines is not None)
        if is_anew or lines is None:
            lines = []
        for old, _, _, added in reversed(hunks):
            lines[old.start - 1 : old.stop - 1] = added
        return lines


class Ids(_Versions["array[int]"]):
    """A line of a merge has the id from the first parent that had it."""

    def __init__(self, makers: Makers, hunks: HunksOf) -> None:
        super().__init__(makers, hunks, Checkpoints(recent=500_000, spaced=3_500_000))
        self._shapes: dict[tuple[int, int], tuple[array[int], bool]] = {}

    def _bases(self, edit: int) -> Sequence[int | None]:
        return self._makers.bases(edit)

    def _edited(self, edit: int, bases: list["array[int] | None"]) -> "array[int]":
        own = edit << NUMBER_BITS
        ids = self._from_parent(edit, 0, bases[0])
        for parent in range(1, len(bases)):
            theirs = self._from_parent(edit, parent, bases[parent])
            if len(theirs) == len(ids):
                pairs = zip(ids, theirs, strict=True)
                ids = array("q", [other if line > own else line for line, other in pairs])
        return ids

    def _from_parent(self, edit: int, parent: int, ids: "array[int] | None") -> "array[int]":
        ends, is_anew = self._shape(edit, parent, has_base=ids is not None)
        if is_anew or ids is None:
            ids = array("q")
        own = edit << NUMBER_BITS
        for at in range(0, len(ends), 4):
            old_start, old_stop, new_start, new_stop = ends[at : at + 4]
            ids[old_start - 1 : old_stop - 1] = array("q", range(own + new_start, own + new_stop))
        return ids

    def _shape(self, edit: int, parent: int, *, has_base: bool) -> tuple["array[int]", bool]:
        """As `_patch`, but only where each hunk's sides start and stop, last hunk first. That is
        small enough to keep for every edit."""
        if (edit, parent) not in self._shapes:
            change = self._makers.edit(edit).changes[parent]
            hunks, is_anew = self._patch(change, has_base=has_base)
            ends = array("I")
            for old, new, _, _ in reversed(hunks):
                ends.extend((old.start, old.stop, new.start, new.stop))
            self._shapes[edit, parent] = ends, is_anew
        return self._shapes[edit, parent]
