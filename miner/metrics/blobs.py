"""Code metrics straight from git objects: once for each distinct blob, on all cores."""

from collections import deque
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import BrokenExecutor, Executor, Future, ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from itertools import chain

from miner.code import COLUMNS, MAX_BYTES, measure
from miner.common.errors import DefectlabError
from miner.common.memory import few_cycle_checks
from miner.common.processes import cores, may_have_workers, process_pool, stop
from miner.common.progress import progress
from miner.git.contents import batched, blob_sizes
from miner.git.repository import Repository

Blob = tuple[str, str]  # its hash, and the extension that says what language it is in
Row = tuple[str | float | None, ...]  # a Blob, its problem, then the values of COLUMNS

_BATCH_BYTES = 2**20
_BATCHES_EACH = 20
_WORTH_PROCESSES = 6  # batches; fewer are done before a worker would have started
_LEFT_TO_WORKERS = 0.08  # of the batches: about what they do while a fetch writes its other rows


@contextmanager
def measuring(
    repository: Repository, blobs: Sequence[Blob]
) -> Iterator[Callable[[], Iterator[Row]]]:
    """Workers start at once, on every core but one. The function that it gives lends them that one
    until little is left, and returns a row for each blob as the rest comes in."""
    sizes = blob_sizes(repository, [blob for blob, _ in blobs])
    problems = {blob: _problem(sizes.get(blob[0])) for blob in blobs}
    rows: list[Row] = [(*b, problems[b], *[None] * len(COLUMNS)) for b in blobs if problems[b]]
    readable = (blob for blob in blobs if not problems[blob])
    waiting = deque(batched(readable, lambda blob: sizes[blob[0]], _batch_bytes(sizes)))
    total, workers = len(waiting), _workers(len(waiting))
    feeds: list[Future[list[Row]]] = []

    def finish() -> Iterator[Row]:
        left, few = total, _LEFT_TO_WORKERS * total * bool(workers)
        with progress("Measuring code", total) as advance:
            while len(waiting) > few and (batch := _next(waiting.pop)):
                rows.extend(_measure(repository, batch))
                advance(left - (left := len(waiting)))
        return chain(rows, chain.from_iterable(feed.result() for feed in feeds))

    with ExitStack() as stack:
        if workers:
            # With a thread to spare for each, a worker finds its next batch waiting.
            threads = stack.enter_context(ThreadPoolExecutor(2 * workers))
            stack.callback(stop, pool := process_pool(workers))
            stack.callback(waiting.clear)
            feeds += [threads.submit(_feed, pool, repository, waiting) for _ in range(2 * workers)]
        yield finish


def _batch_bytes(sizes: Mapping[str, int]) -> int:
    """Each batch starts git anew, so they are larger where every core still gets many."""
    share = sum(sizes.values()) // (_BATCHES_EACH * cores() * _BATCH_BYTES)
    return _BATCH_BYTES * min(max(share, 1), 4)


def _problem(size: int | None) -> str:
    if size is None:
        return "missing from the repository"
    return f"larger than {MAX_BYTES // 2**20} MiB" if size > MAX_BYTES else ""


def _workers(batches: int) -> int:
    worth = batches // _WORTH_PROCESSES
    return min(cores() - 1, worth) if worth and may_have_workers() else 0


def _next(take: Callable[[], list[Blob]]) -> list[Blob]:
    """Another thread may have taken the last batch."""
    try:
        return take()
    except IndexError:
        return []


def _feed(pool: Executor, repository: Repository, waiting: deque[list[Blob]]) -> list[Row]:
    rows: list[Row] = []
    try:
        while batch := _next(waiting.popleft):
            rows += pool.submit(_measure, repository, batch).result()
    except BrokenExecutor as error:
        raise DefectlabError(
            "A worker that measured code was killed, perhaps for lack of memory. Run the fetch "
            "again, or give --metrics process."
        ) from error
    return rows


def _measure(repository: Repository, batch: list[Blob]) -> list[Row]:
    contents = repository.blobs(blob for blob, _ in batch)
    results = (measure(f"file{blob[1]}", c) for blob, c in zip(batch, contents, strict=True))
    with few_cycle_checks():
        return [(*blob, r.problem, *r.values) for blob, r in zip(batch, results, strict=True)]
