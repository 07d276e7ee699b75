"""A history's changes to source files, by commit and by path."""

from collections.abc import Callable, Mapping, Sequence
from functools import cached_property
from typing import Protocol

from miner.git.diffs import Change


class SourceChanges(Protocol):
    """A merge's changes are those of its own, from each of its parents in turn."""

    @property
    def files(self) -> Mapping[int, Sequence[str]]:
        """Every path that each file has had."""

    def of_commit(self, commit: int) -> Sequence[Change]: ...

    def at_path(self, path: str) -> Sequence[tuple[int, Change]]:
        """Each with its commit, parents first."""


class HeldChanges:
    """Those that a fetch has in memory. `load` gives all of each commit's changes."""

    def __init__(self, load: Callable[[], Sequence[Sequence[Change]]]) -> None:
        self._load = load

    @cached_property
    def files(self) -> Mapping[int, Sequence[str]]:
        found: dict[int, list[str]] = {}
        for path, changes in self._by_path.items():
            for file_id in {change.file_id for _, change in changes}:
                found.setdefault(file_id, []).append(path)
        return found

    def of_commit(self, commit: int) -> Sequence[Change]:
        return [change for change in self._by_commit[commit] if change.is_source]

    def at_path(self, path: str) -> Sequence[tuple[int, Change]]:
        return self._by_path.get(path, ())

    @cached_property
    def _by_commit(self) -> Sequence[Sequence[Change]]:
        return self._load()

    @cached_property
    def _by_path(self) -> dict[str, list[tuple[int, Change]]]:
        found: dict[str, list[tuple[int, Change]]] = {}
        for commit, changes in enumerate(self._by_commit):
            for change in changes:
                if change.is_source:
                    found.setdefault(change.path, []).append((commit, change))
        return found
