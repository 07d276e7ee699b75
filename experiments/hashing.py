"""Naming values by their content, and code by what it does."""

import dataclasses
import dis
import hashlib
import json
import sys
import sysconfig
from collections.abc import Iterator
from contextlib import suppress
from functools import cache, cached_property
from importlib.util import find_spec
from pathlib import Path
from types import CodeType, FunctionType, MappingProxyType, MethodType, ModuleType
from typing import Any

import numpy as np
import pandas as pd

_INSTALLED = {"site-packages", "dist-packages"}
_PLUMBING = ("miner", "labeling")  # a unit takes only errors and notices from these


def digest(*values: object) -> str:
    """A hash of content alone: equal values give the same one in any process."""
    text = json.dumps(values, sort_keys=True, default=_content)
    return hashlib.sha256(text.encode()).hexdigest()


@cache
def code_digest(code: Any) -> str:
    """A hash of one of our functions or classes, and of all the code that it reaches."""
    return digest(Walk().describe(code))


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
        return code_digest(value)
    if dataclasses.is_dataclass(value):
        fields = {field.name: getattr(value, field.name) for field in dataclasses.fields(value)}
        return [type(value), fields]
    raise TypeError(f"A unit's argument must be plain data, not {type(value).__name__}")


class Walk:
    """Describes an object by its state, its bytecode and the globals that this reads.

    An installed library stands for itself, by name, version and source. Comments, docstrings and
    line numbers do not count. A pickle would not do: it names code, or differs between processes.
    """

    def __init__(self) -> None:
        self.loose: set[ModuleType] = set()  # the modules met that are not installed libraries
        self._seen: dict[int, tuple[int, object]] = {}

    def describe(self, value: Any) -> object:
        if value is None or type(value) in (bool, int, float, complex, str, bytes):
            return repr(value)
        if isinstance(value, np.ndarray) and value.dtype != object:
            return value
        if type(value) in (tuple, set, frozenset):
            items = value if isinstance(value, tuple) else sorted(value, key=repr)
            return list(map(self.describe, items))
        if id(value) in self._seen:
            return self._seen[id(value)][0]
        self._seen[id(value)] = len(self._seen), value  # held, so that its id is not reused
        return list(map(self.describe, self._parts(value)))

    def _parts(self, value: Any) -> Iterator[object]:
        if type(value) in (list, dict, MappingProxyType):
            yield from value if isinstance(value, list) else value.items()
        elif isinstance(value, ModuleType | type):
            yield from self._namespace(value)
        elif isinstance(value, FunctionType):
            yield from self._function(value)
        elif isinstance(value, MethodType):
            yield from (value.__func__, value.__self__)
        elif isinstance(value, property | cached_property):
            yield from (value.fget, value.fset) if isinstance(value, property) else [value.func]
        else:
            yield from (type(value), getattr(value, "__wrapped__", None))
            try:
                state = value.__reduce_ex__(4)
            except TypeError:  # a lock or a descriptor, which decides no result
                return
            for part in [state] if isinstance(state, str) else state:
                yield tuple(part) if isinstance(part, Iterator) else part

    def _namespace(self, value: ModuleType | type) -> Iterator[object]:
        yield value.__name__
        if library := self._library(
            value.__module__ if isinstance(value, type) else value.__name__
        ):
            yield library
            return
        yield getattr(value, "__bases__", ())
        for name, member in list(vars(value).items()):
            if not name.startswith(("__", "_abc_")) or isinstance(member, FunctionType):
                yield name, member

    def _function(self, function: FunctionType) -> Iterator[object]:
        library = self._library(function.__globals__.get("__name__", ""))
        if not library or "<" in function.__code__.co_qualname:  # it may wrap the user's code
            yield function.__defaults__, function.__kwdefaults__
            for cell in function.__closure__ or ():
                with suppress(ValueError):  # it was never filled
                    yield cell.cell_contents
        if library:
            yield function.__qualname__, library
        else:
            yield from self._code(function.__code__, function)

    def _code(self, code: CodeType, function: FunctionType) -> Iterator[object]:
        yield code.co_varnames
        for step in dis.get_instructions(code):
            if isinstance(step.argval, CodeType):
                yield from self._code(step.argval, function)
                continue
            yield step.opname, step.argval
            if step.argval == "__file__" and str(function.__module__).startswith("experiments."):
                continue  # where we are installed decides no result
            if step.opname in ("LOAD_GLOBAL", "LOAD_NAME"):
                yield function.__globals__.get(step.argval)
            elif step.opname == "IMPORT_NAME":
                yield _loose_sources(step.argval.partition(".")[0])

    def _library(self, name: str) -> str | None:
        """What stands for an installed module. None for one of the user's, or of the studies."""
        package, module = name.partition(".")[0], sys.modules.get(name)
        if package in _PLUMBING or name == __name__:
            return name
        if module is None or package in ("experiments", "__main__"):
            return None
        if is_loose(module):
            self.loose.add(module)
            return None
        path = getattr(module, "__file__", None) or ""
        return f"{name} {getattr(sys.modules.get(package), '__version__', '')} {_source(path)}"


def is_installed(path: str) -> bool:
    """Whether a file belongs to Python or to an installed library, in any environment."""
    return path.startswith(sysconfig.get_path("stdlib")) or bool(_INSTALLED & set(Path(path).parts))


def is_loose(module: ModuleType) -> bool:
    """Whether a module is the user's own: neither an installed library nor ours."""
    path = vars(module).get("__file__") or ""
    ours = module.__name__.partition(".")[0] in ("experiments", *_PLUMBING)
    return path.endswith(".py") and not (ours or is_installed(path))


@cache
def _source(path: str) -> str:
    known = path.endswith(".py") and Path(path).is_file()
    return hashlib.sha256(Path(path).read_bytes()).hexdigest() if known else ""


def _loose_sources(package: str) -> tuple[bytes, ...]:
    """The user's files behind an import that runs only when its function does."""
    spec = (
        find_spec(package) if package not in ("", "experiments", "__main__", *_PLUMBING) else None
    )
    if not (spec and spec.origin and spec.has_location) or is_installed(spec.origin):
        return ()
    path = Path(spec.origin)
    files = sorted(path.parent.rglob("*.py")) if spec.submodule_search_locations else [path]
    return tuple(file.read_bytes() for file in files)
