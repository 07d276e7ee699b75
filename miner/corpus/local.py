"""Workers on this machine. Each writes straight to the database, so a kill loses no page."""

import os
import tempfile
import threading
import time
from collections.abc import Generator, Sequence
from concurrent.futures import FIRST_COMPLETED, BrokenExecutor, Future, wait
from functools import partial
from hashlib import sha256
from pathlib import Path
from typing import Any

import joblib
from filelock import FileLock
from joblib.externals.loky import ProcessPoolExecutor

from miner.common.progress import log
from miner.corpus.attempt import Fetch, Outcome, attempt
from miner.project import Project

_KILLED = "Its worker was killed, perhaps for lack of memory. Run again, with fewer --jobs."


def on_this_machine(
    fetch: Fetch, path: Path, projects: Sequence[Project], jobs: int | None
) -> Generator[Outcome]:
    """Each project's outcome, as it finishes."""
    count = min(jobs or joblib.cpu_count(), len(projects))
    log.info("Mining %d projects, %d at a time", len(projects), count)
    # A pool ends all its work when one process dies, so each worker has a pool to itself.
    new_worker = partial(
        ProcessPoolExecutor,
        max_workers=1,
        initializer=_end_with,
        initargs=[os.getpid()],
        env={"LOKY_MAX_CPU_COUNT": str(max(joblib.cpu_count() // max(count, 1), 1))},
    )
    waiting, idle = list(reversed(projects)), [new_worker() for _ in range(count)]
    running: dict[Future[Outcome], tuple[Any, str]] = {}
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as locks:
        try:
            while waiting or running:
                while waiting and idle:
                    worker, project = idle.pop(), waiting.pop()
                    task = worker.submit(attempt, fetch, path, project, partial(_lock, locks))
                    running[task] = worker, project.key
                task = wait(running, return_when=FIRST_COMPLETED).done.pop()
                worker, key = running.pop(task)
                killed = isinstance(task.exception(), BrokenExecutor)
                idle.append(new_worker() if killed else worker)
                yield Outcome(key, error=_KILLED) if killed else task.result()
        finally:
            for worker in [*idle, *(worker for worker, _ in running.values())]:
                worker.shutdown(kill_workers=True)


def _lock(folder: str, host: str) -> FileLock:
    return FileLock(Path(folder, sha256(host.encode()).hexdigest()))


def _end_with(parent: int) -> None:
    """A worker that outlived a killed fetch would go on writing beside the next one."""

    def watch() -> None:
        while os.getppid() == parent:
            time.sleep(0.1)
        os._exit(1)

    if os.name == "posix":  # elsewhere, an orphan keeps its parent's id
        threading.Thread(target=watch, daemon=True).start()
