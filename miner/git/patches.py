"""Comparing file contents. Each distinct pair of blobs is compared once, whatever commits hold it.

Git compares trees, so the pairs are made the numbered files of two trees in the scratch repository.
"""

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import chain
from pathlib import Path
from typing import NamedTuple

from miner.common.threads import shards, started
from miner.git.repository import Repository, take, text

Pair = tuple[str, str]  # the blobs before and after; "" where there is no file

_SHARD = 3000
_COUNTS = re.compile(rb"(\d+|-)\t(\d+|-)\t(\d+)\n")


class Patch(NamedTuple):
    pair: Pair
    added: int | None  # None if either side is binary
    deleted: int | None
    hunks: bytes = b""  # as git prints them without context, with a newline first and none last


@contextmanager
def comparing(
    repository: Repository, in_full: Sequence[Pair], counted: Sequence[Pair] = ()
) -> Iterator[Iterator[Patch]]:
    """Git starts at once. It is quickest when each file's versions follow one another."""
    jobs = [(shard, True) for shard in shards(in_full, _SHARD)]
    jobs += [(shard, False) for shard in shards(counted, _SHARD)]

    def compare(job: tuple[Sequence[Pair], bool]) -> Iterator[Patch]:
        pairs, with_hunks = job
        entries = (
            [*(f"100644 blob {pair[side]}\t{n}" for n, pair in enumerate(pairs) if pair[side]), ""]
            for side in (0, 1)
        )
        trees = text(repository.run("mktree", "--batch", "--missing", lines=chain(*entries)))
        # With no context, git skips the end that two versions share. `--unified` would print hunks
        # beside the counts, so those come from `diff`, which reads the setting diff.context.
        form = ("diff-tree", "--unified=0") if with_hunks else ("diff", "--numstat")
        output = repository.spool(*form, "--no-renames", *trees.split())
        return (_patches if with_hunks else _counts)(pairs, output)

    with started(compare, jobs) as parts:
        yield chain.from_iterable(parts)


def _patches(pairs: Sequence[Pair], output: Path) -> Iterator[Patch]:
    """Git passes over a pair whose blobs are replaced by equal ones."""
    left = dict(enumerate(pairs))
    for part in (b"\n" + take(output)[:-1]).split(b"\ndiff --git a/")[1:]:
        pair = left.pop(int(part[: part.index(b" ")]))
        if (start := part.find(b"\n@@ ")) > 0:
            hunks = part[start:]
            yield Patch(pair, hunks.count(b"\n+"), hunks.count(b"\n-"), hunks)
        else:
            yield Patch(pair, None, None) if b"\nBinary" in part else Patch(pair, 0, 0)
    yield from (Patch(pair, 0, 0) for pair in left.values())


def _counts(pairs: Sequence[Pair], output: Path) -> Iterator[Patch]:
    left = dict(enumerate(pairs))
    for added, deleted, number in _COUNTS.findall(take(output)):
        pair = left.pop(int(number))
        yield Patch(pair, None, None) if added == b"-" else Patch(pair, int(added), int(deleted))
    yield from (Patch(pair, 0, 0) for pair in left.values())
