"""The study `randomness`: can a model tell which issues, or files, are mislabelled (RQ1)?"""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
import pandas as pd

import miner
from experiments.datasets import Labels
from experiments.engine.study import Inputs, Plan, Skipped, Study
from experiments.engine.units import Row, Unit, derive_seed
from experiments.models.forests import backend_of
from experiments.settings import Settings
from experiments.studies.mislabelling import bootstrap
from experiments.studies.mislabelling.bootstrap import OUT_OF_SAMPLE, Bootstrap, auc, performance
from experiments.studies.mislabelling.breiman import out_of_bag_chances
from experiments.studies.mislabelling.oracle import classified_issues
from experiments.studies.mislabelling.randomness_report import report
from experiments.studies.mislabelling.significance import permutation_test
from experiments.studies.mislabelling.subjects import Subject, file_subjects, issue_subjects
from experiments.studies.statistics import LEVEL

FEWEST = 5  # rows of each class that a model needs
SHUFFLED_EVERY = 5  # bootstraps


def models(subject: Subject, numbers: range, seed: int, backend: str) -> Iterator[Row]:
    """Scores of the model, of a coin and, now and then, of a model of shuffled labels."""
    features, labels = subject.table(subject.mislabelled)
    for number in numbers:
        drawn = derive_seed(seed, "sample", number)
        sample = Bootstrap(features, drawn, backend, explain=subject.protocols)
        coin = np.random.default_rng(derive_seed(seed, "coin", number)).random(len(labels))
        for protocol in subject.protocols:
            row, tested = {"bootstrap": number, "protocol": protocol}, sample.tested(protocol)
            scores = sample.scores(labels, labels, protocol)
            yield (
                row
                | {"model": "real"}
                | scores
                | sample.importances(labels, protocol, subject.names)
            )
            yield row | {"model": "guess"} | performance(labels[tested], coin[tested])
        if number % SHUFFLED_EVERY == 0:
            table, shuffled = subject.table(subject.permuted(derive_seed(seed, "control", number)))
            sample = Bootstrap(table, drawn, backend, explain=())
            for protocol in subject.protocols:
                row = {"bootstrap": number, "protocol": protocol, "model": "shuffled"}
                yield row | sample.scores(shuffled, shuffled, protocol)


def verdict(subject: Subject, permutations: int, seed: int, backend: str) -> Iterator[Row]:
    """The permutation test. Real and permuted labels go through the same function."""

    def statistic(mislabelled: Labels) -> float:
        features, labels = subject.table(mislabelled)
        return auc(labels, out_of_bag_chances(backend, seed, features.astype(np.float32), labels))

    observed = statistic(subject.mislabelled)
    test = permutation_test(
        observed,
        lambda number: statistic(subject.permuted(derive_seed(seed, "permutation", number))),
        permutations,
    )
    yield {"statistic": observed} | test._asdict()


def units(subjects: Sequence[Subject], settings: Settings) -> dict[str, list[Unit]]:
    backend = backend_of(settings)
    parts: dict[str, list[Unit]] = {"models": [], "verdicts": []}
    for subject in subjects:
        tags = {"project": subject.project, "subject": subject.kind, "among": subject.among}
        seed = derive_seed(settings.seed, tags)
        seconds = bootstrap.forest_seconds(len(subject.rows), len(subject.names), backend)
        parts["models"] += [
            Unit(models, (subject, numbers, seed, backend), tags, 1.3 * seconds * len(numbers))
            for numbers in bootstrap.batches(settings.bootstraps)
        ]
        if OUT_OF_SAMPLE not in subject.protocols:
            continue
        labels = subject.mislabelled[subject.rows]
        parts["verdicts"].append(
            Unit(
                verdict,
                (subject, settings.permutations, seed, backend),
                tags | {"rows": len(labels), "mislabelled": int(labels.sum())},
                0.6 * seconds * settings.permutations,
            )
        )
    return parts


def _plan(inputs: Inputs) -> Plan:
    notes: list[str] = []
    subjects: list[Subject] = []
    overview = []
    for project, issues in classified_issues(inputs, notes):
        assert inputs.db is not None
        metrics = miner.issue_metrics(inputs.db, project)
        subjects += issue_subjects(project, issues, metrics, miner.issue_files(inputs.db, project))
        linked = issues[issues["key"].isin(metrics["key"])]
        overview.append(_overview(project, issues, linked))
        if len(linked) < len(issues):
            notes.append(
                f"{project}: {len(issues) - len(linked)} of {len(issues)} classified issues have "
                "no linked commit. They count in reporter tendency, but are not modelled."
            )
        if len(linked) < len(metrics):
            notes.append(
                f"{project}: {len(metrics) - len(linked)} of {len(metrics)} linked issues are not "
                "in the oracle, and are not modelled."
            )
    for project in dict.fromkeys(dataset.project for dataset in inputs.datasets):
        releases = [dataset for dataset in inputs.datasets if dataset.project == project]
        subjects += file_subjects(releases, derive_seed(inputs.settings.seed, project), notes)
    tested = [s for s in subjects if OUT_OF_SAMPLE in s.protocols and _can_be_modelled(s, notes)]
    if not tested:
        raise Skipped(" ".join(["There are no issues or files to model.", *notes]))
    kinds = {(subject.project, subject.kind) for subject in tested}
    subjects = tested + [
        s for s in subjects if OUT_OF_SAMPLE not in s.protocols and (s.project, s.kind) in kinds
    ]
    if inputs.settings.permutations < (enough := round(len(tested) / LEVEL) - 1):
        notes.append(
            f"With {len(tested)} tests of randomness, one alone can pass only from "
            f"--permutations {enough}."
        )
    subjects.sort(key=lambda subject: (subject.project, subject.kind == "file", subject.kind))
    return Plan(units(subjects, inputs.settings), {"issues": overview}, notes)


def _can_be_modelled(subject: Subject, notes: list[str]) -> bool:
    wrong, size = int(subject.mislabelled[subject.rows].sum()), len(subject.rows)
    if not subject.names:
        reason = "the releases share no metric"
    elif min(wrong, size - wrong) < FEWEST:
        reason = f"{wrong} of {size} are mislabelled, and a model needs {FEWEST} of each kind"
    else:
        return True
    notes.append(f"{subject.project}'s {subject.among} are not modelled: {reason}.")
    return False


def _overview(project: str, issues: pd.DataFrame, linked: pd.DataFrame) -> dict[str, Any]:
    row = {"project": project, "classified": len(issues), "link rate": len(linked) / len(issues)}
    for name, bug in (("bugs", True), ("non-bugs", False)):
        wrong = linked.loc[linked["reported_bug"] == bug, "mislabelled"]
        row |= {f"linked {name}": len(wrong), f"{name} mislabelled": wrong.mean()}
    return row


STUDY = Study(
    "Is mislabelling random?",
    _plan,
    report,
    "mislabelling",
    "{run} These apply to files; issues' true types come from the oracle.",
)
