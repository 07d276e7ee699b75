"""Single questions to Jira, with the differences between Server and Cloud hidden."""

import re
from contextlib import suppress
from dataclasses import dataclass
from threading import Semaphore
from typing import Any, cast

from jira import JIRA
from jira.resources import Resource

from miner.common.errors import InputError
from miner.common.progress import log
from miner.trackers import rest
from miner.trackers.http import RefusalError, Session
from miner.trackers.model import Json

PAGE_SIZE = 500
_IDS_PAGE_SIZE = 5000
_SPARE_ANCHORS = 3
_OVERLOADED = (0, 500, 502, 504, 524)
_PAGES_BEFORE_GROWING = 20


@dataclass(frozen=True)
class Page:
    issues: list[Json]
    # Where the next page starts, the best place last. Empty when this page is the last.
    cursors: list[str]
    lost: bool = False  # the cursor led nowhere: its issue has gone, or the token has expired


class Client:
    """One project of one Jira. Its methods may be called from several threads."""

    def __init__(self, session: Session, project: str, *, cloud: bool) -> None:
        if not re.fullmatch(r"[A-Z][A-Z0-9_]*", project):
            raise InputError(f"{project!r} is not a project key. Give one such as LUCENE.")
        session.headers.update(
            {
                "Content-Type": "application/json",
                "Accept-Language": "en",
                "X-Force-Accept-Language": "true",
            }
        )
        self.site, self.project, self.cloud = session.site, project, cloud
        self._size, self._answered = PAGE_SIZE, 0
        self._session, self._api = session, f"{session.site}/rest/api/2"
        self._options = JIRA.DEFAULT_OPTIONS | {"server": session.site}
        # Cloud's pages are a fifth the size, and it is not one team's own machine.
        self.turns = Semaphore(8 if cloud else 4)

    def info(self) -> Json:
        return self._get("serverInfo")

    def versions(self) -> list[Json]:
        return list(self._session.get(f"{self._api}/project/{self.project}/versions").json())

    def first(self, order: str, clause: str = "") -> tuple[Json | None, int | None]:
        """The first issue in an order, with its times, and how many match if Jira tells."""
        answer = self._search(f"{self._jql(clause)} ORDER BY {order}", "created,updated", 1)
        return next(iter(answer["issues"]), None), None if self.cloud else int(answer["total"])

    def estimate(self, clause: str = "") -> int:
        """Cloud's count of matching issues, which may be a little off."""
        address, question = f"{self._api}/search/approximate-count", {"jql": self._jql(clause)}
        return int(self._session.post(address, json=question).json().get("count", 0))

    def page(self, clause: str, cursor: str | None, *, ids_only: bool = False) -> Page:
        """The matching issues after a cursor.

        Server's offsets skip an issue whenever an earlier one is deleted, and fail past 10,000,
        so each of its pages starts after a key instead.
        """
        jql = self._jql(clause)
        if cursor and not self.cloud:
            jql += f' AND key > "{cursor}"'
        try:
            jql += " ORDER BY key ASC"
            answer = (
                self._search(jql, "id", _IDS_PAGE_SIZE, token=cursor)
                if ids_only
                else self._whole_issues(jql, cursor)
            )
        except RefusalError as error:
            if cursor and error.status == 400:
                return Page([], [], lost=True)
            raise
        issues = answer["issues"]
        if self.cloud:
            token = None if answer.get("isLast") else answer.get("nextPageToken")
            if not token and answer.get("isLast") is False:
                raise KeyError("nextPageToken")
            cursors = [token] if token else []
        elif not issues and (cursor or answer["total"]):
            return Page([], [], lost=True)
        else:
            more = len(issues) < answer["total"]
            cursors = [_checked_key(raw["key"]) for raw in issues[-_SPARE_ANCHORS:] if more]
        return Page(issues if ids_only else list(filter(self._completed, issues)), cursors)

    def _whole_issues(self, jql: str, token: str | None) -> Json:
        """A page that is too much for the server is asked for again, smaller."""
        while True:
            size = self._size
            try:
                answer = self._search(jql, rest.FIELDS, size, "changelog", token)
            except RefusalError as error:
                if size == 1 or error.status not in _OVERLOADED:
                    raise
                self._size, self._answered = min(self._size, max(size // 5, 1)), 0
                log.info("No answer to a page of %d issues. Asking for %d.", size, self._size)
            else:
                self._answered += 1
                if self._answered % _PAGES_BEFORE_GROWING == 0:
                    self._size = min(2 * size, PAGE_SIZE)
                return answer

    def _get(self, path: str, **parameters: Any) -> Json:
        """One answer, as Jira gave it.

        The package's resources take our session, with its timeouts, retries and guards. Its `JIRA`
        class makes a session of its own, and loses issues when it pages.
        """
        resource = Resource(path, self._options, cast(Any, self._session))
        with suppress(NotImplementedError):  # its word for an empty answer
            resource.find((), params=parameters)
        return resource.raw or {}

    def _jql(self, clause: str) -> str:
        return f'project = "{self.project}"' + (clause and f" AND {clause}")

    def _search(
        self, jql: str, fields: str, size: int, expand: str | None = None, token: str | None = None
    ) -> Json:
        # A recording knows its requests by their text, so the parameters keep this order.
        wanted = {"fields": fields, "expand": expand}
        if self.cloud:
            return self._get("search/jql", jql=jql, **wanted, nextPageToken=token, maxResults=size)
        # Unvalidated, a list of ids may name an issue that has just been deleted.
        strict = " id in (" not in jql
        return self._get(
            "search", jql=jql, startAt=0, validateQuery=strict, **wanted, maxResults=size
        )

    def _completed(self, raw: Json) -> bool:
        """Fetch what the search cut off. False if the issue was deleted meanwhile."""
        issue = f"issue/{int(raw['id'])}"
        try:
            if rest.is_cut_short(raw["fields"].get("comment"), "comments"):
                raw["fields"]["comment"] = {"comments": self._all(f"{issue}/comment", "comments")}
            if rest.is_cut_short(raw.get("changelog"), "histories"):
                raw["changelog"] = (
                    {"histories": self._all(f"{issue}/changelog", "values")}
                    if self.cloud
                    else self._get(issue, fields="id", expand="changelog")["changelog"]
                )
        except RefusalError as error:
            if error.status != 404:
                raise
            return False
        return True

    def _all(self, path: str, items: str) -> list[Json]:
        found: list[Json] = []
        while True:
            answer = self._get(path, startAt=len(found), maxResults=1000)
            if answer.get("startAt", len(found)) != len(found):
                raise ValueError(f"{path} ignores startAt")
            found += answer[items]
            if len(found) >= answer["total"]:
                return found
            if not answer[items]:
                raise ValueError(f"{path} ends before its total")


def _checked_key(key: str) -> str:
    if not re.fullmatch(r"\w+-\d+", key):
        raise ValueError(f"{key!r} is not an issue key")
    return key
