"""Which code is running: defectlab's own files, and the versions of Python and of every library."""

import os
import sys
from contextlib import suppress
from functools import cache
from hashlib import blake2b
from pathlib import Path

_ROOT = Path(__file__).parents[2]
_PACKAGES = ("miner", "labeling", "experiments")


def has_changed() -> bool:
    """Whether what is on disk is no longer what this process loaded, as after an upgrade."""
    return _listing() != _AT_START


@cache
def digest() -> str:
    """It differs after any edit of the source or the weights, and after any upgrade."""
    files, libraries = _AT_START
    found = blake2b(repr((sys.version, libraries)).encode(), digest_size=16)
    for path, size, _ in files:
        found.update(repr((os.path.relpath(path, _ROOT), size)).encode())
        with suppress(OSError):
            found.update(Path(path).read_bytes())
    if has_changed():
        found.update(os.urandom(16))  # what was read is not what runs
    return found.hexdigest()


def _listing() -> tuple[list[tuple[str, int, int]], list[str]]:
    """Each of our files with its size and time, and the libraries' names with their versions."""
    files, folders = [], [str(_ROOT / package) for package in _PACKAGES]
    while folders:
        with suppress(OSError):
            for entry in list(os.scandir(folders.pop())):
                if not entry.is_dir():
                    files.append((entry.path, entry.stat().st_size, entry.stat().st_mtime_ns))
                elif entry.name != "__pycache__":
                    folders.append(entry.path)
    libraries: set[str] = set()
    for folder in _LIBRARY_FOLDERS:
        with suppress(OSError):
            names = (entry.name for entry in os.scandir(folder))
            libraries.update(name for name in names if name.endswith((".dist-info", ".egg-info")))
    return sorted(files), sorted(libraries)


_LIBRARY_FOLDERS = list(filter(None, sys.path))
_AT_START = _listing()
