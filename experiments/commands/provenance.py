"""Where a run's results came from, and the command that repeats it."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict
from pathlib import PurePath
from typing import Any

from experiments.datasets import Columns
from experiments.engine.study import Inputs, Plan
from experiments.engine.supplied import Given
from labeling.datasets.provenance import Json, command_line, describe_project, provenance
from labeling.selection import selection
from miner.common.locations import StrPath, several
from miner.sharing.public import public_place


def run_provenance(
    studies: Iterable[str], inputs: Inputs, plans: Iterable[Plan], options: Mapping[str, Any]
) -> Json:
    """`options` come from `own_options`."""
    used = {release for plan in plans for release in plan.releases}
    for dataset in inputs.datasets:
        used |= {(d.project, d.release) for d in (dataset, dataset.previous) if d}
    projects, keys = [], [] if inputs.project is None else several(inputs.project)
    if inputs.db:
        with selection(inputs.db, inputs.project) as selected:
            for facts, _ in selected:
                names = {name for key, name in used if key == facts.project.key}
                projects.append(describe_project(facts, names))
        keys = [project["key"] for project in projects]
    settings = asdict(inputs.settings)
    settings["no_controls"] = settings["controls"] is False
    given = {"project": keys, "release": inputs.releases, **options, **settings}
    rules = inputs.rules if inputs.db else None
    return provenance(command_line(["experiments", "run", *studies], given, rules), projects, rules)


def own_options(
    data: Sequence[StrPath],
    columns: Columns | None,
    models: Given,
    filters: Given,
    baselines: str | Sequence[str] | None,
    balancers: str | Sequence[str] | None,
) -> dict[str, Any]:
    """The options that name the user's files and choices, without local folders."""
    columns = columns or Columns()
    return {
        "data": [public_place(str(source)) or "." for source in data],
        "noisy_column": columns.noisy,
        "clean_column": columns.clean,
        "ignore_column": columns.ignore,
        "model": _addresses(models),
        "filter": _addresses(filters),
        "baselines": None if baselines is None else ",".join(several(baselines)) or "none",
        "balancers": None if balancers is None else ",".join(several(balancers)) or "none",
    }


def _addresses(given: Given) -> list[str]:
    """An object that was passed in Python has no address, so the reader must fill one in."""
    if isinstance(given, Mapping):
        return [f"{name}=FILE.py:OBJECT" for name in given]
    parts = (text.rpartition("=") for text in several(given))
    return [name + equals + PurePath(address).name for name, equals, address in parts]
