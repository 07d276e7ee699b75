"""This machine's workers, which stay for the next run. It imports nothing heavy."""

import sys
from collections.abc import Callable, Generator, Iterable
from concurrent.futures import FIRST_COMPLETED, BrokenExecutor, Executor, Future, wait
from itertools import islice, starmap
from typing import Any, TypeVar

from miner.common.errors import DefectlabError
from miner.common.processes import forked_pool, may_have_workers, process_pool, stop

Result = TypeVar("Result")

RESUME = "Finished work is kept: run the same command again to resume"
_PRELOAD = ("experiments.engine.runner", "experiments.engine.treatments")
_pools: dict[int, Executor] = {}  # at most one, under its number of workers


def warm_up(workers: int) -> None:
    """Start them before this process has loaded its libraries, to share that work or overlap it."""
    if workers <= 1 or "sklearn" in sys.modules:
        return
    if sys.platform == "linux":
        _pools[workers] = forked_pool(workers, _PRELOAD)
    else:
        _pool(workers).submit(int)


def on_cores(
    function: Callable[..., Result], calls: Iterable[tuple[Any, ...]], workers: int
) -> Generator[Result]:
    """Each call's result, as it finishes. One worker means this process."""
    if workers == 1 or not may_have_workers():
        yield from starmap(function, calls)
        return
    pool, waiting = _pool(workers), iter(calls)
    running: set[Future[Result]] = set()
    try:
        # Loky cannot stop cleanly while it holds more calls than its queue takes.
        while running := running | {
            pool.submit(function, *call) for call in islice(waiting, 2 * workers - len(running))
        }:
            done, running = wait(running, return_when=FIRST_COMPLETED)
            yield from (task.result() for task in done)
    except BaseException as error:
        dismiss()
        if isinstance(error, BrokenExecutor):
            raise DefectlabError(
                f"A worker was killed, perhaps for lack of memory. {RESUME}, with fewer --jobs."
            ) from error
        raise


def dismiss() -> None:
    while _pools:
        stop(_pools.popitem()[1])


def _pool(workers: int) -> Executor:
    if workers not in _pools:
        dismiss()
        _pools[workers] = process_pool(workers, preload=_PRELOAD)
    return _pools[workers]
