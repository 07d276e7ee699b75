"""Reading which files commits change, in bulk. No file's content is compared here."""

import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import NamedTuple

from miner.common.threads import in_threads, shards, started
from miner.git.repository import Repository, take, text

RENAME_LIMIT = 3000  # files on each side of one commit that are compared by similarity
_SHARD = 1000
DIFF_TREE = (
    "diff-tree",
    "--stdin",  # one "commit" or "commit parent" per line
    "--always",  # name the commit even if it changes nothing
    "--root",  # a first commit adds its files
    "-r",
    "-z",
    "--raw",
    f"-l{RENAME_LIMIT}",
)
NO_BLOB = ("000000", "160000")  # the modes of an absent file, and of a submodule


class Change(NamedTuple):
    path: str
    old_path: str | None  # set for a rename, and for an addition that is half of a move
    kind: str  # A, M, D or R
    added: int | None  # None for a binary file
    deleted: int | None
    edited: bool  # false when only the name or mode changed
    file_id: int = 0  # the file's identity through renames, once it is known
    is_source: bool = False
    old_blob: str = ""
    blob: str = ""

    @property
    def renamed_from(self) -> str | None:
        return self.old_path if self.kind == "R" else None


Changes = dict[str, list[Change]]  # by commit, in the order of their paths; lines are not counted


@contextmanager
def reading_changes(repository: Repository, commits: Sequence[str]) -> Iterator[Iterator[Changes]]:
    """Git starts at once. Name a merge as "merge parent" to compare it with that parent."""

    def read(shard: Sequence[str]) -> bytes:
        return repository.run(*DIFF_TREE, "--find-renames", lines=shard)

    with started(read, shards(commits, _SHARD)) as outputs:
        yield map(_parse, outputs)


def read_changes(repository: Repository, commits: Sequence[str]) -> Changes:
    with reading_changes(repository, commits) as parts:
        return {commit: changes for part in parts for commit, changes in part.items()}


def _parse(output: bytes) -> Changes:
    found: Changes = {}
    intern, tokens = sys.intern, iter(text(output).split("\0")[:-1])
    for token in tokens:
        if token[0] != ":":
            changes = found[token] = []
            continue
        old_mode, mode, before, after, status = token[1:].split(" ")
        kind = "M" if status == "T" else status[0]
        old = intern(next(tokens)) if kind == "R" else None
        old_blob = "" if old_mode in NO_BLOB else intern(before)
        blob = "" if mode in NO_BLOB else intern(after)
        path = intern(next(tokens))
        changes.append(Change(path, old, kind, 0, 0, before != after, 0, False, old_blob, blob))
    for changes in found.values():
        changes.sort()
    return found


def read_trees(repository: Repository, commits: Sequence[str]) -> Iterator[dict[str, str]]:
    """The blob at each path of each commit. Links and submodules are not files."""
    earlier: dict[bytes, tuple[str, str]] = {}  # one release shares most files with the next
    for listing in in_threads(lambda c: repository.spool("ls-tree", "-r", "-z", c), commits):
        entries = take(listing).split(b"\0")
        earlier = {e: earlier.get(e) or _file(e) for e in entries if e.startswith(b"100")}
        yield dict(earlier.values())


def _file(entry: bytes) -> tuple[str, str]:
    about, _, path = text(entry).partition("\t")
    return sys.intern(path), sys.intern(about.rpartition(" ")[2])
