"""Users' own models and filters: loading them, and packing them for any worker."""

import io
import os
import pickle
import sys
import sysconfig
import traceback
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from functools import cached_property, lru_cache
from importlib import import_module, invalidate_caches
from operator import attrgetter
from pathlib import Path
from types import ModuleType
from typing import Any, Self
from uuid import uuid4

import cloudpickle
import numpy as np
from sklearn.base import clone

from experiments.hashing import digest
from miner.common.errors import DefectlabError, InputError
from miner.common.locations import several

Given = Mapping[str, Any] | Sequence[str] | str
_NEEDS = {"model": ("fit", "predict"), "filter": ("fit_resample",)}
_OURS = ("experiments", "labeling", "miner")
_PYTHON = sysconfig.get_path("stdlib")


@dataclass(frozen=True)
class Supplied:
    """An unfitted estimator or sampler, with the code that defines it.

    It may read any file, so nothing shows that it is unchanged since an earlier run. Its stored
    work goes under its name and a `stamp`, which is new in each run unless the user resumes one.
    """

    role: str  # model or filter
    name: str
    packed: bytes
    files: tuple[str, ...]  # the user's, among which are those that it came from
    stamp: str

    @classmethod
    def of(cls, role: str, name: str, given: Any, stamp: str) -> Self:
        """`given` is the object, or a class or function that makes it from no arguments."""
        with _blamed(role, name):
            is_ready = not isinstance(given, type) and hasattr(given, _NEEDS[role][0])
            ready = given if is_ready or not callable(given) else given()
            if missing := [method for method in _NEEDS[role] if not hasattr(ready, method)]:
                kind = "scikit-learn classifier" if role == "model" else "imbalanced-learn sampler"
                raise InputError(f"The {role} {name} has no method {missing[0]}. Give a {kind}.")
            ready, modules = clone(ready, safe=False), _users_modules()
            with ExitStack() as stack:
                already = cloudpickle.list_registry_pickle_by_value()
                for module in (m for name, m in modules.items() if name not in already):
                    cloudpickle.register_pickle_by_value(module)
                    stack.callback(cloudpickle.unregister_pickle_by_value, module)
                _Packer(packed := io.BytesIO()).dump(ready)
        files = tuple(str(module.__file__) for module in modules.values())
        return cls(role, name, packed.getvalue(), files, stamp)

    @cached_property
    def digest(self) -> str:
        return digest(self.role, self.name, self.stamp)

    @contextmanager
    def fresh(self, seed: int) -> Iterator[Any]:
        """A new copy, seeded wherever the user chose no seed. Its errors name it."""
        state = np.random.get_state()
        np.random.seed(seed)
        try:
            with _blamed(self.role, self.name):
                copy = pickle.loads(self.packed)
                for name, value in (
                    copy.get_params() if hasattr(copy, "get_params") else {}
                ).items():
                    if name.rpartition("__")[2] == "random_state" and value is None:
                        copy.set_params(**{name: seed})
                yield copy
        finally:
            np.random.set_state(state)


class _Packer(cloudpickle.Pickler):  # type: ignore[misc]
    """cloudpickle sends a function under `functools.cache` by name, which no worker can import."""

    def reducer_override(self, value: Any) -> Any:
        is_cached = hasattr(type(value), "cache_info")
        if is_cached and value.__module__ in cloudpickle.list_registry_pickle_by_value():
            return lru_cache(**value.cache_parameters()), (value.__wrapped__,)
        return super().reducer_override(value)


def new_stamp() -> str:
    return uuid4().hex


def supplied(role: str, given: Given, stamp: str) -> dict[str, Supplied]:
    """From objects by name, or from texts such as `NAME=FILE.py:OBJECT` and `MODULE:OBJECT`."""
    if isinstance(given, Mapping):
        return {name: Supplied.of(role, name, value, stamp) for name, value in given.items()}
    found: dict[str, Supplied] = {}
    for text in several(given):
        name, _, address = text.partition("=") if "=" in text else ("", "", text)
        source, _, attribute = address.rpartition(":")
        if not source or not attribute:
            raise InputError(
                f"--{role} {text} names no object. Give [NAME=]FILE.py:OBJECT or MODULE:OBJECT; "
                "built-in ones are chosen with --baselines."
            )
        if (name := name or attribute) in found:
            raise InputError(f"Two {role}s are named {name}. Name each, as in NAME={address}.")
        with _blamed(role, name), _loaded(source) as module:
            try:
                value = attrgetter(attribute)(module)
            except AttributeError:
                raise InputError(f"{source} defines no {attribute}. Check --{role}.") from None
            found[name] = Supplied.of(role, name, value, stamp)
    return found


@contextmanager
def _loaded(source: str) -> Iterator[ModuleType]:
    """The module, with its folder open to imports. The user's modules are then forgotten, so that
    a later run in this process sees their edits."""
    path, is_file = Path(source).resolve(), source.endswith(".py")
    if is_file and not path.is_file():
        raise InputError(f"There is no file {source}. Check the path.")
    folder, before = path.parent if is_file else Path.cwd(), set(sys.modules)
    saved = list(sys.path), sys.dont_write_bytecode  # cached bytecode can outlive a quick edit
    sys.path[:], sys.dont_write_bytecode = [str(folder), *sys.path], True
    invalidate_caches()
    try:
        if is_file:
            module = sys.modules[f"own_{path.stem}"] = ModuleType(f"own_{path.stem}")
            module.__file__ = str(path)
            exec(compile(path.read_bytes(), path, "exec"), vars(module))
        else:
            module = import_module(source)
        yield module
    finally:
        sys.path[:], sys.dont_write_bytecode = saved
        for name in _users_modules().keys() - before:
            del sys.modules[name]


def _users_modules() -> dict[str, ModuleType]:
    """The loaded modules that are neither ours nor an installed library's."""
    found = {}
    for name, module in list(sys.modules.items()):
        if type(module) is ModuleType and module.__name__ == name:
            path = vars(module).get("__file__") or ""
            if path.endswith(".py") and not (name.split(".")[0] in _OURS or _is_installed(path)):
                found[name] = module
    return found


def _is_installed(path: str) -> bool:
    """Whether a file belongs to Python or to an installed library, in any environment."""
    return path.startswith(_PYTHON) or "site-packages" in path or "dist-packages" in path


@contextmanager
def _blamed(role: str, name: str) -> Iterator[None]:
    try:
        yield
    except DefectlabError:
        raise
    except (Exception, SystemExit) as error:
        frames = traceback.extract_tb(error.__traceback__)
        ours = (f"{Path(__file__).parents[1]}{os.sep}", "<")
        theirs = [
            f for f in frames if not (f.filename.startswith(ours) or _is_installed(f.filename))
        ]
        place = f" at {theirs[-1].filename}, line {theirs[-1].lineno}" if theirs else ""
        raise InputError(
            f"The {role} {name} failed{place}: {type(error).__name__}: {str(error).rstrip('.')}. "
            "Mend it and run again; the built-in ones' work is kept."
        ) from error
