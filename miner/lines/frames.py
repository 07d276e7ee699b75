"""Keeping patches packed. Neighbours share a frame, since they share most of their words."""

from functools import lru_cache
from typing import NamedTuple

import zstandard
from sqlite_utils import Database

from miner.git.patches import Pair
from miner.store.rows import add_rows

_FRAME_BYTES = 2**16
_FRAMES_KEPT = 256


class Place(NamedTuple):
    frame: int
    start: int
    size: int


class Frames:
    """A project's frames: those that are stored, and those that this fetch has filled."""

    def __init__(self, db: Database, project: str) -> None:
        self._db, self._project = db, project
        self.places: dict[Pair, Place] = {}  # of the patches that are not stored yet
        self._packed: dict[int, bytes] = {}
        self._open, self._number = bytearray(), 0
        self._pack = zstandard.ZstdCompressor(level=1).compress
        self.unpack = zstandard.ZstdDecompressor().decompress
        self._unpacked = lru_cache(_FRAMES_KEPT)(self._load)

    def add(self, pair: Pair, body: bytes) -> None:
        if not self._number:
            query = "select coalesce(max(frame), 0) + 1 from patch_frames where project = ?"
            [(self._number,)] = self._db.execute(query, [self._project])
        if len(self._open) + len(body) > _FRAME_BYTES and self._open:
            self._close()
        self.places[pair] = Place(self._number, len(self._open), len(body))
        self._open += body

    def body(self, frame: int, start: int, size: int) -> bytes:
        data = self._open if frame == self._number else self._unpacked(frame)
        return bytes(data[start : start + size])

    def store(self) -> None:
        db, project = self._db, self._project
        if self.places:
            self._close()
        add_rows(db, "patch_frames", project, "frame, packed", self._packed.items())
        rows = sorted((blob, old, b"", *place) for (old, blob), place in self.places.items())
        add_rows(db, "patches", project, "blob, old_blob, hunks, frame, start, size", rows)

    def _close(self) -> None:
        # The copy lets go of the room that packing reserves.
        self._packed[self._number] = bytes(memoryview(self._pack(self._open)))
        self._open, self._number = bytearray(), self._number + 1

    def _load(self, frame: int) -> bytes:
        if frame in self._packed:
            return self.unpack(self._packed[frame])
        query = "select packed from patch_frames where project = ? and frame = ?"
        [(packed,)] = self._db.conn.execute(query, (self._project, frame))
        return self.unpack(packed)
