"""Listings of one GitHub repository."""

from collections.abc import Iterator

from miner.errors import TrackerError
from miner.trackers.http import GO_ON, RefusalError, Session
from miner.trackers.model import Json

_PAGE = {"per_page": "100"}


class Client:
    def __init__(self, session: Session, repository: str) -> None:
        session.headers["Accept"] = "application/vnd.github+json"
        self._session, self._repository = session, repository
        self._base = f"{session.site}/repos/{repository}"

    def all(self, path: str, **parameters: str) -> list[Json]:
        """A short listing, whole. It is empty if its subject has gone."""
        try:
            return [item for page, _ in self._linked(path, parameters) for item in page]
        except RefusalError as error:
            if error.status not in (404, 410):
                raise
            return []

    def edited(self, path: str, since: str | None, **parameters: str) -> Iterator[list[Json]]:
        """Pages of what was edited since a time, oldest edit first.

        Numbered pages skip an item whenever an earlier one is edited or deleted, and GitHub stops
        serving them after a depth. So each request starts at the last edit time seen, and links
        are followed only while a whole page shares one second.
        """
        parameters |= {"sort": "updated", "direction": "asc"}
        while True:
            for page, more in self._linked(path, parameters | ({"since": since} if since else {})):
                yield page
                if more and page and page[-1]["updated_at"] > (since or ""):
                    since = page[-1]["updated_at"]
                    break
            else:
                return

    def count(self) -> int | None:
        """How many issues GitHub's search knows, without pull requests, if it will say."""
        query = {"q": f"repo:{self._repository} is:issue", "per_page": "1"}
        try:
            answer = self._session.get(f"{self._session.site}/search/issues", params=query)
        except RefusalError as error:
            if error.status not in (404, 422):  # search does not follow a renamed repository
                raise
            return None
        return int(answer.json()["total_count"])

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
