"""Progress and notices. They go to stderr, so that stdout holds data alone."""

import logging
import sys
import time
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from datetime import timedelta
from typing import TYPE_CHECKING, TypeVar

from miner.common.terminal import inert

if TYPE_CHECKING:
    from rich.progress import Progress

log = logging.getLogger("defectlab")

T = TypeVar("T")
Advance = Callable[[int], None]
_SECONDS_BETWEEN_LINES = 20
_shown: list["Progress"] = []


def counted(names: Collection[str], shown: int = 4) -> str:
    """How many, and the first few: `7 (a; b; c; d; ...)`."""
    examples = "; ".join([*list(names)[:shown], *(["..."] if len(names) > shown else [])])
    return f"{len(names)} ({examples})" if len(names) else "0"


@contextmanager
def progress(label: str, total: int | None = None) -> Iterator[Advance]:
    """Yield a function that counts finished units: a bar on a terminal, log lines elsewhere."""
    if sys.stderr.isatty() and log.isEnabledFor(logging.INFO):
        from rich.markup import escape

        with _bars() as bars:
            task = bars.add_task(escape(inert(label)), total=total)
            try:
                yield lambda units: bars.advance(task, units)
            finally:
                bars.remove_task(task)
    else:
        yield _log_lines(label, total)


@contextmanager
def _bars() -> Iterator["Progress"]:
    """Work within other work gets a bar below that one's."""
    from rich.console import Console
    from rich.progress import MofNCompleteColumn, Progress

    if _shown:
        yield _shown[0]
        return
    columns = (*Progress.get_default_columns(), MofNCompleteColumn())
    console = Console(file=sys.__stderr__)
    with Progress(*columns, console=console, transient=True, redirect_stdout=False) as bars:
        _shown.append(bars)
        try:
            yield bars
        finally:
            _shown.remove(bars)


def tracked(label: str, items: Collection[T]) -> Iterator[T]:
    """The items, each counted as finished when the next is asked for."""
    with progress(label, len(items)) as advance:
        for item in items:
            yield item
            advance(1)


def _log_lines(label: str, total: int | None) -> Advance:
    start = last = time.monotonic()
    done = 0

    def advance(units: int) -> None:
        nonlocal done, last
        done += units
        now = time.monotonic()
        if now - last < _SECONDS_BETWEEN_LINES:
            return
        last = now
        if total and done:
            left = timedelta(seconds=round((now - start) * max(total - done, 0) / done))
            log.info("%s: %d of %d, about %s left", label, done, total, left)
        else:
            log.info("%s: %d", label, done)

    return advance
