"""The library call behind `experiments run`."""

import platform
from collections.abc import Sequence
from dataclasses import asdict, replace
from importlib.metadata import version
from pathlib import Path
from typing import Any

import pandas as pd

from experiments.commands.provenance import own_options, run_provenance
from experiments.commands.report import stacked, stored_studies
from experiments.datasets import Columns, Dataset, is_published, mined_datasets, read_datasets
from experiments.engine.lineup import Lineup
from experiments.engine.runner import compute
from experiments.engine.storage import FILE_NAME, Record, open_storage
from experiments.engine.study import Inputs, Plan, Skipped
from experiments.engine.supplied import Given, new_stamp
from experiments.engine.units import versions
from experiments.reporting.folder import check_out, write_folder
from experiments.reporting.tables import listing
from experiments.settings import DEFAULT_OUT, Settings, choose_backend
from experiments.studies import registry
from labeling import Rules
from labeling.classification.truth import import_published
from labeling.judging.kinds import default_pair
from miner.common.errors import InputError
from miner.common.locations import DEFAULT_DB, Projects, StrPath, several
from miner.common.progress import log

_HINDSIGHT = (
    "Files do not say when a label became known, so training uses each release's final labels, "
    "some of which came after the next release."
)


def run(
    studies: str | Sequence[str] = (),
    *,
    db: StrPath | None = None,
    project: Projects = None,
    releases: str | Sequence[str] = (),
    preset: str | None = None,
    rules: Rules | None = None,
    data: StrPath | Sequence[StrPath] = (),
    columns: Columns | None = None,
    models: Given = (),
    filters: Given = (),
    baselines: str | Sequence[str] | None = None,
    balancers: str | Sequence[str] | None = None,
    out: StrPath = DEFAULT_OUT,
    resume: bool = False,
    paper: bool = False,
    repeats: int | None = None,
    bootstraps: int | None = None,
    controls: bool | None = None,
    backend: str | None = None,
    jobs: int | None = None,
    scheduler: str | None = None,
    **others: Any,
) -> pd.DataFrame:
    """Run studies, and write their report.

    Args:
        studies: Their names. By default, all.
        db: The database. By default defects.db, or with `data`, none.
        project: A project's key, or several. By default, all.
        releases: By default the studies choose, or with `paper`, every complete release.
        preset: "default" or "yatish", in place of `rules`.
        rules: The label rules.
        data: Files or folders of datasets, or "yatish" for the published ones.
        columns: Which of those files' columns are labels, and which to ignore.
        models: Your scikit-learn classifiers, by name.
        filters: Your imbalanced-learn samplers, by name.
        baselines: The built-in classifiers and filters to run beside yours, or "none". By default,
            all.
        balancers: Such as "RUS,SMOTE", or "none". By default, all.
        out: The folder for the report and the stored work.
        resume: Your models and filters are as in the last run, so their stored work holds.
            Otherwise they are trained anew.
        paper: Every release, and the papers' counts.
        repeats: Five-fold runs. By default 1, or 5 with `paper`.
        bootstraps: Samples. By default 100, or 1000 with `paper`.
        controls: Run the side experiments. By default those of filters, or all with `paper`.
        backend: Whose random forest: "sklearn", or "sklearnex", the default where it is installed.
        jobs: Worker processes. By default, one for each core.
        scheduler: The address of a Dask cluster to run on.
        **others: The remaining fields of `Settings`, such as `seed` and `validation`.

    Returns:
        The studies' summaries, stacked: `study`, then each one's own columns, which
        docs/report.md gives. `attrs["answers"]` has each study's question and answer.

    Example:
        >>> experiments.run("noise-profile", db="defects.db", out="results", jobs=1)
    """
    chosen = {name: registry.load(name) for name in several(studies) or registry.STUDIES}
    clean = others.pop("clean", None)
    settings = Settings(
        repeats=(5 if paper else Settings.repeats) if repeats is None else repeats,
        bootstraps=(1000 if paper else Settings.bootstraps) if bootstraps is None else bootstraps,
        controls=True if paper and controls is None else controls,
        paper=paper,
        backend=choose_backend(backend),
        clean=clean or Settings.clean,
        **others,
    )
    if jobs is not None and jobs < 1:
        raise InputError(f"--jobs is {jobs}. Give at least 1.")
    if preset and rules:
        raise InputError("Give `preset` or `rules`, not both.")
    rules, sources = rules or Rules.preset(preset or "default"), several(data)
    database = None if sources and db is None else Path(DEFAULT_DB if db is None else db)
    stamp = (resume and _last_stamp(Path(out))) or new_stamp()
    lineup = Lineup.of(models, filters, baselines, balancers, stamp)
    read = [*sources, *lineup.files]
    check_out(Path(out), chosen, read)
    if database and not clean:
        settings = replace(settings, clean=default_pair(database, project, rules)[1])
    asked = Inputs((), settings, database, project, tuple(several(releases)), rules, lineup)
    inputs, left_out = _with_datasets(asked, sources, columns)
    if database and chosen.keys() & {"randomness", "mislabel-impact"}:
        left_out += import_published(database, project)

    plans: dict[str, Plan] = {}
    skipped: dict[str, str] = {}
    for name, study in chosen.items():
        try:
            plans[name] = study.plan(inputs)
        except Skipped as reason:
            skipped[name] = str(reason)
    _announce(inputs, plans, skipped, left_out)
    options = own_options(sources, columns, models, filters, baselines, balancers)
    description = _describe(inputs, columns, left_out)
    description["provenance"] = run_provenance(chosen, inputs, plans.values(), options)

    with open_storage(Path(out)) as storage:
        if models or filters:
            storage.save_stamp(stamp)
        units = (unit for plan in plans.values() for part in plan.parts.values() for unit in part)
        workers = compute(units, storage, jobs, scheduler)
        for name in chosen:
            plan = plans.get(name, Plan({}))
            parts = {part: [(u.key, dict(u.tags)) for u in us] for part, us in plan.parts.items()}
            facts, notes = dict(plan.facts), list(plan.notes)
            storage.save_study(Record(name, description, parts, facts, notes, skipped.get(name)))
        found = write_folder(storage, Path(out), stored_studies(storage), None, workers, read)
    return stacked({name: found[name] for name in plans})


