"""One project's fetch in a worker, which reports a failure instead of raising it."""

import logging
import threading
import traceback
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

from sqlite_utils import Database

from miner.common.errors import DefectlabError
from miner.common.progress import log
from miner.project import Project
from miner.store.connection import connect
from miner.trackers.turns import Turn, turn_at

Fetch = Callable[[Database, Project], None]

_WAIT_SECONDS = 6 * 3600  # for the other workers' transactions


class Outcome(NamedTuple):
    key: str
    changed: bool = False
    error: str = ""
    warnings: Sequence[str] = ()


class _Warnings(logging.Handler):
    """Those of one thread, as a Dask worker may run several fetches."""

    def __init__(self) -> None:
        super().__init__(logging.WARNING)
        self.said: list[str] = []
        self._thread = threading.get_ident()

    def emit(self, record: logging.LogRecord) -> None:
        if record.thread == self._thread:
            self.said.append(record.getMessage())


def attempt(fetch: Fetch, path: Path, project: Project, turn: Turn) -> Outcome:
    warnings, earlier = _Warnings(), turn_at.set(turn)
    log.addHandler(warnings)
    try:
        with connect(path, wait=_WAIT_SECONDS) as db:
            fetch(db, project)
            return Outcome(project.key, db.conn.total_changes > 0, warnings=warnings.said)
    except (DefectlabError, OSError) as error:
        return Outcome(project.key, error=str(error), warnings=warnings.said)
    except Exception as error:
        said = traceback.format_exception_only(error)[-1].strip()
        return Outcome(project.key, error=f"{said}. Fetch it alone to see where this arose.")
    finally:
        log.removeHandler(warnings)
        turn_at.reset(earlier)
