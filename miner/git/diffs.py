"""Reading commits' file changes and trees, in bulk."""

import hashlib
import os
import re
import sys
from collections.abc import Sequence
from typing import Any, NamedTuple, TypeVar

from miner.common.progress import progress
from miner.common.threads import in_threads, shards
from miner.git.log import Commit
from miner.git.repository import Repository, text

T = TypeVar("T")

RENAME_LIMIT = 3000  # files on each side of one commit that are compared by similarity
_LARGEST_SHARD = 2500
_DIFF = (
    "diff-tree",
    "--stdin",  # one "commit" or "commit parent" per line
    "--always",  # name the commit even if it changes nothing
    "--root",  # a first commit adds its files
    "-r",
    f"-l{RENAME_LIMIT}",
)


class Change(NamedTuple):
    path: str
    old_path: str | None  # set for a rename, and for an addition that is half of a move
    kind: str  # A, M, D or R
    added: int | None  # None for a binary file
    deleted: int | None
    edited: bool  # false when only the name or mode changed
    file_id: int = 0  # the file's identity through renames, once it is known
    is_source: bool = False

    @property
    def renamed_from(self) -> str | None:
        return self.old_path if self.kind == "R" else None


def _long_shards(commits: Sequence[T]) -> list[Sequence[T]]:
    """Git unpacks a file's next version cheaply if it has just read the last, so shards are long.

    They shorten towards the end, so that the cores finish together.
    """
    parts, start = [], 0
    while left := len(commits) - start:
        size = min(max(left // (2 * (os.cpu_count() or 1)), 100), _LARGEST_SHARD, left)
        parts.append(commits[start : start + size])
        start += size
    return parts


def read_changes(repository: Repository, commits: Sequence[str]) -> dict[str, list[Change]]:
    """What each commit changes. Name a merge as "merge parent" to compare it with that parent."""

    def read(shard: Sequence[str]) -> dict[str, list[Change]]:
        flags = ("-z", "--raw", "--numstat", "--find-renames")
        return _parse_changes(text(repository.run(*_DIFF, *flags, lines=shard)))

    changes: dict[str, list[Change]] = {}
    with progress("Reading commits", len(commits)) as advance:
        for part in in_threads(read, _long_shards(commits)):
            changes |= part
            advance(len(part))
    return changes


def _parse_changes(output: str) -> dict[str, list[Change]]:
    """Each commit is its hash, its raw records, then numstat records.

    They are paired by path: a file whose blobs are replaced by equal ones has no numstat record.
    """
    raw: dict[str, dict[str, list[Any]]] = {}
    files: dict[str, list[Any]] = {}
    tokens = iter(output.split("\0")[:-1])
    for token in tokens:
        if token[0] == ":":
            _, _, before, after, status = token.split(" ")
            kind = "M" if status == "T" else status[0]
            old = sys.intern(next(tokens)) if kind == "R" else None
            path = sys.intern(next(tokens))
            files[path] = [path, old, kind, 0, 0, before != after]
        elif "\t" in token:
            added, deleted, path = token.split("\t", 2)
            if not path:  # a rename's two paths follow
                _, path = next(tokens), next(tokens)
            files[path][3:5] = (None, None) if added == "-" else (int(added), int(deleted))
        else:
            files = raw[token] = {}
    return {commit: [Change(*c) for c in files.values()] for commit, files in raw.items()}


def read_merge_births(repository: Repository, merges: Sequence[Commit]) -> dict[str, list[Change]]:
    """Paths that first appear in a merge, as when it moves a subtree or follows a moved folder."""

    def read(shard: Sequence[Commit]) -> str:
        # -c lists only the paths that differ from every parent.
        flags = ("-z", "-c", "--raw", "--no-renames")
        return text(repository.run(*_DIFF, *flags, lines=(merge.hash for merge in shard)))

    born: dict[str, set[str]] = {}
    tokens = iter("".join(in_threads(read, _long_shards(merges))).split("\0")[:-1])
    for token in tokens:
        if token[0] != ":":
            paths = born[token] = set()
        elif (path := next(tokens)) and set(token.rpartition(" ")[2]) == {"A"}:
            paths.add(path)

    births: dict[str, dict[str, Change]] = {}
    for side in range(max((len(merge.parents) for merge in merges), default=0)):
        pairs = [f"{m.hash} {p}" for m in merges if born[m.hash] for p in m.parents[side:][:1]]
        for merge, changes in read_changes(repository, pairs).items():
            known = births.setdefault(merge, {})
            for change in changes:
                if change.path in born[merge] and (change.old_path or change.path not in known):
                    known[change.path] = change
    return {merge: list(known.values()) for merge, known in births.items()}


def read_patch_digests(repository: Repository, commits: Sequence[str]) -> dict[str, bytes]:
    """A digest of the lines that each commit adds and deletes, wherever they stand."""

    def read(shard: Sequence[str]) -> dict[str, bytes]:
        output = repository.run(*_DIFF, "--find-renames", "--unified=0", lines=shard)
        _, *parts = re.split(rb"(?m)^([0-9a-f]{40,64})$", output)
        changed = re.compile(rb"(?m)^(?!\+\+\+ |--- )[+-].*")
        return {
            commit.decode(): hashlib.sha256(b"\n".join(sorted(changed.findall(patch)))).digest()
            for commit, patch in zip(parts[::2], parts[1::2], strict=True)
        }

    return {c: d for part in in_threads(read, shards(commits, 50)) for c, d in part.items()}


def read_tree(repository: Repository, commit: str) -> dict[str, str]:
    """The blob at each path. Links and submodules are not files."""
    files = {}
    for entry in text(repository.run("ls-tree", "-r", "-z", commit)).split("\0"):
        if entry.startswith("100"):
            about, _, path = entry.partition("\t")
            files[sys.intern(path)] = sys.intern(about.rpartition(" ")[2])
    return files
