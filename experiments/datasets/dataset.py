"""One release, as the studies see it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from experiments.hashing import digest
from miner.common.tables import plain

Matrix = NDArray[np.float64]
Labels = NDArray[np.bool_]
Indices = NDArray[np.int64]

_SIZES = ("countlinecode", "codelines", "linesofcode", "loc", "sloc", "nloc", "lines")

LEAST_OF_A_CLASS = 5  # files, to learn from or test on: one for each fold


class Mark(NamedTuple):
    """A commit, and the rows that it labels defective."""

    side: str  # noisy or clean
    commit: str
    subject: str
    rows: tuple[int, ...]


@dataclass(frozen=True, eq=False)
class Dataset:
    """One row per file. A label is true where the file is defective."""

    project: str
    release: str
    ids: tuple[str, ...]  # paths, or line numbers where the source has none
    columns: tuple[str, ...]
    metrics: Matrix  # as measured; NaN where missing
    noisy: Labels
    clean: Labels
    previous: "Dataset | None" = None  # what next-release validation trains on
    file_sha256: str | None = None
    origins: tuple[str, ...] = ()  # see `identities`
    marks: tuple[Mark, ...] = ()  # known for mined releases only

    def __len__(self) -> int:
        return len(self.ids)

    @property
    def name(self) -> str:
        return f"{self.project}-{self.release}" if self.release else self.project

    @cached_property
    def digest(self) -> str:
        return digest(self.name, self.ids, self.columns, self.metrics, self.noisy, self.clean)

    @property
    def identities(self) -> tuple[str, ...]:
        """Equal for one file in all its project's releases, wherever it has moved."""
        return self.origins or self.ids

    @property
    def size_column(self) -> int | None:
        """Which metric counts the lines of code, if one does."""
        names = list(map(plain, self.columns))
        return next((names.index(name) for name in _SIZES if name in names), None)

    def measuring(self, columns: Sequence[str]) -> "Dataset":
        """With only these metrics, in this order."""
        positions = [self.columns.index(name) for name in columns]
        return replace(self, columns=tuple(columns), metrics=self.metrics[:, positions])

    def following(self, earlier: "Dataset") -> "Dataset":
        return replace(self, previous=replace(earlier, previous=None))


def gaps(datasets: Sequence[Dataset]) -> list[str]:
    """A note that counts the files with missing metrics, if there are any."""
    counts = {dataset.name: np.isnan(dataset.metrics).any(axis=1).sum() for dataset in datasets}
    listed = ", ".join(f"{count} in {name}" for name, count in counts.items() if count)
    return [f"Files with missing metrics take the training rows' medians: {listed}."] * bool(listed)
