"""The one place that chooses whose random forest a run uses."""

from functools import cache
from importlib.metadata import version
from pkgutil import resolve_name
from typing import Any

from experiments.settings import Settings
from miner.common.errors import InputError


@cache
def _installed(library: str) -> str:
    return version(library)


def backend_of(settings: Settings) -> str:
    """The back end with its version, to pass to a unit: another version gives other forests."""
    if settings.backend == "sklearnex":
        return f"sklearnex {_installed('scikit-learn-intelex')}"
    return settings.backend


def forest(backend: str, seed: int, trees: int = 100, **parameters: Any) -> Any:
    """An unfitted, single-threaded forest. `backend` is `sklearn`, `sklearnex` or `backend_of`."""
    library, _, wanted = backend.partition(" ")
    try:
        kind = resolve_name(f"{library}.ensemble:RandomForestClassifier")
    except ImportError as error:
        raise InputError(f"Cannot load {library}: {error}. Use --backend sklearn.") from error
    if wanted and wanted != _installed("scikit-learn-intelex"):
        raise InputError(f"A worker lacks {backend}. Install it there, or use --backend sklearn.")
    return kind(n_estimators=trees, random_state=seed, n_jobs=1, **parameters)
