"""Bringing the copy of a Jira project up to date.

The copy's state holds a `mark`: every edit up to that time is in the copy. Marks are update
times that Jira itself reported, so neither this computer's clock nor the account's zone matters.
"""

from collections.abc import Callable, Iterator
from datetime import datetime
from multiprocessing.pool import ThreadPool
from typing import NamedTuple

from miner.common.errors import TrackerError
from miner.common.progress import progress
from miner.trackers import dates, rest
from miner.trackers.http import GO_ON
from miner.trackers.jira.client import PAGE_SIZE, Client
from miner.trackers.jira.lanes import Lane, by_creation, pages
from miner.trackers.mirror import Mirror, near
from miner.trackers.model import Issue, Json

_OVERLAP_MS = 15 * 60_000  # Jira's search index lags behind edits
_DAY_MS = 86_400_000
_MOST_ROUNDS = 8
_MOST_LANES = 32
_IDS_IN_A_QUERY = 100


class Pulse(NamedTuple):
    issues: int
    updated: int  # of the issue edited last, in milliseconds since 1970


class Sync:
    def __init__(
        self, client: Client, mirror: Mirror, pool: ThreadPool, info: Callable[[], Json]
    ) -> None:
        self._client, self._mirror, self._pool, self._info = client, mirror, pool, info

    def run(self) -> None:
        """Fetch until a look at the server shows nothing new and as many issues as are held."""
        state = self._mirror.state
        if "mark" not in state and "lanes" not in state:
            self._plan("", self._pulse())
        self._drain()
        for _ in range(_MOST_ROUNDS):
            changes = self._mirror.changes.copy()
            pulse = self._catch_up()
            whole = pulse.issues == self._mirror.count("issue") or self._recount(pulse.issues)
            if whole and changes == self._mirror.changes and pulse.updated <= state["mark"]:
                return
        if not whole:  # A busy project never stands still, but its count must agree.
            raise TrackerError(
                f"{self._client.site} counts {pulse.issues} issues in {self._client.project}, but "
                f"sent {self._mirror.count('issue')}. Its index may be being rebuilt. {GO_ON}"
            )

    def _pulse(self, clause: str = "") -> Pulse:
        client = self._client
        estimate = self._pool.apply_async(client.estimate, [clause]) if client.cloud else None
        newest, total = client.first("updated DESC", clause)
        count = estimate.get() if estimate else total or 0
        return Pulse(count, self._edit_time(newest) if newest else 0)

    def _catch_up(self) -> Pulse:
        """Fetch what was edited since the mark."""
        state = self._mirror.state
        clause = f"updated >= {max(state['mark'] - _OVERLAP_MS, 0)}"
        recent = self._pool.apply_async(self._client.page, [clause, None])
        pulse, page = self._pulse(), recent.get()
        if page.cursors or page.lost:
            self._plan(clause, self._pulse(clause))
            self._drain()
        else:  # One page shows one moment, so nothing older than its newest edit is missing.
            state["mark"] = max([state["mark"], *map(self._edit_time, page.issues)])
            self._keep(page.issues)
        return pulse

    def _edit_time(self, raw: Json) -> int:
        """An issue imported with a date in the future must not hide the edits until then."""
        updated, now = _milliseconds(raw["fields"]["updated"]), self._info().get("serverTime")
        return _milliseconds(now) if now and updated > _milliseconds(now) + _DAY_MS else updated

    def _plan(self, clause: str, pulse: Pulse) -> None:
        lanes = [Lane(clause)]
        if pulse.issues > PAGE_SIZE:
            orders = [("created ASC", clause), ("created DESC", clause)]
            (oldest, _), (newest, _) = self._pool.starmap(self._client.first, orders)
            if oldest and newest:
                start, end = (_milliseconds(raw["fields"]["created"]) for raw in (oldest, newest))
                lanes = by_creation(
                    clause, start, end, min(2 * pulse.issues // PAGE_SIZE, _MOST_LANES)
                )
        mark = max(pulse.updated, self._mirror.state.get("mark", 0))
        self._mirror.state.update(lanes=_saved(lanes), next_mark=mark, left=pulse.issues)

    def _drain(self) -> None:
        """Read the planned lanes to their ends, saving each page with the place that it reached."""
        state = self._mirror.state
        if "lanes" not in state:
            return
        lanes = [Lane(clause, cursors) for clause, cursors in state["lanes"]]
        with progress(f"Issues of {self._client.project}", max(state["left"], 0)) as advance:
            for issues in pages(self._client, self._pool, lanes):
                state.update(lanes=_saved(lanes), left=state["left"] - len(issues))
                self._keep(issues)
                advance(len(issues))
        state["mark"] = state.pop("next_mark")
        del state["lanes"], state["left"]
        self._mirror.save()

    def _recount(self, count: int) -> bool:
        """List every id, as no search shows a deletion. True if only Cloud's estimate is off."""
        listing = pages(self._client, self._pool, [Lane("")], ids_only=True)
        listed = {str(raw["id"]) for issues in listing for raw in issues}
        held = self._mirror.ids("issue")
        self._mirror.save("issue", gone=held - listed)
        missing = sorted(map(int, listed - held))
        lanes = [
            Lane(f"id in ({','.join(map(str, missing[start : start + _IDS_IN_A_QUERY]))})")
            for start in range(0, len(missing), _IDS_IN_A_QUERY)
        ]
        for issues in pages(self._client, self._pool, lanes):
            self._keep(issues)
        return self._client.cloud and listed == held and near(count, len(listed))

    def _keep(self, page: list[Json]) -> None:
        records, site = {}, self._client.site
        if rest.GATEWAY_PATH.search(site):  # links must point at the site behind it
            site = self._info()["baseUrl"].rstrip("/")
        for raw in page:
            issue = rest.issue(raw, dates.iso, site)
            aliases = set(issue.aliases)
            if earlier := self._mirror.get("issue", issue.id):
                aliases |= {Issue(*earlier).key, *Issue(*earlier).aliases}
            prefix, _, number = issue.key.rpartition("-")
            if prefix != self._client.project and not aliases - {issue.key}:
                # Changing a project's key keeps the numbers, and leaves no trace in changelogs.
                aliases.add(f"{self._client.project}-{number}")
            records[issue.id] = issue._replace(aliases=rest.names(aliases - {issue.key}))
            self._mirror.learn([("project", prefix), *_names(raw["fields"])])
        self._mirror.save("issue", records)


def _names(fields: Json) -> Iterator[tuple[str, str]]:
    named = [(kind, fields.get(kind)) for kind in ("issuetype", "status", "resolution")]
    named += [
        ("version", v) for kind in ("versions", "fixVersions") for v in fields.get(kind) or ()
    ]
    return (
        (f"{kind} {value['id']}", value["name"]) for kind, value in named if value and "id" in value
    )


def _saved(lanes: list[Lane]) -> list[tuple[str, list[str]]]:
    return [(lane.clause, lane.cursors) for lane in lanes if not lane.done]


def _milliseconds(text: str) -> int:
    return int(datetime.fromisoformat(dates.iso(text)).timestamp()) * 1000
