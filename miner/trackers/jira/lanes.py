"""Paging through several Jira searches side by side, without losing an issue."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from multiprocessing.pool import ThreadPool
from queue import SimpleQueue

from miner.common.errors import TrackerError
from miner.trackers.http import GO_ON
from miner.trackers.jira.client import Client, Page
from miner.trackers.model import Json

_MOST_SETBACKS = 20


@dataclass
class Lane:
    """One search, and how far it has been read."""

    clause: str
    cursors: list[str] = field(default_factory=list)
    done: bool = False
    _seen: set[str] = field(default_factory=set)
    _setbacks: int = 0

    def advance(self, page: Page, site: str) -> None:
        ids = {raw["id"] for raw in page.issues}
        repeats = ids <= self._seen if ids else page.cursors == self.cursors
        if page.cursors and repeats:
            raise TrackerError(f"{site} keeps sending the same page of issues. {GO_ON}")
        self._seen |= ids
        self._setbacks += page.lost or not ids
        if self._setbacks > _MOST_SETBACKS:
            raise TrackerError(f"{site} promises more issues, but does not send them. {GO_ON}")
        if page.lost:
            # Go back to an earlier key, and in the end to the start.
            self.cursors, self._seen = self.cursors[:-1], set()
        else:
            self.cursors, self.done = page.cursors, not page.cursors


def pages(
    client: Client, pool: ThreadPool, lanes: list[Lane], *, ids_only: bool = False
) -> Iterator[list[Json]]:
    """Each page's issues as it arrives. Its lane has by then moved past it."""

    def next_page(lane: Lane) -> tuple[Lane, Page]:
        cursor = lane.cursors[-1] if lane.cursors else None
        with client.turns:
            return lane, client.page(lane.clause, cursor, ids_only=ids_only)

    arrived: SimpleQueue[tuple[Lane, Page] | BaseException] = SimpleQueue()

    def ask(lane: Lane) -> bool:
        if not lane.done:
            pool.apply_async(next_page, [lane], callback=arrived.put, error_callback=arrived.put)
        return not lane.done

    # A lane goes on as soon as its own page is in, however slow the others are.
    waiting = sum(map(ask, lanes))
    while waiting:
        if isinstance(answer := arrived.get(), BaseException):
            raise answer
        lane, page = answer
        lane.advance(page, client.site)
        yield page.issues
        waiting += ask(lane) - 1


def by_creation(clause: str, oldest: int, newest: int, count: int) -> list[Lane]:
    """Split a search at creation times, which no edit changes. Both ends stay open."""
    cuts = sorted({oldest + (newest - oldest) * n // count for n in range(1, count)})
    starts = ["", *(f"created >= {cut}" for cut in cuts)]
    ends = [*(f"created < {cut}" for cut in cuts), ""]
    return [
        Lane(" AND ".join(filter(None, (clause, start, end))))
        for start, end in zip(starts, ends, strict=True)
    ]
