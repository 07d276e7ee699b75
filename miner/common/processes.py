"""Worker processes on this machine that do not outlive the process that started them."""

import gc
import os
import pickle
import signal
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Executor, Future, ProcessPoolExecutor
from contextlib import contextmanager
from importlib import import_module
from multiprocessing import active_children, current_process, get_context
from typing import Any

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


class _Pool(Executor):
    """Workers that leave Ctrl-C to this process, which then stops them."""

    def __init__(self, executor: Executor, kill: Callable[[], None]) -> None:
        self._executor, self.kill = executor, kill

    def submit(self, function: Callable[..., Any], /, *args: Any, **named: Any) -> Future[Any]:
        import cloudpickle

        call = cloudpickle.dumps((function, args, named))
        with _deaf_children():  # any task may start a worker
            return self._executor.submit(_run, call)

    def shutdown(self, wait: bool = True, *, cancel_futures: bool = False) -> None:
        self._executor.shutdown(wait)


def process_pool(workers: int, cores_each: int = 1, preload: Sequence[str] = ()) -> Executor:
    """Loky's, since Python's own would run the caller's script again in each worker.

    Workers start with the first task, import the modules of `preload`, and end when long idle.
    """
    from joblib.externals import loky

    if os.name == "posix":
        get_context("spawn").Lock()  # it starts Python's tracker, which would undo _deaf_children
    executor = loky.ProcessPoolExecutor(
        workers,
        timeout=_IDLE_SECONDS,
        initializer=_prepare,
        initargs=[os.getpid(), cores_each, preload],
        env=_ONE_THREAD,
    )
    return _Pool(executor, lambda: executor.shutdown(kill_workers=True))


def forked_pool(workers: int, preload: Sequence[str]) -> Executor:
    """As `process_pool`, but the modules are loaded once, here, and the workers start at once.

    It is safe only on Linux, and before any of those modules has started a thread. Loky will not
    do, since it replaces a worker that grows, by forking from a thread.
    """
    _load(preload)
    others = set(active_children())
    executor = ProcessPoolExecutor(workers, get_context("fork"), _prepare_forked, (os.getpid(),))
    with _deaf_children():
        executor.submit(int)
    forked = set(active_children()) - others

    def kill() -> None:
        for worker in forked:
            worker.kill()
        executor.shutdown()

    return _Pool(executor, kill)


def stop(pool: Executor) -> None:
    """End a pool of this module at once, whatever its workers are doing."""
    assert isinstance(pool, _Pool)
    pool.kill()


@contextmanager
def _deaf_children() -> Iterator[None]:
    """Processes and threads that start in this block hear no Ctrl-C, even while Python loads."""
    if os.name != "posix":
        yield
        return
    before = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


def _run(call: bytes) -> Any:
    function, args, named = pickle.loads(call)
    return function(*args, **named)


def _prepare_forked(parent: int) -> None:
    os.environ.update(_ONE_THREAD)  # for the libraries that a model of the user's loads
    _prepare(parent, 1, ())


def _prepare(parent: int, cores_each: int, preload: Sequence[str]) -> None:
    # With a handler, and not ignored or blocked, Ctrl-C still ends the git that a worker runs.
    signal.signal(signal.SIGINT, lambda *_: None)
    if os.name == "posix":
        signal.pthread_sigmask(signal.SIG_UNBLOCK, [signal.SIGINT])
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
