"""A unit of work: a pure function and its arguments, named by a hash of both."""

import dataclasses
import hashlib
import json
from collections.abc import Callable, Iterable, Mapping
from functools import cache, cached_property
from importlib.metadata import version
from typing import Any

import numpy as np
import pandas as pd

Row = Mapping[str, Any]

_LIBRARIES = ("defectlab", "numpy", "scipy", "scikit-learn", "imbalanced-learn")


@dataclasses.dataclass(frozen=True, eq=False)
class Unit:
    """`function(*arguments)` returns rows that JSON can hold, and depends on nothing else.

    The function is a module's own, so that workers can import it. Give it only the settings
    that it uses: equal units are computed once, whichever studies or runs ask for them.
    """

    function: Callable[..., Iterable[Row]]
    arguments: tuple[Any, ...]
    tags: Row = dataclasses.field(default_factory=dict)  # columns added to its rows; not hashed
    seconds: float = 1.0  # a guess at its time on one core, for the estimate and the order

    @cached_property
    def key(self) -> str:
        name = f"{self.function.__module__}.{self.function.__qualname__}"
        return digest(name, self.arguments, versions())


@cache
def versions() -> dict[str, str]:
    """The libraries whose version can change a result."""
    return {name: version(name) for name in _LIBRARIES}


def digest(*values: object) -> str:
    """A hash of content alone: equal values give the same one in any process."""
    text = json.dumps(values, sort_keys=True, default=_content)
    return hashlib.sha256(text.encode()).hexdigest()


def derive_seed(*values: object) -> int:
    """A seed for one purpose, so that no draw depends on what was drawn before it."""
    return int(digest(*values)[:8], 16) >> 1


def _content(value: Any) -> object:
    if isinstance(getattr(type(value), "digest", None), property | cached_property):
        return value.digest
    if isinstance(value, np.ndarray) and value.dtype != object:
        return [value.dtype.str, value.shape, hashlib.sha256(value.tobytes()).hexdigest()]
    if isinstance(value, np.ndarray | np.generic):
        return value.tolist()
    if isinstance(value, pd.DataFrame | pd.Series):
        names = list(value.columns) if isinstance(value, pd.DataFrame) else [value.name]
        return [names, pd.util.hash_pandas_object(value).to_numpy()]
    if isinstance(value, set | frozenset):
        return sorted(map(digest, value))
    if isinstance(value, range):
        return [value.start, value.stop, value.step]
    if dataclasses.is_dataclass(value):
        fields = {field.name: getattr(value, field.name) for field in dataclasses.fields(value)}
        return [type(value).__qualname__, fields]
    raise TypeError(f"A unit's argument must be plain data, not {type(value).__name__}")
