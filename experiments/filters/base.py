"""What every filter shares: validation, and the rule that no step may erase a class."""

import warnings
from abc import abstractmethod
from dataclasses import dataclass, replace
from typing import Any, ClassVar, Self

import numpy as np
from imblearn.base import BaseSampler
from numpy.typing import ArrayLike, NDArray
from scipy import sparse

from experiments.datasets import Indices

SYNTHETIC = -1


class FilterWarning(UserWarning):
    """A filter could not do a step, and left the data as it was before that step."""


@dataclass(frozen=True, eq=False)
class Rows:
    """A training set on its way through balancers and filters."""

    X: NDArray[np.float64]
    y: Indices  # 1 is defective, 0 is not
    origin: Indices  # where each row was at the start, or SYNTHETIC
    notes: tuple[str, ...] = ()  # steps that were skipped

    @classmethod
    def of(cls, X: ArrayLike, y: ArrayLike) -> Self:
        labels = np.asarray(y, dtype=np.int64)
        return cls(np.asarray(X, dtype=np.float64), labels, np.arange(len(labels)))

    def __len__(self) -> int:
        return len(self.y)

    @property
    def minority(self) -> int:
        """The rarer label. On a tie it is the defective one, which filters then protect."""
        return int(2 * self.y.sum() <= len(self))

    @property
    def fewest(self) -> int:
        """The size of the smaller class."""
        return int((self.y == self.minority).sum())

    def take(self, rows: ArrayLike) -> Self:
        index = np.asarray(rows)
        return replace(self, X=self.X[index], y=self.y[index], origin=self.origin[index])

    def kept_by(self, sampler: Any) -> Self:
        """Name the classes to such a sampler: on a tie, the library deletes defective rows."""
        sampler.fit_resample(self.X, self.y)
        return self.take(sampler.sample_indices_)

    def noting(self, note: str) -> Self:
        return replace(self, notes=(*self.notes, note))


class Filter(BaseSampler):  # type: ignore[misc]
    """A sampler for two classes, of which the greater label is taken as the defective one.

    After `fit_resample`, `sample_indices_` gives each returned row's position in the input, or
    -1 for a synthetic row. A subclass writes `_resample`.
    """

    balances: ClassVar[bool] = True  # it treats the classes differently, so it needs no balancer
    sampling_strategy = "auto"
    _sampling_type = "bypass"
    _parameter_constraints: ClassVar[dict[str, Any]] = {}
    _limits: ClassVar[dict[str, tuple[float, float]]] = {}

    def __init__(self) -> None:
        pass

    @abstractmethod
    def _resample(self, rows: Rows) -> Rows:
        """`rows` holds both classes."""

    def apply(self, rows: Rows) -> Rows:
        """Filter rows that are already valid. What could not be done is in the result's notes."""
        if not rows.fewest:
            return self._skip(rows, "only one class is present")
        return self._guard(rows, self._resample(rows))

    def _guard(self, before: Rows, after: Rows) -> Rows:
        return after if after.fewest else self._skip(before, "it would have erased a class")

    def _skip(self, rows: Rows, reason: str) -> Rows:
        return rows.noting(f"{type(self).__name__} skipped a step, as {reason}")

    def _fit_resample(self, X: Any, y: Any) -> tuple[Any, Any]:
        name = type(self).__name__
        for parameter, (least, most) in self._limits.items():
            if not least <= (value := getattr(self, parameter)) <= most:
                raise ValueError(f"{name}'s {parameter} is {value}, not in [{least}, {most}].")
        classes, labels = np.unique(y, return_inverse=True)
        if len(classes) != 2:
            raise ValueError(f"{name} needs two classes, but y has {len(classes)}.")
        is_sparse = bool(sparse.issparse(X))
        result = self.apply(Rows.of(X.toarray() if is_sparse else X, labels))
        for note in result.notes:
            warnings.warn(note, FilterWarning, stacklevel=2)
        self.sample_indices_ = result.origin
        # Whole numbers stay whole, unless synthetic rows lie between them.
        exact = X.dtype.kind == "f" or (result.origin != SYNTHETIC).all()
        values = result.X.astype(X.dtype) if exact else result.X
        return type(X)(values) if is_sparse else values, classes[result.y]


class SeededFilter(Filter):
    def __init__(self, *, random_state: Any = None) -> None:
        self.random_state = random_state
