"""Listings of one GitHub repository."""

from collections.abc import Iterator
from contextlib import suppress
from datetime import datetime, timedelta

from miner.common.errors import TrackerError
from miner.common.times import utc
from miner.trackers.http import GO_ON, RefusalError, Session
from miner.trackers.model import Json

_API_VERSION = "2022-11-28"  # later ones leave out a pull request's merge_commit_sha
_PAGE = {"per_page": "100"}


class Client:
    def __init__(self, session: Session, repository: str) -> None:
        session.headers["Accept"] = "application/vnd.github+json"
        session.headers["X-GitHub-Api-Version"] = _API_VERSION
        self._session, self._repository = session, repository
        self._counts = True
        self._base = f"{session.site}/repos/{repository}"

    def all(self, path: str, **parameters: str) -> list[Json]:
        """A short listing, whole. It is empty if its subject has gone."""
        try:
            return [item for page, _ in self._linked(path, parameters) for item in page]
        except RefusalError as error:
            if error.status not in (404, 410):
                raise
            return []

    def edited(
        self, path: str, since: str | None, **parameters: str
    ) -> Iterator[tuple[list[Json], str | None]]:
        """Pages of what was edited since a time, each with the time up to which none is missing.

        Numbered pages skip an item whenever an earlier one is edited or deleted, and GitHub stops
        serving them after a depth. So each request starts at the last edit time seen.
        """
        more = True
        while more:
            query = parameters | {"sort": "updated", "direction": "asc", "since": since}
            page, more = next(self._linked(path, query))
            last = page[-1]["updated_at"] if page else since
            if more and (last is None or last < (since or "")):
                raise ValueError(f"the pages of {path} do not advance")
            if more and since and last == since:
                yield from ((tied, since) for tied in self._one_second(path, query))
                since = utc(datetime.fromisoformat(since) + timedelta(seconds=1))
            else:
                since = last
                yield page, since

    def _one_second(self, path: str, query: Json) -> Iterator[list[Json]]:
        """More than a page was edited in one second: follow links, until two passes agree."""
        earlier = None
        while True:
            tied: set[int] = set()
            for page, _ in self._linked(path, query):
                yield page
                tied |= {raw["id"] for raw in page if raw["updated_at"] == query["since"]}
                if page and page[-1]["updated_at"] > query["since"]:
                    break
            if tied == earlier:
                return
            earlier = tied

    def closed_pulls(self, since: str | None) -> Iterator[list[Json]]:
        """Pages of those edited since a time, newest first, as this listing takes no `since`.

        An edit moves one to the front, where the next fetch finds it, and hides no other.
        """
        query = {"state": "closed", "sort": "updated", "direction": "desc"}
        for page, _ in self._linked("pulls", query):
            yield page
            if since and page and page[-1]["updated_at"] < since:
                return

    def count(self) -> int | None:
        """How many issues GitHub's search knows, without pull requests, if it will say."""
        query = {"q": f"repo:{self._repository} is:issue", "per_page": "1"}
        if self._counts:
            # Search has limits of its own, and does not follow a renamed repository.
            with suppress(TrackerError, KeyError, TypeError, ValueError, AttributeError):
                answer = self._session.get(f"{self._session.site}/search/issues", params=query)
                if not answer.json().get("incomplete_results"):
                    return int(answer.json()["total_count"])
        self._counts = False
        return None

    def _linked(self, path: str, parameters: Json) -> Iterator[tuple[list[Json], bool]]:
        """Each page, and whether another follows."""
        response = self._session.get(f"{self._base}/{path}", params=parameters | _PAGE)
        earlier = None
        while True:
            page, link = list(response.json()), response.links.get("next", {}).get("url")
            if link and page == earlier:
                raise TrackerError(f"{self._session.site} keeps sending the same page. {GO_ON}")
            yield page, bool(link)
            if not link:
                return
            response, earlier = self._session.get(link), page
