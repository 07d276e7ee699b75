"""Comparing file contents. Each distinct pair of blobs is compared once, whatever commits hold it.

Git compares trees, so the pairs are made the numbered files of two trees in the scratch repository.
A new file needs no comparing, and is only read.
"""

import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from itertools import chain
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import numpy as np

from miner.common.threads import shards, started
from miner.git.contents import blob_sizes
from miner.git.repository import Repository, take, text

Pair = tuple[str, str]  # the blobs before and after; "" where there is no file

_SHARD = 3000
_LARGEST_TEXT = 16 * 2**20  # as core.bigFileThreshold in the scratch repository
_SNIFFED = 8000  # the first bytes, among which git takes a zero to show a binary file
_COUNTS = re.compile(rb"(\d+|-)\t(\d+|-)\t(\d+)\n")


class Patch(NamedTuple):
    pair: Pair
    added: int | None  # None if either side is binary
    deleted: int | None
    # A new file's content. For any other, the hunks as git prints them without context, with a
    # newline first and none last.
    body: bytes = b""


@contextmanager
def comparing(
    repository: Repository, in_full: Sequence[Pair], counted: Sequence[Pair] = ()
) -> Iterator[Iterator[Patch]]:
    """Git starts at once. It is quickest when each file's versions follow one another."""
    edited = [pair for pair in in_full if pair[0]]
    new = [blob for old_blob, blob in in_full if not old_blob]
    jobs: list[Callable[[], Iterator[Patch]]] = [
        *(partial(_read, repository, shard) for shard in shards(new, _SHARD)),
        *(partial(_diff, repository, shard) for shard in shards(edited, _SHARD)),
        *(partial(_count, repository, shard) for shard in shards(counted, _SHARD)),
    ]
    with started(lambda job: job(), jobs) as parts:
        yield chain.from_iterable(parts)


def _diff(repository: Repository, pairs: Sequence[Pair]) -> Iterator[Patch]:
    """With no context, git skips the end that two versions share."""
    trees = _trees(repository, pairs)
    return _patches(pairs, repository.spool("diff-tree", "--unified=0", "--no-renames", *trees))


def _count(repository: Repository, pairs: Sequence[Pair]) -> Iterator[Patch]:
    """`--unified` would print hunks too. `diff` reads the setting diff.context instead."""
    trees = _trees(repository, pairs)
    return _counts(pairs, repository.spool("diff", "--numstat", "--no-renames", *trees))


def _read(repository: Repository, blobs: Sequence[str]) -> Iterator[Patch]:
    """Git is left to say that a huge file is binary, and to complain of a missing one."""
    sizes = blob_sizes(repository, blobs)
    plain = dict.fromkeys(blob for blob in blobs if sizes.get(blob, np.inf) <= _LARGEST_TEXT)
    others = [("", blob) for blob in blobs if blob not in plain]
    contents = _contents(repository.spool("cat-file", "--batch", lines=plain))
    return chain(contents, _count(repository, others) if others else ())


def _trees(repository: Repository, pairs: Sequence[Pair]) -> list[str]:
    """They are written by hand, since `mktree` would look every blob up."""
    with TemporaryDirectory(dir=repository.path) as folder:
        for side in "01":
            blobs = enumerate(pair[int(side)] for pair in pairs)
            entries = (b"100644 %05d\0%b" % (n, bytes.fromhex(blob)) for n, blob in blobs if blob)
            Path(folder, side).write_bytes(b"".join(entries))
        trees = repository.run("hash-object", "-w", "-t", "tree", f"{folder}/0", f"{folder}/1")
    return text(trees).split()


def _contents(output: Path) -> Iterator[Patch]:
    with output.open("rb") as stream:
        for header in stream:
            blob, _, size = text(header).split()
            content = stream.read(int(size))
            stream.read(1)
            if b"\0" in content[:_SNIFFED]:
                yield Patch(("", blob), None, None)
            else:
                ended = np.count_nonzero(np.frombuffer(content, np.uint8) == ord("\n"))
                lines = int(ended) + (content[-1:] not in (b"", b"\n"))
                yield Patch(("", blob), lines, 0, content)
    output.unlink()


def _patches(pairs: Sequence[Pair], output: Path) -> Iterator[Patch]:
    """Git passes over a pair whose blobs are replaced by equal ones.

    Of all its lines, only a file's first starts with "d", and only a hunk's with "@".
    """
    left, data = dict(enumerate(pairs)), take(output)
    characters = np.frombuffer(data, np.uint8)
    starts = np.concatenate([[0], np.flatnonzero(characters == ord("\n")) + 1])
    marks = characters[starts[:-1]]
    files, hunks, added, deleted = (np.flatnonzero(marks == mark) for mark in b"d@+-")
    ends = np.append(files, len(marks))[1:]
    firsts = np.minimum(np.append(hunks, len(marks))[np.searchsorted(hunks, files)], ends)
    counts = (np.searchsorted(own, ends) - np.searchsorted(own, firsts) for own in (added, deleted))
    columns = (starts[files], starts[firsts], starts[ends], *counts)
    for start, first, end, plus, minus in zip(*(c.tolist() for c in columns), strict=True):
        header = data[start:first]
        pair = left.pop(int(header[len(b"diff --git a/") : header.index(b" b/")]))
        if first < end:
            yield Patch(pair, plus, minus, data[first - 1 : end - 1])
        else:
            yield Patch(pair, None, None) if b"\nBinary" in header else Patch(pair, 0, 0)
    yield from (Patch(pair, 0, 0) for pair in left.values())


def _counts(pairs: Sequence[Pair], output: Path) -> Iterator[Patch]:
    left = dict(enumerate(pairs))
    for added, deleted, number in _COUNTS.findall(take(output)):
        pair = left.pop(int(number))
        yield Patch(pair, None, None) if added == b"-" else Patch(pair, int(added), int(deleted))
    yield from (Patch(pair, 0, 0) for pair in left.values())
