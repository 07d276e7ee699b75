"""Worker processes on this machine that do not outlive the process that started them."""

import gc
import math
import os
import threading
import time
from collections.abc import Sequence
from concurrent.futures import Executor
from importlib import import_module
from multiprocessing import current_process, get_context

from miner.common.memory import few_cycle_checks

_IDLE_SECONDS = 300
_ONE_THREAD = dict.fromkeys(
    (
        *(f"{library}_NUM_THREADS" for library in ("OMP", "OPENBLAS", "MKL", "BLIS", "NUMEXPR")),
        "VECLIB_MAXIMUM_THREADS",
    ),
    "1",
)


def cores() -> int:
    """Those that this process may use: in a container or a worker, not all of the machine's."""
    from joblib import cpu_count

    return int(cpu_count())


def may_have_workers() -> bool:
    """A daemon may not, nor may code under joblib's `parallel_config("sequential")`."""
    from joblib import effective_n_jobs

    return not current_process().daemon and effective_n_jobs(2) > 1


def process_pool(workers: int, cores_each: int = 1, preload: Sequence[str] = ()) -> Executor:
    """Loky's, since Python's own would run the caller's script again in each worker.

    Workers start with the first task, import the modules of `preload`, and end when long idle.
    """
    from joblib.externals.loky import ProcessPoolExecutor

    pool: Executor = ProcessPoolExecutor(
        workers,
        timeout=_IDLE_SECONDS,
        initializer=_prepare,
        initargs=[os.getpid(), cores_each, preload],
        env=_ONE_THREAD,
    )
    return pool


def forked_pool(workers: int, preload: Sequence[str]) -> Executor:
    """As `process_pool`, but the modules are loaded once, here, and the workers start at once.

    It is safe only on Linux, and before any of those modules has started a thread.
    """
    from joblib.externals.loky import ProcessPoolExecutor

    _load(preload)
    pool: Executor = ProcessPoolExecutor(
        workers, context=get_context("fork"), initializer=_prepare_forked, initargs=[os.getpid()]
    )
    pool.submit(int)
    return pool


def stop(pool: Executor) -> None:
    pool.shutdown(kill_workers=True)  # type: ignore[call-arg]


def _prepare_forked(parent: int) -> None:
    from joblib.externals.loky import process_executor

    # Loky would replace a worker that grows, by forking from a thread, which is not safe.
    process_executor._MAX_MEMORY_LEAK_SIZE = math.inf
    os.environ.update(_ONE_THREAD)  # for the libraries that a model of the user's loads
    _prepare(parent, 1, ())


def _prepare(parent: int, cores_each: int, preload: Sequence[str]) -> None:
    os.environ["LOKY_MAX_CPU_COUNT"] = str(cores_each)
    _end_with(parent)
    _load(preload)


def _load(preload: Sequence[str]) -> None:
    with few_cycle_checks():
        for module in preload:
            import_module(module)
        gc.freeze()


def _end_with(parent: int) -> None:
    """A worker that outlived a killed fetch would go on, and might write beside the next one."""

    def watch() -> None:
        while os.getppid() == parent:
            time.sleep(0.1)
        os._exit(1)

    if os.name == "posix":  # elsewhere, an orphan keeps its parent's id
        threading.Thread(target=watch, daemon=True).start()
