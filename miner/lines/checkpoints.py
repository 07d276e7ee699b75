"""Which rebuilt versions stay in memory, so that any other is a few edits away."""

from collections import OrderedDict
from collections.abc import Sized
from typing import Generic, TypeVar

T = TypeVar("T", bound=Sized)

_FIRST_SPACING = 8


class Checkpoints(Generic[T]):
    """The versions that were last used, and evenly spaced ones along every file's history.

    A version's depth is the number of edits that lead to it. When the spaced ones outgrow their
    room, every other one goes, so no file has to be rebuilt from its first version again.
    """

    def __init__(self, *, recent: int, spaced: int) -> None:
        """Each kind has room for so many lines."""
        self._recent_room, self._spaced_room = recent, spaced
        self._recent: OrderedDict[int, tuple[T, int]] = OrderedDict()
        self._spaced: dict[int, tuple[T, int]] = {}
        self._recent_lines = self._spaced_lines = 0
        self._spacing = _FIRST_SPACING

    def get(self, edit: int) -> tuple[T, int] | None:
        """The version that an edit left, with its depth."""
        if edit in self._recent:
            self._recent.move_to_end(edit)
            return self._recent[edit]
        return self._spaced.get(edit)

    def offer(self, edit: int, version: T, depth: int, *, is_wanted: bool) -> bool:
        """Whether it was kept. One that `is_wanted` always is, for a while."""
        is_spaced = depth % self._spacing == 0
        if is_spaced:
            self._keep_spaced(edit, version, depth)
        if is_wanted:
            self._keep_recent(edit, version, depth)
        return is_spaced or is_wanted

    def _keep_recent(self, edit: int, version: T, depth: int) -> None:
        self._recent[edit] = version, depth
        self._recent_lines += len(version)
        while self._recent_lines > self._recent_room and len(self._recent) > 1:
            _, (dropped, _) = self._recent.popitem(last=False)
            self._recent_lines -= len(dropped)

    def _keep_spaced(self, edit: int, version: T, depth: int) -> None:
        self._spaced[edit] = version, depth
        self._spaced_lines += len(version)
        while self._spaced_lines > self._spaced_room:
            self._spacing *= 2
            for other, (dropped, its_depth) in list(self._spaced.items()):
                if its_depth % self._spacing:
                    del self._spaced[other]
                    self._spaced_lines -= len(dropped)
