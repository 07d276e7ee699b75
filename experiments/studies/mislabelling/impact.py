"""The study `mislabel-impact`: what mistyped issues do to a defect model (RQ2 and RQ3)."""

from collections.abc import Iterator, Sequence
from typing import Any

import pandas as pd

import labeling
import miner
from experiments.datasets import mined_datasets
from experiments.datasets.mined import FIRST_LOOK
from experiments.engine.study import Inputs, Plan, Skipped, Study
from experiments.engine.units import Row, Unit, derive_seed
from experiments.models.forests import backend_of
from experiments.settings import Settings
from experiments.studies.mislabelling import bootstrap
from experiments.studies.mislabelling.bootstrap import PROTOCOLS, Bootstrap
from experiments.studies.mislabelling.impact_report import RESEEDED, report
from experiments.studies.mislabelling.oracle import classified_issues
from experiments.studies.mislabelling.releases import DEFECT, KINDS, NON_DEFECT, Release
from labeling.commands.overview import overview

FEWEST = 5  # files of each class that a release needs
COVERAGE = 0.5  # the share of a release's fixed issues that the oracle must classify


def models(release: Release, numbers: range, seed: int, backend: str) -> Iterator[Row]:
    """For each bootstrap, two models of the clean labels and five of noisy ones."""
    clean = release.defective(release.true_bug)
    realistic = {kind: release.realistic(kind) for kind in KINDS}
    for number in numbers:
        sample = Bootstrap(release.features, derive_seed(seed, "sample", number), backend)
        labelings = {("none", "clean"): clean, ("none", RESEEDED): clean}
        for kind in KINDS:
            labelings[kind, "realistic"] = realistic[kind]
            labelings[kind, "random"] = release.random(kind, derive_seed(seed, kind, number))
        labelings[DEFECT, "matched"] = release.matched(derive_seed(seed, DEFECT, number))
        for (kind, noise), labels in labelings.items():
            grower = sample.reseeded() if noise == RESEEDED else sample
            for protocol in PROTOCOLS:
                row = {
                    "bootstrap": number,
                    "protocol": protocol,
                    "mislabelling": kind,
                    "noise": noise,
                    "flipped": int((labels != clean).sum()),
                }
                yield (
                    row
                    | {"tested_on": "clean"}
                    | grower.scores(labels, clean, protocol)
                    | grower.importances(labels, protocol, release.metrics)
                )
                if (kind, noise) in (("none", "clean"), (DEFECT, "realistic")):
                    scores = sample.scores(labels, realistic[DEFECT], protocol)
                    yield row | {"tested_on": "realistic"} | scores


def units(releases: Sequence[Release], settings: Settings) -> dict[str, list[Unit]]:
    backend, found = backend_of(settings), []
    for release in releases:
        tags = {"project": release.project, "release": release.name}
        seed = derive_seed(settings.seed, tags)
        forests = 3 + 2 * sum(release.mislabelled(kind).any() for kind in KINDS)
        each = bootstrap.forest_seconds(len(release.features), len(release.metrics), backend)
        seconds = float(forests) * each
        found += [
            Unit(models, (release, numbers, seed, backend), tags, seconds * len(numbers))
            for numbers in bootstrap.batches(settings.bootstraps)
        ]
    return {"models": found}


def _plan(inputs: Inputs) -> Plan:
    notes: list[str] = []
    releases: list[Release] = []
    if classified := dict(classified_issues(inputs, notes)):
        assert inputs.db is not None
        rules = inputs.rules
        listed = overview(inputs.db, inputs.project, inputs.releases, rules).query("not incomplete")
        for project, issues in classified.items():
            complete = list(listed.loc[listed["project"] == project, "release"])
            found = _releases(inputs, project, complete, issues, notes)
            releases += [release for release in found if _can_be_modelled(release, notes)]
    if not releases:
        raise Skipped(" ".join(notes))
    facts = {"releases": [_overview(release) for release in releases]}
    used = [(release.project, release.name) for release in releases]
    return Plan(units(releases, inputs.settings), facts, notes, used)


