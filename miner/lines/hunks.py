"""The hunks of source files: reading them once, keeping them packed, and giving them back."""

import json
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from hashlib import sha256
from typing import Any

from sqlite_utils import Database

from miner.code.edits import Hunk
from miner.common.progress import progress
from miner.git.diffs import Change
from miner.git.patches import Pair, Patch, comparing
from miner.git.repository import Repository
from miner.lines.frames import Frames, Place

Counts = dict[Pair, tuple[int | None, int | None]]


class Patches:
    """A project's patches: those that are stored, and those that this fetch has read."""

    def __init__(self, db: Database, project: str, *, stored: bool = True) -> None:
        self._db, self._project, self._stored = db, project, stored
        self._frames = Frames(db, project)
        self._looked_up: dict[Pair, Place] = {}  # of stored ones; most are read several times

    def hunks(self, old_blob: str, blob: str) -> list[Hunk] | None:
        """None if they are not kept: for a deletion, or a binary file."""
        if old_blob == blob:
            return [] if blob else None
        if (found := self.body(old_blob, blob)) is None:
            return None
        body, is_content = found
        return _as_added(body) if is_content else parse(body)

    def body(self, old_blob: str, blob: str) -> tuple[bytes, bool] | None:
        """What is kept: git's hunks as it printed them or, if the flag is set, a new file."""
        pair = old_blob, blob
        place = self._frames.places.get(pair) or self._looked_up.get(pair)
        if place is None:
            if not (row := self._row(old_blob, blob)):
                return None
            if row[0]:  # format 2 packed each patch alone, and a new file's as hunks too
                return self._frames.unpack(row[0]), False
            place = self._looked_up[pair] = row[1:]
        return self._frames.body(*place), not old_blob

    def _row(self, old_blob: str, blob: str) -> Any:
        query = """select hunks, frame, start, size from patches
            where project = ? and blob = ? and old_blob = ?"""
        key = self._project, blob, old_blob
        return self._stored and self._db.conn.execute(query, key).fetchone()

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
        # A deleted file's length follows from its earlier changes, where they are among these.
        made = {blob for _, blob in (*in_full, *counted)}
        gone = dict.fromkeys(pair for pair in counted if not pair[1] and pair[0] in made)
        counted = [pair for pair in counted if pair not in gone]
        counts: Counts = {}
        with comparing(repository, list(in_full), counted) as patches:
            yield counts
            with progress("Reading changes", len(in_full) + len(counted)) as advance:
                for patch in self._keep(patches, in_full):
                    counts[patch.pair] = patch.added, patch.deleted
                    advance(1)
        lengths = _lengths(counts)
        for pair in gone:
            if pair[0] in lengths:
                counts[pair] = (None, None) if lengths[pair[0]] is None else (0, lengths[pair[0]])
        # A file that was binary may be text again, and then its lines start anew.
        anew = dict.fromkeys(("", p[1]) for p in in_full if p[0] and counts[p][0] is None)
        with comparing(repository, list(anew), [p for p in gone if p not in counts]) as patches:
            for patch in self._keep(patches, anew):
                counts.setdefault(patch.pair, (patch.added, patch.deleted))

    def _keep(self, patches: Iterable[Patch], wanted: Mapping[Pair, None]) -> Iterator[Patch]:
        for patch in patches:
            is_wanted = patch.added is not None and patch.pair in wanted
            if is_wanted and patch.pair not in self._frames.places and not self._row(*patch.pair):
                self._frames.add(patch.pair, patch.body)
            yield patch

    def store(self, *, prune: bool) -> None:
        """`prune` drops those that the stored changes no longer need."""
        db, project = self._db, self._project
        if not self._stored:
            db.execute("delete from patches where project = ?", [project])
            db.execute("delete from patch_frames where project = ?", [project])
        elif prune:
            self._prune()
        self._frames.store()

    def _prune(self) -> None:
        """What shared a frame with a dropped patch moves, so that no dropped line stays stored."""
        db, project = self._db, self._project
        frames = db.execute(f"{_NEEDED} select distinct frame {_UNNEEDED}", [project]).fetchall()
        db.execute(f"{_NEEDED} delete {_UNNEEDED}", [project])
        within = "where project = ? and frame in (select value from json_each(?))"
        values = [project, json.dumps([frame for (frame,) in frames])]
        query = f"select old_blob, blob, frame, start, size from patches {within} order by 3, 4"
        for old_blob, blob, *place in db.execute(query, values).fetchall():
            self._frames.add((old_blob, blob), self._frames.body(*place))
        db.execute(f"delete from patches {within}", values)
        db.execute(f"delete from patch_frames {within}", values)


# A file is kept whole where it was binary before, or was no source before its rename.
_NEEDED = """with own as (
    select path, old_path, kind, blob, old_blob, added from changes
    where project = ?1 and is_source
    union all select path, old_path, kind, blob, old_blob, added from merge_changes
    where project = ?1 and is_source
)"""
_UNNEEDED = """from patches where project = ?1 and blob || old_blob not in (
    select blob || case when added is null then '' else old_blob end from own
    union select blob from own where kind = 'R' and old_path not in (select path from own)
)"""


def _lengths(counts: Counts) -> dict[str, int | None]:
    """The lines of each blob that these changes lead to from nothing. None if it is binary."""
    following: dict[str, list[str]] = {}
    for old_blob, blob in counts:
        following.setdefault(old_blob, []).append(blob)
    lengths: dict[str, int | None] = {"": 0}
    stack = [("", 0)]
    while stack:
        old_blob, length = stack.pop()
        for blob in following.get(old_blob, ()):
            if blob not in lengths:
                added, deleted = counts[old_blob, blob]
                if added is None or deleted is None:
                    lengths[blob] = None
                else:
                    lengths[blob] = length + added - deleted
                    stack.append((blob, length + added - deleted))
    return lengths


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


def _as_added(content: bytes) -> list[Hunk]:
    if not content:
        return []
    lines = content.removesuffix(b"\n").split(b"\n")
    return [Hunk(range(1, 1), range(1, len(lines) + 1), [], lines)]
