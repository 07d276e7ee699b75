"""Computing the units that storage lacks, on this machine's cores or on a Dask cluster."""

import gc
import sys
from collections.abc import Generator, Iterable, Sequence
from contextlib import closing
from functools import lru_cache
from importlib import import_module
from typing import Any

from threadpoolctl import ThreadpoolController

from experiments.engine.storage import Storage, to_json
from experiments.engine.units import Unit, versions
from experiments.engine.workers import RESUME, on_cores
from miner.common.cluster import cluster_client
from miner.common.errors import DefectlabError, InputError
from miner.common.processes import cores
from miner.common.progress import log, progress


def compute(
    units: Iterable[Unit], storage: Storage, jobs: int | None = None, scheduler: str | None = None
) -> int:
    """Store the rows of every unit. The order of work and the number of workers change none.

    Returns how many workers are now warm on this machine, for whatever comes next.
    """
    wanted = {unit.key: unit for unit in units}
    stored = storage.finished()
    # Longest first, so that no worker is left alone with a long unit at the end.
    missing = sorted(
        (u for key, u in wanted.items() if key not in stored), key=lambda u: -u.seconds
    )
    if not missing:
        if wanted:
            log.info("All %d units of work are already stored.", len(wanted))
        return 1
    workers = min(jobs or cores(), len(missing))
    seconds = sum(unit.seconds for unit in missing)
    log.info(
        "%d units of work to do (%d already stored): %s.",
        len(missing),
        len(wanted) - len(missing),
        f"about {_duration(seconds)} of one core's time, on the cluster"
        if scheduler
        else f"about {_duration(seconds / workers)} on {workers} core{'s' * (workers > 1)}",
    )
    if scheduler:
        finished = _on_cluster(missing, scheduler)
    else:
        finished = on_cores(_execute, [(unit.key, unit) for unit in missing], workers)
    done, percent = 0.0, 0
    with progress("Percent done", 100) as advance, closing(finished):
        for key, rows in finished:
            storage.save_unit(key, rows)
            done += wanted[key].seconds  # a long unit counts for more, or the time left misleads
            step = round(100 * done / (seconds or 1)) - percent
            advance(step)
            percent += step
    return 1 if scheduler else workers


def _duration(seconds: float) -> str:
    if seconds < 90:
        return f"{max(5, 5 * round(seconds / 5))} seconds"
    return f"{seconds / 60:.0f} minutes" if seconds < 5400 else f"{seconds / 3600:.1f} hours"


@lru_cache(maxsize=1)
def _thread_pools(modules: int) -> Any:
    """Finding them is slow, and only an import can add one."""
    return ThreadpoolController()


def _execute(key: str, unit: Unit) -> tuple[str, str]:
    """The key, and the unit's rows as JSON."""
    # One thread each: workers fill the cores, and sums come out the same whatever their number.
    with _thread_pools(len(sys.modules)).limit(limits=1):
        rows = to_json(list(unit.function(*unit.arguments)))
    gc.collect(0)  # the commands seldom look for cycles, and a model may leave large ones
    return key, rows


def _execute_remotely(expected: dict[str, str], key: str, unit: Unit) -> tuple[str, str]:
    if versions() != expected:
        raise InputError(
            f"A worker has {versions()}, but this run has {expected}. Install the same versions "
            "on every worker."
        )
    return _execute(key, unit)


def _on_cluster(units: Sequence[Unit], address: str) -> Generator[tuple[str, str]]:
    """Units travel inside their tasks, so Dask can repeat those of a worker that it loses."""
    with cluster_client(address) as client:
        dask: Any = import_module("distributed")
        waiting, running = list(reversed(units)), dask.as_completed(loop=client.loop)
        try:
            while waiting or not running.is_empty():
                # A short queue keeps the datasets of a long run out of the scheduler's memory.
                room = 4 * max(1, sum(client.nthreads().values())) - running.count()
                for _ in range(min(room, len(waiting))):
                    unit = waiting.pop()
                    task = (_execute_remotely, versions(), unit.key, unit)
                    running.add(client.submit(*task, pure=False))
                yield next(running).result()
        except (dask.KilledWorker, dask.CancelledError, OSError) as error:
            raise DefectlabError(f"The cluster failed: {error}. {RESUME}.") from error
