"""Which rows of different releases are one file, and which projects are one project."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import combinations

from scipy.cluster.hierarchy import DisjointSet

from experiments.datasets.dataset import Dataset

_SHARED_PATHS = 0.25


def follow_moves(releases: Sequence[Dataset]) -> Iterator[Dataset]:
    """One project's releases, in order, each file with the identity that it had before.

    A file has moved when one path vanishes and one appears that alone end in the same way.
    """
    known: dict[str, str] = {}
    last: set[str] = set()
    for dataset in releases:
        if not dataset.origins:
            paths = set(dataset.ids)
            moves = _moves(last - paths, paths - known.keys())
            known |= {p: known[moves[p]] if p in moves else p for p in paths - known.keys()}
            dataset, last = (
                replace(dataset, origins=tuple(map(known.__getitem__, dataset.ids))),
                paths,
            )
        yield dataset


def _moves(gone: set[str], new: set[str]) -> dict[str, str]:
    endings: dict[tuple[str, ...], tuple[list[str], list[str]]] = {}
    for side, paths in enumerate((gone, new)):
        for path in sorted(paths):
            parts = tuple(re.split(r"[/\\]", path))
            for start in range(len(parts)):
                endings.setdefault(parts[start:], ([], []))[side].append(path)
    moves: dict[str, str] = {}
    taken: set[str] = set()
    for ending in sorted(endings, key=len, reverse=True):
        before = [path for path in endings[ending][0] if path not in taken]
        after = [path for path in endings[ending][1] if path not in moves]
        if len(before) == len(after) == 1:
            moves[after[0]] = before[0]
            taken.add(before[0])
    return moves


def families(datasets: Sequence[Dataset]) -> dict[str, str]:
    """For each project, the first name among those that are the same project as it.

    A mined AMQ and a published activemq are one project, and only their paths show it.
    """
    paths: dict[str, set[str]] = {}
    for dataset in datasets:
        paths.setdefault(dataset.project, set()).update(p for p in dataset.ids if "/" in p)
    same = DisjointSet(paths)
    for one, other in combinations(paths, 2):
        fewer = min(len(paths[one]), len(paths[other]))
        overlap = len(paths[one] & paths[other])
        if one.casefold() == other.casefold() or overlap > _SHARED_PATHS * fewer:
            same.merge(one, other)
    return {project: min(same.subset(project)) for project in paths}
