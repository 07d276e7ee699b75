"""One release, as the studies see it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from experiments.hashing import digest

Matrix = NDArray[np.float64]
Labels = NDArray[np.bool_]
Indices = NDArray[np.int64]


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

    def __len__(self) -> int:
        return len(self.ids)

    @property
    def name(self) -> str:
        return f"{self.project}-{self.release}" if self.release else self.project

    @cached_property
    def digest(self) -> str:
        return digest(self.name, self.ids, self.columns, self.metrics, self.noisy, self.clean)

    def features(self, rows: Any = slice(None)) -> Matrix:
        """ln(1+x) of the metrics. A negative value keeps its sign, and NaN stays NaN."""
        values = self.metrics[rows]
        return np.asarray(np.sign(values) * np.log1p(np.abs(values)))

    def following(self, earlier: "Dataset") -> "Dataset":
        return replace(self, previous=replace(earlier, previous=None))


def gaps(datasets: Sequence[Dataset]) -> list[str]:
    """A note that counts the files with missing metrics, if there are any."""
    counts = {dataset.name: np.isnan(dataset.metrics).any(axis=1).sum() for dataset in datasets}
    listed = ", ".join(f"{count} in {name}" for name, count in counts.items() if count)
    return [f"Files with missing metrics take the training rows' medians: {listed}."] * bool(listed)