def _releases(
    inputs: Inputs, project: str, complete: list[str], issues: pd.DataFrame, notes: list[str]
) -> Iterator[Release]:
    """Chosen here, not by the runner: the releases with most bugs may lie outside the oracle."""
    assert inputs.db is not None
    if not complete:
        notes.append(f"{project} has no complete release to study. Mine later issues and commits.")
        return
    types = issues.set_index("key")[["true_bug", "reported_bug"]]
    fixes = labeling.landed_fixes(inputs.db, project, complete, inputs.rules).join(
        types, on="issue_key"
    )
    landed = fixes.drop_duplicates(["release", "issue_key"])
    coverage = landed["true_bug"].notna().groupby(landed["release"]).mean()
    names = [name for name in complete if coverage.get(name, 0) >= COVERAGE]
    if uncovered := [name for name in complete if name not in names]:
        notes.append(
            f"{project} {', '.join(uncovered)}: left out of mislabel-impact, as no fix followed or "
            "the oracle classifies under half of them. `labeling review` can classify more."
        )
    if len(names) > FIRST_LOOK and not (inputs.settings.paper or inputs.releases):
        notes.append(
            f"{project}: mislabel-impact takes the {FIRST_LOOK} of {len(names)} releases that most "
            "true bugs followed."
        )
        names = first_look(fixes, names)
    if not names:
        return
    chosen = landed[landed["release"].isin(names)]
    if unknown := int(chosen["true_bug"].isna().sum()):
        notes.append(
            f"{project}: {unknown} of the {len(chosen)} issues fixed after the studied releases "
            "are not in the oracle, and label no file."
        )
    known = fixes.dropna(subset="true_bug")
    for dataset in mined_datasets(inputs.db, project, names, inputs.rules)[0]:
        metrics = pd.DataFrame(dataset.metrics, columns=list(dataset.columns))
        if metrics.reindex(columns=list(miner.FILE_METRICS)).isna().any(axis=None):
            notes.append(f"{project} lacks process metrics. Fetch it with --metrics process.")
            return
        own = known[known["release"] == dataset.release]
        if outside := int((~own["path"].isin(dataset.ids)).sum()):
            notes.append(f"{dataset.name}: {outside} changes are to files outside its dataset.")
        yield Release.of(dataset, own[own["path"].isin(dataset.ids)])


def first_look(fixes: pd.DataFrame, names: list[str]) -> list[str]:
    """The releases that most true bugs followed. Those with too few defective files come last."""
    counts = fixes[fixes["true_bug"].eq(True)].groupby("release")[["issue_key", "path"]].nunique()
    counts = counts.reindex(names, fill_value=0)
    counts["usable"] = counts["path"] >= FEWEST
    chosen = counts.nlargest(FIRST_LOOK, ["usable", "issue_key"]).index
    return [name for name in names if name in chosen]


def _can_be_modelled(release: Release, notes: list[str]) -> bool:
    clean = release.defective(release.true_bug)
    if min(clean.sum(), (~clean).sum()) >= FEWEST:
        return True
    notes.append(
        f"{release.project} {release.name} is left out of mislabel-impact: {clean.sum()} of "
        f"{len(clean)} files are defective; it needs {FEWEST} of each kind."
    )
    return False


def _overview(release: Release) -> dict[str, Any]:
    return {
        "project": release.project,
        "release": release.name,
        "files": len(release.features),
        "issues": len(release.true_bug),
        "true bugs": release.true_bug.sum(),
        "false bugs": release.mislabelled(DEFECT).sum(),
        "missed bugs": release.mislabelled(NON_DEFECT).sum(),
        "defective": release.defective(release.true_bug).mean(),
        "as reported": release.defective(release.reported_bug).mean(),
    }


STUDY = Study(
    "What do wrong issue types do to a defect model?",
    _plan,
    report,
    "mislabelling",
    "Files are labelled by the fixes that followed each release: the clean labels by the issues' "
    "true types, from the oracle, and the realistic ones by their reported types.",
)
