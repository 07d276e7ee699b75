"""Worker processes on this machine that do not outlive the process that started them."""

import os
import threading
import time
from concurrent.futures import Executor


def cores() -> int:
    """Those that this process may use: in a container or a worker, not all of the machine's."""
    from joblib import cpu_count

    return int(cpu_count())


def process_pool(workers: int, cores_each: int = 1) -> Executor:
    """Loky's, since Python's own would run the caller's script again in each worker."""
    from joblib.externals.loky import ProcessPoolExecutor

    env = {"LOKY_MAX_CPU_COUNT": str(cores_each), "OPENBLAS_NUM_THREADS": "1"}
    pool: Executor = ProcessPoolExecutor(
        workers, initializer=_end_with, initargs=[os.getpid()], env=env
    )
    return pool


def stop(pool: Executor) -> None:
    pool.shutdown(kill_workers=True)  # type: ignore[call-arg]


def _end_with(parent: int) -> None:
    """A worker that outlived a killed fetch would go on, and might write beside the next one."""

    def watch() -> None:
        while os.getppid() == parent:
            time.sleep(0.1)
        os._exit(1)

    if os.name == "posix":  # elsewhere, an orphan keeps its parent's id
        threading.Thread(target=watch, daemon=True).start()
