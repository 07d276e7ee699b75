"""Naming values by their content."""

import dataclasses
import hashlib
import json
from functools import cache, cached_property
from pathlib import Path
from types import FunctionType
from typing import Any

import numpy as np
import pandas as pd


def digest(*values: object) -> str:
    """A hash of content alone: equal values give the same one in any process."""
    text = json.dumps(values, sort_keys=True, default=_content)
    return hashlib.sha256(text.encode()).hexdigest()


@cache
def _source_digest() -> str:
    """All of this package's code, so that no edit to it leaves stale work in use."""
    return digest([path.read_text("utf-8") for path in sorted(Path(__file__).parent.rglob("*.py"))])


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
    if isinstance(value, type | FunctionType):
        return [value.__module__, value.__qualname__, _source_digest()]
    if dataclasses.is_dataclass(value):
        fields = {field.name: getattr(value, field.name) for field in dataclasses.fields(value)}
        return [type(value), fields]
    raise TypeError(f"A unit's argument must be plain data, not {type(value).__name__}")
