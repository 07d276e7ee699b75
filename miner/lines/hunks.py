"""The hunks of source files: reading them once, keeping them packed, and giving them back."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from hashlib import sha256

import zstandard
from sqlite_utils import Database

from miner.code.edits import Hunk
from miner.common.progress import progress
from miner.git.diffs import Change
from miner.git.patches import Pair, Patch, comparing
from miner.git.repository import Repository
from miner.store.rows import add_rows

Counts = dict[Pair, tuple[int | None, int | None]]


class Patches:
    """A project's patches: those that are stored, and those that this fetch has read."""

    def __init__(self, db: Database, project: str, *, stored: bool = True) -> None:
        self._db, self._project, self._stored = db, project, stored
        self._read: dict[Pair, bytes] = {}
        self._unpack = zstandard.ZstdDecompressor().decompress

    def hunks(self, old_blob: str, blob: str) -> list[Hunk] | None:
        """None if they are not kept: for a deletion, or a binary file."""
        if old_blob == blob:
            return [] if blob else None
        packed = self._read.get((old_blob, blob))
        if packed is None and self._stored:
            query = "select hunks from patches where project = ? and blob = ? and old_blob = ?"
            found = self._db.conn.execute(query, (self._project, blob, old_blob)).fetchone()
            packed = found and found[0]
        return None if packed is None else parse(self._unpack(packed))

    def digest(self, changes: Iterable[Change]) -> bytes:
        """Of the lines of source that these changes add and delete, wherever they stand."""
        lines = []
        for change in changes:
            for hunk in self.hunks(change.old_blob, change.blob) or () if change.is_source else ():
                lines += [b"-" + line for line in hunk.deleted] + [
                    b"+" + line for line in hunk.added
                ]
        return sha256(b"\n".join(sorted(lines))).digest()

    @contextmanager
    def reading(
        self, repository: Repository, sources: Iterable[Change], others: Iterable[Change]
    ) -> Iterator[Counts]:
        """Git compares while the block runs. The counts of lines are filled in when it ends."""
        in_full = _pairs(sources)
        counted = [pair for pair in _pairs(others) if pair not in in_full]
        counts: Counts = {}
        with comparing(repository, list(in_full), counted) as patches:
            yield counts
            with progress("Reading changes", len(in_full) + len(counted)) as advance:
                for patch in self._keep(patches, in_full):
                    counts[patch.pair] = patch.added, patch.deleted
                    advance(1)
        # A file that was binary may be text again, and then its lines start anew.
        anew = dict.fromkeys(("", p[1]) for p in in_full if p[0] and counts[p][0] is None)
        with comparing(repository, list(anew)) as patches:
            list(self._keep(patches, anew))

    def _keep(self, patches: Iterable[Patch], wanted: Mapping[Pair, None]) -> Iterator[Patch]:
        pack = zstandard.ZstdCompressor(level=1).compress
        for patch in patches:
            if patch.added is not None and patch.pair in wanted:
                # The copy lets go of the room that packing reserves.
                self._read[patch.pair] = bytes(memoryview(pack(patch.hunks)))
            yield patch

    def store(self, *, prune: bool) -> None:
        """`prune` drops those that the stored changes no longer need."""
        db, project = self._db, self._project
        if not self._stored:
            db.execute("delete from patches where project = ?", [project])
        elif prune:
            db.execute(_PRUNE, [project])
        rows = sorted((blob, old, packed) for (old, blob), packed in self._read.items())
        add_rows(db, "patches", project, "blob, old_blob, hunks", rows, keep_existing=True)


_PRUNE = """
    with needed as (
        select blob, old_blob, added from changes where project = ?1 and is_source
        union select blob, old_blob, added from merge_changes where project = ?1 and is_source
    )
    delete from patches where project = ?1 and blob || old_blob not in (
        select blob || case when added is null then '' else old_blob end from needed
    )
"""


def _pairs(changes: Iterable[Change]) -> dict[Pair, None]:
    """Distinct, and with each file's versions side by side, even in other folders."""
    by_name: dict[str, list[Pair]] = {}
    for change in changes:
        if change.old_blob != change.blob:
            name = change.path.rpartition("/")[2]
            by_name.setdefault(name, []).append((change.old_blob, change.blob))
    return dict.fromkeys(pair for pairs in by_name.values() for pair in pairs)


def parse(patch: bytes) -> list[Hunk]:
    hunks = []
    for part in patch.replace(b"\n\\ No newline at end of file", b"").split(b"\n@@ -")[1:]:
        before, *added = part.split(b"\n+")
        header, *deleted = before.split(b"\n-")
        old_place, new_place, _ = header.split(b" ", 2)
        old = int(old_place.partition(b",")[0]) + (not deleted)
        new = int(new_place.partition(b",")[0]) + (not added)
        spans = range(old, old + len(deleted)), range(new, new + len(added))
        hunks.append(Hunk(*spans, deleted, added))
    return hunks
