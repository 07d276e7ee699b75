"""Where things are kept unless the user says otherwise."""

import os
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

import platformdirs

StrPath = str | os.PathLike[str]
Projects = str | Sequence[str] | None  # one key, several, or none for all
DEFAULT_DB = "defects.db"


def several(given: Any) -> list[Any]:
    """Library calls take one name or path, or several."""
    return [given] if isinstance(given, str | os.PathLike) else list(given)


def as_paths(given: StrPath | Iterable[StrPath]) -> list[Path]:
    return list(map(Path, several(given)))


def cache_dir() -> Path:
    """The folder for clones and downloads."""
    return Path(os.environ.get("DEFECTLAB_CACHE") or platformdirs.user_cache_dir("defectlab"))
