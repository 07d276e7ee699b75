"""A release's files, tied to the classified issues whose fixes landed after it."""

from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd

import miner
from experiments.datasets import Dataset, Labels, Matrix
from experiments.models.preprocessing import preprocessor
from experiments.studies.mislabelling.bootstrap import Indices

DEFECT, NON_DEFECT = KINDS = ("defect", "non-defect")


@dataclass(frozen=True, eq=False)
class Release:
    project: str
    name: str
    metrics: tuple[str, ...]
    features: Matrix  # one row per file
    true_bug: Labels  # one entry per issue
    reported_bug: Labels
    issues: Indices  # one entry per change of a file for an issue
    files: Indices

    @classmethod
    def of(cls, dataset: Dataset, fixes: pd.DataFrame) -> Self:
        """`fixes` has the columns issue_key, path, true_bug and reported_bug."""
        fixes = fixes.sort_values(["issue_key", "path"])
        issues = fixes.drop_duplicates("issue_key")
        file_at = {path: position for position, path in enumerate(dataset.ids)}
        columns = [dataset.columns.index(name) for name in miner.FILE_METRICS]
        return cls(
            dataset.project,
            dataset.release,
            tuple(miner.FILE_METRICS),
            preprocessor().fit_transform(dataset.metrics[:, columns]),
            issues["true_bug"].to_numpy(bool),
            issues["reported_bug"].to_numpy(bool),
            pd.factorize(fixes["issue_key"])[0],
            np.array([file_at[path] for path in fixes["path"]], np.intp),
        )

    def defective(self, bugs: Labels) -> Labels:
        """The files that a fix for one of these issues changed."""
        return np.bincount(self.files[bugs[self.issues]], minlength=len(self.features)) > 0

    def mislabelled(self, kind: str) -> Labels:
        """Defect mislabelling reports a non-bug as a bug; non-defect mislabelling the reverse."""
        return self._exposed(kind) & (self.true_bug ^ self.reported_bug)

    def realistic(self, kind: str) -> Labels:
        """The file labels with the real mistakes of one kind."""
        return self.defective(self.true_bug ^ self.mislabelled(kind))

    def random(self, kind: str, seed: int) -> Labels:
        """The file labels with as many mistakes of that kind, made on issues drawn at random."""
        exposed, wrong = self._exposed(kind), self.mislabelled(kind)
        wrong[exposed] = np.random.default_rng(seed).permutation(wrong[exposed])
        return self.defective(self.true_bug ^ wrong)

    def matched(self, seed: int) -> Labels:
        """Random defect mislabelling that stops once it flips as many files as the real does."""
        labels = self.defective(self.true_bug)
        turn = np.random.default_rng(seed).permutation(len(self.true_bug))
        files = self.files[np.argsort(turn[self.issues], kind="stable")]
        flipped = int((self.realistic(DEFECT) != labels).sum())
        labels[pd.unique(files[~labels[files]])[:flipped]] = True
        return labels

    def _exposed(self, kind: str) -> Labels:
        return ~self.true_bug if kind == DEFECT else self.true_bug
