"""Which datasets count as another project's, and so may lend their clean labels."""

from collections.abc import Sequence
from itertools import combinations

from scipy.cluster.hierarchy import DisjointSet

from experiments.datasets import Dataset

_SHARED_PATHS = 0.25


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
