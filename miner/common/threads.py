"""Sharing work over the cores. Threads suffice, since the work is done by git processes."""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from typing import TypeVar

from miner.common.processes import cores

T = TypeVar("T")
R = TypeVar("R")


@contextmanager
def started(work: Callable[[T], R], items: Sequence[T]) -> Iterator[Iterator[R]]:
    """Begin mapping at once, so that the block can do other work before it takes the results."""
    pool = ThreadPoolExecutor(cores() if len(items) > 1 else 1)
    try:
        yield pool.map(work, items)
    finally:
        pool.shutdown(cancel_futures=True)


def in_threads(work: Callable[[T], R], items: Sequence[T]) -> Iterator[R]:
    with started(work, items) as results:
        yield from results


def shards(items: Sequence[T], size: int) -> list[Sequence[T]]:
    return [items[start : start + size] for start in range(0, len(items), size)]
