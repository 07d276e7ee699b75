"""Moves made in two commits, one adding the file and one deleting it, which git does not pair."""

from bisect import bisect_left, bisect_right
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import cache, lru_cache
from typing import NamedTuple

from miner.code import MAX_BYTES
from miner.common.times import seconds
from miner.git.contents import BATCH_BYTES, batched, blob_sizes
from miner.git.diffs import Changes
from miner.git.graph import Graph
from miner.git.log import Commit
from miner.git.repository import Repository

_WITHIN = 7 * 86400
_LEAST_SIMILARITY = 0.5  # git's own threshold for a rename
_MOST_CANDIDATES = 20


class _Half(NamedTuple):
    time: float
    commit: int
    path: str
    blob: str


def with_split_moves(
    repository: Repository,
    commits: Sequence[Commit],
    graph: Graph,
    changes: Changes,
    is_source: Callable[[str], bool],
    settled: int,
) -> Changes:
    """The changes, in which each such addition, and no other, has its `old_path`.

    The two halves have the same file and folder name, lie within a week on one line of history,
    and share half their lines. Names that only the first `settled` commits move are left alone.
    """
    later = (change for commit in commits[settled:] for change in changes.get(commit.hash, ()))
    names = set(map(moving_name, {change.path for change in later if change.kind in "AD"}))

    @cache
    def is_open(path: str) -> bool:
        return moving_name(path) in names

    pairs = list(_candidates(commits, graph, changes, lambda p: is_open(p) and is_source(p)))
    scored = [
        (-similarity, abs(new.time - old.time), new, old)
        for similarity, new, old in _compared(repository, pairs)
        if similarity >= _LEAST_SIMILARITY
    ]

    taken: set[_Half] = set()
    moved: defaultdict[str, dict[str, str]] = defaultdict(dict)
    for _, _, new, old in sorted(scored):
        if taken.isdisjoint((new, old)):
            taken |= {new, old}
            moved[commits[new.commit].hash][new.path] = old.path
    stale = (
        commit
        for commit, own in changes.items()
        for change in own
        if change.old_path and change.kind == "A" and is_open(change.path)
    )
    return changes | {
        commit: [
            c._replace(old_path=moved[commit].get(c.path))
            if c.kind == "A" and is_open(c.path)
            else c
            for c in changes[commit]
        ]
        for commit in {*moved, *stale}
    }


@lru_cache(2**16)
def moving_name(path: str) -> str:
    """What the two halves of a move share."""
    return "/".join(path.rsplit("/", 2)[-2:])


def _candidates(
    commits: Sequence[Commit],
    graph: Graph,
    changes: Changes,
    is_source: Callable[[str], bool],
) -> Iterator[tuple[_Half, _Half]]:
    halves: dict[str, defaultdict[str, list[_Half]]]
    halves = {"A": defaultdict(list), "D": defaultdict(list)}
    for at, commit in enumerate(commits):
        own = [c for c in changes.get(commit.hash, ()) if c.kind in halves and is_source(c.path)]
        time = seconds(commit.committed) if own else 0
        for change in own:
            half = _Half(time, at, change.path, change.blob or change.old_blob)
            halves[change.kind][moving_name(change.path)].append(half)
    for name, deleted in halves["D"].items():
        deleted.sort()
        for new in halves["A"].get(name, ()):
            first = bisect_left(deleted, (new.time - _WITHIN,))
            last = bisect_right(deleted, (new.time + _WITHIN + 1,))
            for old in deleted[first:last] if last - first <= _MOST_CANDIDATES else ():
                earlier, later = sorted((new.commit, old.commit))
                if old.path != new.path and earlier != later and graph.contains(later, earlier):
                    yield new, old


def _compared(
    repository: Repository, pairs: Sequence[tuple[_Half, _Half]]
) -> Iterator[tuple[float, _Half, _Half]]:
    sizes = blob_sizes(repository, {half.blob for pair in pairs for half in pair})

    def size(pair: tuple[_Half, _Half]) -> int:
        return sum(sizes.get(half.blob, MAX_BYTES + 1) for half in pair)

    for batch in batched((p for p in pairs if 0 < size(p) <= MAX_BYTES), size, BATCH_BYTES):
        blobs = list({h.blob for pair in batch if pair[0].blob != pair[1].blob for h in pair})
        content = dict(zip(blobs, repository.blobs(blobs), strict=True))
        for new, old in batch:
            is_same = new.blob == old.blob
            yield 1.0 if is_same else _similarity(content[new.blob], content[old.blob]), new, old


def _similarity(one: bytes, other: bytes) -> float:
    first, second = (Counter(content.splitlines()) for content in (one, other))
    shared = sum((len(line) + 1) * count for line, count in (first & second).items())
    return shared / max(len(one), len(other))
