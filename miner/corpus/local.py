"""Workers on this machine. Each writes straight to the database, so a kill loses no page."""

import tempfile
from collections.abc import Generator, Sequence
from concurrent.futures import FIRST_COMPLETED, BrokenExecutor, Executor, Future, wait
from functools import partial
from hashlib import sha256
from pathlib import Path

from filelock import FileLock

from miner.common.processes import cores, process_pool, stop
from miner.common.progress import log
from miner.corpus.attempt import Fetch, Outcome, attempt
from miner.project import Project

_KILLED = "Its worker was killed, perhaps for lack of memory. Run again, with fewer --jobs."


def on_this_machine(
    fetch: Fetch, path: Path, projects: Sequence[Project], jobs: int | None
) -> Generator[Outcome]:
    """Each project's outcome, as it finishes."""
    count = min(jobs or cores(), len(projects))
    log.info("Mining %d projects, %d at a time", len(projects), count)
    # A pool ends all its work when one process dies, so each worker has a pool to itself.
    new_worker = partial(process_pool, 1, max(cores() // max(count, 1), 1))
    waiting, idle = list(reversed(projects)), [new_worker() for _ in range(count)]
    running: dict[Future[Outcome], tuple[Executor, str]] = {}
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
                stop(worker)


def _lock(folder: str, host: str) -> FileLock:
    return FileLock(Path(folder, sha256(host.encode()).hexdigest()))
