"""Where things are kept unless the user says otherwise."""

import os
from collections.abc import Iterable
from pathlib import Path

import platformdirs

StrPath = str | os.PathLike[str]
DEFAULT_DB = "defects.db"


def as_paths(given: StrPath | Iterable[StrPath]) -> list[Path]:
    """Library calls take one path or several."""
    return [Path(given)] if isinstance(given, str | os.PathLike) else list(map(Path, given))


def cache_dir() -> Path:
    """The folder for clones and downloads."""
    return Path(os.environ.get("DEFECTLAB_CACHE") or platformdirs.user_cache_dir("defectlab"))
