"""Where things are kept unless the user says otherwise."""

import os
from pathlib import Path

import platformdirs

StrPath = str | os.PathLike[str]
DEFAULT_DB = "defects.db"


def cache_dir() -> Path:
    """The folder for clones and downloads."""
    return Path(os.environ.get("DEFECTLAB_CACHE") or platformdirs.user_cache_dir("defectlab"))
