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
    """One release's files, with their metrics and two labelings. True means defective.

    Args:
        project: The project's name.
        release: The release's name.
        ids: Each file's path, or its line number where the source has none.
        columns: The metrics' names.
        metrics: A row for each file, as measured. NaN where a value is missing.
        noisy: The labels to train on.
        clean: The labels to test on.
        previous: What next-release validation trains on.
        file_sha256: Of the file that it was read from.
        origins: See `identities`.
        marks: The commits behind the labels, known for mined releases only.

    Example:
        >>> import numpy as np
        >>> lines, labels = np.array([[120.0], [30.0]]), np.array([True, False])
        >>> experiments.Dataset("shop", "1.0", ("A", "B"), ("loc",), lines, labels, labels).name
        'shop-1.0'
    """

    project: str
    release: str
    ids: tuple[str, ...]
    columns: tuple[str, ...]
    metrics: Matrix
    noisy: Labels
    clean: Labels
    previous: "Dataset | None" = None
    file_sha256: str | None = None
    origins: tuple[str, ...] = ()
    marks: tuple[Mark, ...] = ()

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
