"""Ancestry on the commit graph. Commits are numbered by position, parents first."""

from collections.abc import Iterable, Sequence
from functools import cached_property


class Graph:
    def __init__(self, commits: Iterable[tuple[str, Sequence[str]]], head: str) -> None:
        """`commits` gives each hash with its parents' hashes, parents first."""
        self.position: dict[str, int] = {}
        self.parents: list[list[int]] = []
        for commit, parents in commits:
            self.position[commit] = len(self.parents)
            self.parents.append([self.position[parent] for parent in parents])
        self.head = self.position[head]

    def with_head(self, head: int) -> "Graph":
        """The same commits, as if the default branch ended at this one."""
        graph = Graph.__new__(Graph)
        graph.position, graph.parents, graph.head = self.position, self.parents, head
        return graph

    def containment(self, tips: Sequence[str]) -> list[int]:
        """For each commit, a number whose bit i is set when tip i contains it."""
        masks = [0] * len(self.parents)
        for bit, tip in enumerate(tips):
            masks[self.position[tip]] |= 1 << bit
        for commit in reversed(range(len(masks))):
            for parent in self.parents[commit]:
                masks[parent] |= masks[commit]
        return masks

    def behind(self, tips: Iterable[str]) -> set[int]:
        """The commits that any of these contains."""
        held = {self.position[tip] for tip in tips}
        for commit in reversed(range(len(self.parents))):
            if commit in held:
                held.update(self.parents[commit])
        return held

    def contains(self, commit: int, ancestor: int) -> bool:
        """Whether `ancestor` is `commit` or lies behind it."""
        if ancestor >= commit:
            return ancestor == commit
        if self._landed[ancestor] <= self._base[commit]:
            return True
        if self.on_mainline(ancestor) or self.on_mainline(commit):
            return False
        # Any path between them now avoids the mainline, so only side branches are walked.
        chain, stack, seen = self._chains, [commit], set()
        while stack:
            commit = stack.pop()
            if chain[commit][0] == chain[ancestor][0]:
                return True
            if (junction := chain[commit][1]) not in seen:
                seen.add(junction)
                stack += (
                    p for p in self.parents[junction] if p >= ancestor and not self.on_mainline(p)
                )
        return False

    def merged_by(self, merge: int) -> list[int]:
        """The commits that a merge brings to its first parent."""
        first, *stack = self.parents[merge]
        merged: set[int] = set()
        while stack:
            commit = stack.pop()
            if commit not in merged and not self.contains(first, commit):
                merged.add(commit)
                stack.extend(self.parents[commit])
        return sorted(merged)

    def on_mainline(self, commit: int) -> bool:
        """Whether it is on the default branch's chain of first parents."""
        return commit in self._mainline

    def on_default_branch(self, commit: int) -> bool:
        return self._landed[commit] <= self.head

    def first_parents(self, tip: int) -> set[int]:
        line = [tip]
        while self.parents[line[-1]]:
            line.append(self.parents[line[-1]][0])
        return set(line)

    @cached_property
    def depths(self) -> list[int]:
        """For each commit, the length of its longest chain of ancestors."""
        depths: list[int] = []
        for parents in self.parents:
            depths.append(1 + max(depths[parent] for parent in parents) if parents else 0)
        return depths

    @cached_property
    def _mainline(self) -> set[int]:
        return self.first_parents(self.head)

    @cached_property
    def _chains(self) -> list[tuple[int, int]]:
        """Unbranched chains of first parents, so that a walk can skip along them.

        For each commit: its chain's first commit, and the nearest merge or start behind it there.
        """
        chains: list[tuple[int, int]] = []
        continued: set[int] = set()
        for commit, parents in enumerate(self.parents):
            if not parents or parents[0] in continued or self.on_mainline(parents[0]):
                chains.append((commit, commit))
            else:
                continued.add(parents[0])
                behind = chains[parents[0]]
                chains.append((behind[0], commit) if len(parents) > 1 else behind)
        return chains

    @cached_property
    def _base(self) -> list[int]:
        """The newest mainline commit that each commit contains."""
        base: list[int] = []
        for commit, parents in enumerate(self.parents):
            inherited = max((base[parent] for parent in parents), default=-1)
            base.append(commit if commit in self._mainline else inherited)
        return base

    @cached_property
    def _landed(self) -> list[int]:
        """The oldest mainline commit that contains each commit."""
        landed = [len(self.parents)] * len(self.parents)
        for commit in reversed(range(len(landed))):
            if commit in self._mainline:
                landed[commit] = commit
            for parent in self.parents[commit]:
                landed[parent] = min(landed[parent], landed[commit])
        return landed
