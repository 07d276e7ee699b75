"""What `randomness` models: one kind of mistake among issues, or among files of one true class."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
import pandas as pd

from experiments.datasets import Dataset, Labels, Matrix
from experiments.models.preprocessing import preprocessor
from experiments.studies.mislabelling.bootstrap import OUT_OF_SAMPLE, PAPER, PROTOCOLS, Indices
from experiments.studies.mislabelling.tendencies import Tendency

ISSUE_METRICS = ("files", "components", "subsystems", "entropy", "commits", "churn", "discussion")


@dataclass(frozen=True, eq=False)
class Subject:
    """`mislabelled` covers every issue that a tendency looks back on; `rows` are those modelled."""

    project: str
    kind: str  # bug, non-bug or file
    among: str
    metrics: tuple[str, ...]
    measured: Matrix  # ln(1+x), for `rows`
    mislabelled: Labels
    rows: Indices
    blocks: Indices  # for `rows`: labels are permuted within a block
    tendencies: dict[str, Tendency] = field(default_factory=dict)
    protocols: tuple[str, ...] = PROTOCOLS
    exposed: Labels | bool = True  # for `rows`: where a mistake is of the kind that is modelled

    @property
    def names(self) -> tuple[str, ...]:
        return (*self.metrics, *self.tendencies)

    def table(self, mislabelled: Labels) -> tuple[Matrix, Labels]:
        """Features and labels, with the tendencies that these labels give."""
        shares = [np.log1p(t.shares(mislabelled)[self.rows]) for t in self.tendencies.values()]
        return np.column_stack([self.measured, *shares]), mislabelled[self.rows] & self.exposed

    def permuted(self, seed: int) -> Labels:
        """The labels as they might be if mislabelling were random."""
        order = np.lexsort([np.random.default_rng(seed).random(len(self.rows)), self.blocks])
        labels = self.mislabelled.copy()
        labels[self._by_block] = self.mislabelled[self.rows[order]]
        return labels

    @cached_property
    def _by_block(self) -> Indices:
        return self.rows[np.argsort(self.blocks, kind="stable")]


def issue_subjects(
    project: str, issues: pd.DataFrame, metrics: pd.DataFrame, files: pd.DataFrame
) -> Iterator[Subject]:
    """False bugs, then missed bugs. An issue without commits counts only in reporter tendency.

    Out of sample, each is sought among the issues of its reported type. The paper seeks it among
    all issues, where a model also scores by telling which type was reported.
    """
    history = issues[["key", "created", "reporter"]].assign(issue=np.arange(len(issues)))
    groups = {
        "reporter tendency": history.assign(group=history["reporter"]),
        "code tendency": history.merge(files.rename(columns={"path": "group"}), on="key"),
    }
    tendencies = {n: Tendency.of(g[["issue", "group", "created"]]) for n, g in groups.items()}
    linked = issues["key"].isin(metrics["key"]).to_numpy()
    for kind, bug in (("bug", True), ("non-bug", False)):
        exposed = (issues["reported_bug"] == bug).to_numpy()
        for protocol, among, chosen in (
            (OUT_OF_SAMPLE, f"reported {kind}s", linked & exposed),
            (PAPER, "all issues", linked),
        ):
            rows = np.flatnonzero(chosen)
            measured = metrics.set_index("key").loc[issues["key"].iloc[rows], list(ISSUE_METRICS)]
            yield Subject(
                project,
                kind,
                among,
                ISSUE_METRICS,
                np.log1p(measured.to_numpy(float)),
                issues["mislabelled"].to_numpy(bool),
                rows,
                exposed[rows].astype(np.intp),
                tendencies,
                (protocol,),
                exposed[rows],
            )


def file_subjects(releases: Sequence[Dataset], seed: int, notes: list[str]) -> Iterator[Subject]:
    """Truly defective files, then the others, pooled over one project's releases.

    A file enters a class once, even if it moved, from a release drawn at random. Its other
    releases are near copies, which would be both trained on and tested.
    """
    project = releases[0].project
    names = [name for name in releases[0].columns if all(name in r.columns for r in releases)]
    metrics = pd.concat(
        [pd.DataFrame(r.metrics, columns=list(r.columns))[names] for r in releases],
        ignore_index=True,
    )
    if missing := int(metrics.isna().sum().sum()):
        notes.append(f"{project}: {missing} missing values count as their metric's median.")
    features = preprocessor().fit_transform(metrics.to_numpy(float)) if names else metrics.values
    files = pd.concat(
        [
            pd.DataFrame(
                {"file": r.identities, "clean": r.clean, "noisy": r.noisy, "release": number}
            )
            for number, r in enumerate(releases)
        ],
        ignore_index=True,
    )
    drawn = files.sample(frac=1, random_state=seed).drop_duplicates(["file", "clean"]).sort_index()
    if len(drawn) < len(files):
        notes.append(
            f"{project}: {len(drawn)} of {len(files)} files are modelled. The others repeat a "
            "file and true class from another release."
        )
    for among, defective in (("defective files", True), ("other files", False)):
        chosen = drawn[drawn["clean"] == defective]
        yield Subject(
            project,
            "file",
            among,
            tuple(names),
            features[chosen.index],
            (chosen["noisy"] != defective).to_numpy(bool),
            np.arange(len(chosen)),
            chosen["release"].to_numpy(np.intp),
        )
