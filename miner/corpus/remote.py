"""Workers of a Dask cluster, which need not reach the database.

A task carries its project's settings and rows, so Dask can repeat it if its worker is lost. Tokens
are read where the task runs.
"""

import warnings
from collections.abc import Generator, Sequence
from importlib import import_module
from importlib.metadata import version
from pathlib import Path
from typing import Any

import joblib

from miner.common.cluster import cluster_client
from miner.common.errors import DefectlabError
from miner.corpus import transfer
from miner.corpus.attempt import Fetch, Outcome, attempt
from miner.project import Project


def on_cluster(
    fetch: Fetch, path: Path, projects: Sequence[Project], address: str
) -> Generator[Outcome]:
    """Each project's outcome, as it finishes and is stored."""
    with cluster_client(address) as client:
        dask: Any = import_module("distributed")
        waiting, finished = list(reversed(projects)), dask.as_completed(loop=client.loop)
        running: dict[Any, Project] = {}
        try:
            while waiting or running:
                # A short queue keeps the corpus out of the scheduler's memory.
                while waiting and len(running) <= sum(client.nthreads().values()):
                    project = waiting.pop()
                    task = _submit(client, fetch, project, transfer.rows_of(path, project.key))
                    running[task] = project
                    finished.add(task)
                project = running.pop(task := next(finished))
                if isinstance(error := task.exception(), dask.KilledWorker):
                    error = "Its workers keep dying, perhaps for lack of memory. Give them more."
                outcome, changed = (
                    (Outcome(project.key, error=str(error)), b"") if error else task.result()
                )
                if changed:
                    transfer.take_back(path, project, changed)
                yield outcome
        except (dask.CancelledError, OSError) as error:
            raise DefectlabError(
                f"The cluster failed: {error}. The projects that were finished are kept: run the "
                "same command again for the rest."
            ) from error


def _submit(client: Any, fetch: Fetch, project: Project, rows: bytes) -> Any:
    with warnings.catch_warnings():
        # Scattered data, which Dask advises, would be lost with the worker that holds it.
        warnings.filterwarnings("ignore", "Sending large graph")
        return client.submit(_mine, version("defectlab"), fetch, project, rows, pure=False)


def _mine(expected: str, fetch: Fetch, project: Project, rows: bytes) -> tuple[Outcome, bytes]:
    if version("defectlab") != expected:
        raise DefectlabError(
            f"A worker has defectlab {version('defectlab')}. Install {expected} on every worker."
        )
    with transfer.unpacked(rows) as path, joblib.parallel_config("sequential"):
        outcome = attempt(fetch, path, project, _lease)
        return outcome, transfer.changes(rows, path) if outcome.changed or outcome.error else b""


def _lease(host: str) -> Any:
    """The scheduler takes it back from a worker that is lost."""
    return import_module("distributed").Semaphore(1, f"defectlab {host}")
