"""Which datasets count as another project's, and so may lend their clean labels."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import combinations, groupby

from scipy.cluster.hierarchy import DisjointSet

import labeling
from experiments.datasets import Dataset
from experiments.engine.study import Inputs
from experiments.studies.remedies.transfer import can_teach
from labeling.commands.overview import overview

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


def lenders(
    targets: Sequence[Dataset], inputs: Inputs, family: dict[str, str]
) -> dict[Dataset, tuple[Dataset, ...]]:
    """For each dataset to be tested, the other projects' datasets that it may learn from."""
    dated = inputs.db is not None and inputs.settings.validation == "next-release"
    days = _release_days(inputs) if dated else {}
    found = {}
    for target in targets:
        others = [d for d in inputs.datasets if family[d.project] != family[target.project]]
        if dated:
            day = days[target.project, target.release]
            others = _known_by(day, [d for d in others if days[d.project, d.release] < day], inputs)
        found[target] = tuple(filter(can_teach, others))
    return found


def _release_days(inputs: Inputs) -> dict[tuple[str, str], str]:
    assert inputs.db is not None
    rules = labeling.Rules.preset(inputs.preset or "default")
    listed = overview(inputs.db, inputs.project, inputs.releases, rules)
    rows = listed[["project", "release", "date"]].to_numpy()
    return {(project, release): str(date)[:10] for project, release, date in rows}


def _known_by(day: str, datasets: Sequence[Dataset], inputs: Inputs) -> list[Dataset]:
    """Mined datasets with the labels that they had on that day."""
    assert inputs.db is not None
    rules = replace(labeling.Rules.preset(inputs.preset or "default"), known_by=day)
    known = []
    for project, group in groupby(datasets, key=lambda dataset: dataset.project):
        releases = {dataset.release: dataset for dataset in group}
        files = labeling.export(inputs.db, project, list(releases), rules)
        for release, dataset in releases.items():
            own = files[files["release"] == release].set_index("path").loc[list(dataset.ids)]
            noisy, clean = own[["heuristic_bugs", "affected_bugs"]].to_numpy().T > 0
            known.append(replace(dataset, noisy=noisy, clean=clean, previous=None))
    return known
