"""What is slow to derive, kept between commands in files that can be deleted at any time.

A value is plain JSON, under a key that names all that it depends on. The file's own name stands for
the code and the libraries. No failure here stops a command: the value is worked out again.
"""

import json
import math
import os
import sqlite3
import time
from collections.abc import Callable, Sequence
from contextlib import closing, suppress
from hashlib import blake2b
from pathlib import Path
from typing import Any, TypeVar, cast
from weakref import WeakKeyDictionary
from zlib import crc32

from sqlite_utils import Database

from miner.common import installed
from miner.common.locations import cache_dir
from miner.common.progress import log

T = TypeVar("T")
Entry = tuple[str, str, bytes]  # its kind, its key, and its value as JSON

_BUSY_SECONDS = 5
_SECONDS_BETWEEN_SAVES = 10  # of work that a killed command loses
_IDLE_DAYS = 30
_MOST_BYTES = 2 * 2**30
_TABLE = """create table if not exists entries (
    kind text, key text, value blob, checksum integer, primary key (kind, key)
)"""


class Cache:
    """With no `path`, it lasts only as long as it is in memory."""

    def __init__(self, path: Path | None = None) -> None:
        self._path = path
        self._kinds: dict[str, dict[str, bytes]] = {}
        self._unsaved: list[Entry] = []
        self._saved_at = time.monotonic()
        self.added = 0  # entries, since it was opened

    def has(self, kind: str, key: str) -> bool:
        return key in self._entries(kind)

    def get(self, kind: str, key: str) -> Any:
        """None if it is not there."""
        value = self._entries(kind).get(key)
        return None if value is None else json.loads(value)

    def put(self, kind: str, key: str, value: object) -> None:
        self.add([(kind, key, json.dumps(value, separators=(",", ":")).encode())])

    def add(self, entries: Sequence[Entry]) -> None:
        for kind, key, value in entries:
            self._entries(kind)[key] = value
        self._unsaved += entries
        self.added += len(entries)
        if time.monotonic() - self._saved_at > _SECONDS_BETWEEN_SAVES:
            self.save()

    def hand_over(self) -> list[Entry]:
        """What is new, for another process to `add`. From now on, this one saves nothing."""
        entries, self._unsaved, self._saved_at = self._unsaved, [], math.inf
        return entries

    def recall(self, kind: str, key: str, derive: Callable[[], T]) -> T:
        """The stored value, or else what `derive` gives. Both come back as JSON reads them."""
        self.fill(kind, key, derive)
        return cast(T, self.get(kind, key))

    def fill(self, kind: str, key: str, derive: Callable[[], object]) -> None:
        """Store what `derive` gives, unless the key has a value."""
        if not self.has(kind, key):
            self.put(kind, key, derive())

    def recall_latest(self, kind: str, key: str, derive: Callable[[], T]) -> T:
        """As `recall`, for a large value that each fetch outdates: only the last one is kept."""
        stored = self.get(kind, "")
        if stored is None or stored[0] != key:
            self.put(kind, "", [key, derive()])
            stored = self.get(kind, "")
        return cast(T, stored[1])

    def save(self) -> None:
        entries, self._unsaved, self._saved_at = self._unsaved, [], time.monotonic()
        if not (self._path and entries) or installed.has_changed():
            return
        rows = [(*entry, _checksum(*entry)) for entry in entries]
        try:
            if not self._path.exists():
                _drop_unused(self._path.parent)
                self._path.touch(mode=0o600)
            with (
                closing(sqlite3.connect(self._path, timeout=_BUSY_SECONDS)) as connection,
                connection,
            ):
                connection.execute("pragma synchronous = off")  # each row has its checksum
                connection.execute(_TABLE)
                connection.executemany("insert or replace into entries values (?, ?, ?, ?)", rows)
        except (OSError, ValueError, sqlite3.Error) as error:
            _give_up(self._path, error)

    def _entries(self, kind: str) -> dict[str, bytes]:
        if kind not in self._kinds:
            self._kinds[kind] = _read(self._path, kind) if self._path else {}
        return self._kinds[kind]


_open: WeakKeyDictionary[Database, dict[str, Cache]] = WeakKeyDictionary()


def cache_of(db: Database, project: str) -> Cache:
    """A mined project's cache. `connect` saves it when the database is closed."""
    caches = _open.setdefault(db, {})
    if project not in caches:
        # The stamp says what the project's hashes mean, which replace refs can change.
        stamp = db.execute("select cache_stamp from projects where key = ?", [project]).fetchall()
        folder = _private_folder()
        name = digest(installed.digest(), project, stamp)
        caches[project] = Cache(folder / f"{name}.sqlite" if folder else None)
    return caches[project]


def save_caches(db: Database) -> None:
    for cache in _open.pop(db, {}).values():
        cache.save()


def digest(*parts: object) -> str:
    """A short key for strings, numbers, and lists and tuples of them."""
    return blake2b(repr(parts).encode(), digest_size=16).hexdigest()


def digest_of_texts(texts: Sequence[str]) -> str:
    """As `digest`, and much quicker for many or long texts. None of them may hold a zero."""
    return blake2b("\0".join(texts).encode(errors="surrogatepass"), digest_size=16).hexdigest()


def _private_folder() -> Path | None:
    """Whoever could read it would learn of the source, and whoever could write could set labels."""
    if os.environ.get("DEFECTLAB_NO_CACHE", "0") not in ("", "0"):
        return None
    folder = cache_dir() / "derived"
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        found = folder.stat()
        if os.name == "posix" and found.st_uid != os.getuid():
            raise PermissionError("it is another user's")
        if os.name == "posix" and found.st_mode & 0o077:
            folder.chmod(0o700)
    except OSError as error:
        log.info("Nothing is cached in %s: %s. DEFECTLAB_CACHE can name a folder.", folder, error)
        return None
    return folder


def _checksum(kind: str, key: str, value: bytes) -> int:
    return crc32(value, crc32(f"{kind} {key}".encode()))


def _read(path: Path, kind: str) -> dict[str, bytes]:
    try:
        if not path.exists() or not path.stat().st_size:
            return {}
        with suppress(OSError):
            os.utime(path)
        with closing(sqlite3.connect(path, timeout=_BUSY_SECONDS)) as connection:
            query = "select key, value, checksum from entries where kind = ?"
            return {
                key: value
                for key, value, checksum in connection.execute(query, [kind])
                if isinstance(value, bytes) and checksum == _checksum(kind, key, value)
            }
    except (OSError, ValueError, sqlite3.Error) as error:
        _give_up(path, error)
        return {}


def _give_up(path: Path, error: Exception) -> None:
    """A file that is only busy is left alone. Any other is begun again."""
    log.debug("The cache %s cannot be used: %s", path, error)
    if not getattr(error, "sqlite_errorname", "").startswith("SQLITE_BUSY"):
        with suppress(OSError):
            path.unlink()


def _drop_unused(folder: Path) -> None:
    """Other versions' and other projects' files go when they are long idle or take much room."""
    total, oldest = 0, time.time() - _IDLE_DAYS * 86400
    with suppress(OSError):
        files = {path: path.stat() for path in folder.glob("*.sqlite*")}
        for path in sorted(files, key=lambda path: -files[path].st_mtime):
            total += files[path].st_size
            if total > _MOST_BYTES or files[path].st_mtime < oldest:
                path.unlink()
