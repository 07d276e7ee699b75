"""Which datasets count as another project's, and so may lend their clean labels."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import groupby

from experiments.datasets import Dataset
from experiments.datasets.mined import relabelled
from experiments.engine.study import Inputs
from experiments.studies.remedies.transfer import can_teach
from labeling.commands.overview import overview


def lenders(
    targets: Sequence[Dataset], inputs: Inputs, family: dict[str, str]
) -> dict[Dataset, tuple[Dataset, ...]]:
    """For each dataset to be tested, the other projects' datasets that it may learn from."""
    dated = inputs.db is not None and inputs.settings.validation == "next-release"
    days = release_days(inputs) if dated else {}
    found = {}
    for target in targets:
        others = [d for d in inputs.datasets if family[d.project] != family[target.project]]
        if day := days.get((target.project, target.release)):
            mined = {d: days[d.project, d.release] for d in others if not d.file_sha256}
            known = _known_by(day, [d for d in mined if mined[d] < day], inputs)
            others = known + [d for d in others if d not in mined]
        found[target] = tuple(filter(can_teach, others))
    return found


def release_days(inputs: Inputs) -> dict[tuple[str, str], str]:
    assert inputs.db is not None
    listed = overview(inputs.db, inputs.project, inputs.releases, inputs.rules)
    rows = listed[["project", "release", "date"]].to_numpy()
    return {(project, release): str(date)[:10] for project, release, date in rows}


def _known_by(day: str, datasets: Sequence[Dataset], inputs: Inputs) -> list[Dataset]:
    """Mined datasets with the labels that they had on that day."""
    assert inputs.db is not None
    rules = replace(inputs.rules, known_by=day)
    return [
        replace(dataset, previous=None)
        for _, own in groupby(datasets, key=lambda dataset: dataset.project)
        for dataset in relabelled(list(own), inputs.db, rules, inputs.settings.sides)
    ]
