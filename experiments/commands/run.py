"""The library call behind `experiments run`."""

import platform
from collections.abc import Sequence
from dataclasses import asdict
from importlib.metadata import version
from pathlib import Path
from typing import Any

import pandas as pd

from experiments.commands.report import stacked
from experiments.datasets import Columns, Dataset, is_published, mined_datasets, read_datasets
from experiments.engine.runner import compute
from experiments.engine.storage import Record, open_storage
from experiments.engine.study import Inputs, Plan, Skipped
from experiments.engine.units import versions
from experiments.reporting import write_report
from experiments.settings import DEFAULT_OUT, Settings, choose_backend
from experiments.studies import registry
from labeling.classification.truth import import_published
from miner.common.errors import InputError
from miner.common.locations import DEFAULT_DB, StrPath
from miner.common.progress import log

_HINDSIGHT = (
    "Files do not say when a label became known, so training uses each release's final labels, "
    "some of which came after the next release."
)


def run(
    studies: str | Sequence[str] = (),
    *,
    db: StrPath = DEFAULT_DB,
    project: str | None = None,
    releases: str | Sequence[str] = (),
    preset: str | None = None,
    data: StrPath | Sequence[StrPath] = (),
    columns: Columns | None = None,
    out: StrPath = DEFAULT_OUT,
    paper: bool = False,
    repeats: int | None = None,
    bootstraps: int | None = None,
    backend: str | None = None,
    jobs: int | None = None,
    scheduler: str | None = None,
    **others: Any,
) -> pd.DataFrame:
    """Run studies (by default, all) and write their report. Returns their summaries, stacked.

    `others` are the remaining fields of `Settings`: seed, permutations, validation, area and
    balancing.
    """
    chosen = {name: registry.load(name) for name in _several(studies) or registry.STUDIES}
    settings = Settings(
        repeats=(5 if paper else Settings.repeats) if repeats is None else repeats,
        bootstraps=(1000 if paper else Settings.bootstraps) if bootstraps is None else bootstraps,
        paper=paper,
        backend=choose_backend(backend),
        **others,
    )
    if jobs is not None and jobs < 1:
        raise InputError(f"--jobs is {jobs}. Give at least 1.")
    named, sources = _several(releases), _several(data)
    if sources:
        if preset:
            raise InputError("--preset labels mined releases, not --data files. Drop one of them.")
        datasets, left_out = read_datasets(sources, columns, project, named)
        if settings.validation == "next-release":
            left_out.append(_HINDSIGHT)
    else:
        datasets, left_out = mined_datasets(db, project, named, preset, settings)
        if chosen.keys() & {"randomness", "mislabel-impact"}:
            left_out += import_published(db, project)
    inputs = Inputs(datasets, settings, None if sources else Path(db), project, named, preset)
    description = _describe(inputs, left_out)

    plans: dict[str, Plan] = {}
    skipped: dict[str, str] = {}
    for name, study in chosen.items():
        try:
            plans[name] = study.plan(inputs)
        except Skipped as reason:
            skipped[name] = str(reason)
    _announce(inputs, plans, skipped, left_out)

    with open_storage(Path(out)) as storage:
        units = (unit for plan in plans.values() for part in plan.parts.values() for unit in part)
        workers = compute(units, storage, jobs, scheduler)
        for name in chosen:
            plan = plans.get(name, Plan({}))
            parts = {part: [(u.key, dict(u.tags)) for u in us] for part, us in plan.parts.items()}
            facts, notes = dict(plan.facts), list(plan.notes)
            storage.save_study(Record(name, description, parts, facts, notes, skipped.get(name)))
        summaries = write_report(storage, Path(out), workers=workers)
    return stacked({name: summaries[name] for name in plans})


def _several(value: Any) -> tuple[Any, ...]:
    return (value,) if isinstance(value, str | Path) else tuple(value)


def _announce(
    inputs: Inputs, plans: dict[str, Plan], skipped: dict[str, str], left_out: list[str]
) -> None:
    settings = inputs.settings
    notes = (note for plan in plans.values() for note in plan.notes)
    for note in dict.fromkeys([*left_out, *notes]):
        log.info("%s", note)
    for name, reason in skipped.items():
        log.warning("Skipping %s. %s", name, reason)
    if not plans:
        return
    names = ", ".join(dataset.name for dataset in inputs.datasets)
    log.info("Running %s on %s.", ", ".join(plans), names or "the issues")
    log.info(
        "%s%s, %d bootstraps, %d permutations, seed %d, forests from %s.%s",
        "Settings: " if settings.paper else "A first look: ",
        f"{settings.repeats}×5-fold cross-validation"
        if settings.validation == "cross-validation"
        else "next-release validation",
        settings.bootstraps,
        settings.permutations,
        settings.seed,
        settings.backend,
        "" if settings.paper else " --paper takes every release and the papers' counts.",
    )


def _describe(inputs: Inputs, left_out: list[str]) -> dict[str, Any]:
    libraries = versions() | {"python": platform.python_version()}
    if inputs.settings.backend == "sklearnex":
        libraries["scikit-learn-intelex"] = version("scikit-learn-intelex")
    return {
        "settings": asdict(inputs.settings),
        "preset": (inputs.preset or "default") if inputs.db else None,
        "versions": libraries,
        "data": [_describe_dataset(dataset) for dataset in inputs.datasets],
        "published": is_published(inputs.datasets),
        "left_out": left_out,
    }


def _describe_dataset(dataset: Dataset) -> dict[str, Any]:
    return {
        "name": dataset.name,
        "files": len(dataset),
        "metrics": list(dataset.columns),
        "missing_values": int(pd.isna(dataset.metrics).sum()),
        "sha256": dataset.digest,
        "file_sha256": dataset.file_sha256,
    }
