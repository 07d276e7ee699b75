"""Filling the cache on every core, ahead of the code that will ask for its values.

A worker opens the database itself, and sends back only entries of the cache. Their keys name all
that they depend on, so a worker cannot change a result. If it fails, its share is done here.
"""

import time
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Executor, Future, ThreadPoolExecutor
from contextlib import ExitStack, suppress
from itertools import islice
from threading import Lock
from typing import Any, Generic, NamedTuple, TypeVar

from labeling.facts import Facts
from miner.common import installed
from miner.common.processes import cores, may_have_workers, process_pool, stop
from miner.common.progress import Advance, log, progress
from miner.store.cache import Entry, cache_of
from miner.store.connection import connect
from miner.store.projects import projects

T = TypeVar("T")

_SECONDS_EACH = 2.0  # of work left for each process: a worker takes about one to start
_SECONDS_TIMED = 0.2  # of work, before what is left is estimated
_SMALLEST_BATCH, _LARGEST_BATCH = 8, 512
_BUSY_SECONDS = 1


class _Job(NamedTuple):
    db: str
    project: str
    code: str
    prepare: Callable[[Facts], Callable[[Any], object]]


def work_ahead(
    facts: Facts,
    label: str,
    items: Sequence[T],
    work: Callable[[T], object],
    prepare: Callable[[Facts], Callable[[T], object]],
) -> None:
    """Call `work` on each item, for what it leaves in the cache. Put alike items side by side.

    Once that proves slow, workers join in. Each is sent `prepare`, which gives it its own `work`.
    """
    if not items:
        return
    cache, waiting = cache_of(facts.db, facts.project.key), deque(items)
    slowest = spent = 0.0  # on the items that were not in the cache
    timed = 0  # the items done, from the first of those on
    with progress(label, len(items)) as advance, _Workers(facts, prepare, waiting) as workers:
        for item in _taken(waiting.popleft):
            added, start = cache.added, time.thread_time()
            work(item)
            is_new = cache.added > added
            if is_new or timed:
                timed += 1
            if is_new and not workers.are_started:
                seconds = time.thread_time() - start
                # The slowest is left out: it has loaded what all the others use.
                slowest, spent = max(slowest, seconds), spent + min(slowest, seconds)
                if spent > _SECONDS_TIMED:
                    workers.start_if_worth(spent / timed * len(waiting))
            advance(1)
            workers.collect(advance)
        for item in workers.finish(advance):
            work(item)
            advance(1)


def _taken(take: Callable[[], T]) -> Iterator[T]:
    """Until none is left, whichever thread took the last."""
    with suppress(IndexError):
        while True:
            yield take()


class _Workers(ExitStack, Generic[T]):
    """They take batches from the far end of `waiting`.

    Neighbours share their files, so batches are long. They shrink as the work runs out, so that
    nobody is left waiting for the last.
    """

    def __init__(
        self, facts: Facts, prepare: Callable[[Facts], Callable[[T], object]], waiting: deque[T]
    ) -> None:
        super().__init__()
        self._facts, self._prepare, self._waiting = facts, prepare, waiting
        self._feeds: list[Future[list[T]]] = []
        self._finished: deque[tuple[int, list[Entry]]] = deque()
        self._taking = Lock()
        self.are_started = False

    def start_if_worth(self, seconds_left: float) -> None:
        if seconds_left < 2 * _SECONDS_EACH:
            return
        self.are_started = True
        count = min(cores(), int(seconds_left / _SECONDS_EACH)) - 1
        files = [file for _, _, file in self._facts.db.execute("pragma database_list") if file]
        if not (count and files and may_have_workers()):
            return
        cache_of(self._facts.db, self._facts.project.key).save()  # what they need to start
        job = _Job(files[0], self._facts.project.key, installed.digest(), self._prepare)
        try:
            pool = process_pool(count, preload=[__name__])
        except (OSError, NotImplementedError) as error:  # some sandboxes have no semaphores
            log.debug("No worker can be started: %s", error)
            return
        # With a thread to spare for each, a worker finds its next batch waiting.
        threads = self.enter_context(ThreadPoolExecutor(2 * count))
        self.callback(stop, pool)
        self.callback(self._waiting.clear)
        self._feeds = [threads.submit(self._feed, pool, job, count) for _ in range(2 * count)]

    def collect(self, advance: Advance) -> None:
        while self._finished:
            items, entries = self._finished.popleft()
            cache_of(self._facts.db, self._facts.project.key).add(entries)
            advance(items)

    def finish(self, advance: Advance) -> list[T]:
        """Wait for the last batches. Returns the items that workers took and did not finish."""
        left = [item for feed in self._feeds for item in feed.result()]
        self.collect(advance)
        return left

    def _feed(self, pool: Executor, job: _Job, workers: int) -> list[T]:
        while batch := self._next_batch(workers):
            try:
                self._finished.append((len(batch), pool.submit(_work, job, batch).result()))
            except Exception as error:  # a fault in the work itself shows when it is done here
                log.debug("A worker failed: %r", error)
                return batch
        return []

    def _next_batch(self, workers: int) -> list[T]:
        share = len(self._waiting) // (6 * (workers + 1))
        size = min(max(share, _SMALLEST_BATCH), _LARGEST_BATCH)
        with self._taking:
            return list(islice(_taken(self._waiting.pop), size))[::-1]


_opened = ExitStack()  # a worker keeps its database open until it is ended
_prepared: list[tuple[Facts, Callable[[Any], object]]] = []


def _work(job: _Job, batch: Sequence[object]) -> list[Entry]:
    if not _prepared:
        if installed.digest() != job.code:
            raise RuntimeError("this worker runs other code than its parent")
        log.disabled = True
        db = _opened.enter_context(connect(job.db, wait=_BUSY_SECONDS))
        for _, schema, _ in db.execute("pragma database_list").fetchall():
            db.execute(f"pragma {schema}.cache_size = -8192")  # KiB; each worker has its own
        _opened.enter_context(db.atomic())
        [project] = projects(db, job.project)
        cache_of(db, job.project).hand_over()
        facts = Facts(db, project)
        _prepared.append((facts, job.prepare(facts)))
    [(facts, work)] = _prepared
    for item in batch:
        work(item)
    return cache_of(facts.db, job.project).hand_over()