def _last_stamp(out: Path) -> str | None:
    if not (out / FILE_NAME).is_file():
        return None
    with open_storage(out) as storage:
        return storage.stamp()


def _with_datasets(
    asked: Inputs, sources: Sequence[StrPath], columns: Columns | None
) -> tuple[Inputs, list[str]]:
    """Beside a database, files are taken whole: the project and the releases are the mined ones."""
    settings, selected = asked.settings, (asked.project, asked.releases)
    datasets: list[Dataset] = []
    notes: list[str] = []
    if asked.db:
        datasets, notes = mined_datasets(asked.db, *selected, asked.rules, settings)
    elif (asked.rules, settings.noisy, settings.clean) != (Rules(), Settings.noisy, Settings.clean):
        raise InputError(
            "--preset, --noisy, --clean and the label rules apply to mined releases, not to --data "
            "files. Drop them, or name the files' labels with --noisy-column and --clean-column."
        )
    if sources:
        read, unused = read_datasets(sources, columns, *((None, ()) if asked.db else selected))
        if both := {d.name for d in datasets} & {d.name for d in read}:
            raise InputError(f"{min(both)} is in both --db and --data. Drop it from one of them.")
        datasets += read
        notes += unused + [_HINDSIGHT] * (settings.validation == "next-release")
    return replace(asked, datasets=datasets), notes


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
    names = listing(dataset.name for dataset in inputs.datasets)
    log.info("Running %s on %s.", ", ".join(plans), names or "the issues")
    log.info(
        "%s%s, %d bootstraps, %d permutations, seed %d, forests from %s.%s",
        "Settings: " if settings.paper else "A first look: ",
        f"{settings.repeats}×5-fold cross-validation"
        if settings.validation == "cross-validation"
        else f"{settings.validation} validation",
        settings.bootstraps,
        settings.permutations,
        settings.seed,
        settings.backend,
        "" if settings.paper else " --paper takes every release and the papers' counts.",
    )


def _describe(inputs: Inputs, columns: Columns | None, left_out: list[str]) -> dict[str, Any]:
    named = inputs.settings if inputs.db or not (columns and columns.noisy) else columns
    libraries = versions() | {"python": platform.python_version()}
    if inputs.settings.backend == "sklearnex":
        libraries["scikit-learn-intelex"] = version("scikit-learn-intelex")
    return {
        "settings": asdict(inputs.settings),
        "labels": {"noisy": named.noisy, "clean": named.clean},
        "rules": inputs.rules.name if inputs.db else None,
        "own": inputs.lineup.own,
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
