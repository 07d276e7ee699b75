"""GitHub's issues in Jira's terms: labels become types and affected versions."""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple, Self

from miner.project import Project
from miner.trackers import dates, rest
from miner.trackers.github.labels import marks_bug, refusal
from miner.trackers.github.references import closed_by, duplicated_in, repository_of
from miner.trackers.model import Issue, Json, Landing, web_address

# Apache's migration tool kept each Jira issue's fix versions and resolution as labels.
_FIX_LABELS = ("fix-version:", "legacy-jira-fix-version:")
_RESOLUTION_LABELS = ("legacy-jira-resolution:",)


class Record(NamedTuple):
    """What is kept of an issue or a pull request.

    Settings are applied later, so changing one needs no fetch. A new field goes last.
    """

    number: int
    title: str
    type: str
    state: str
    reason: str | None
    author: str | None
    created: str
    updated: str
    closed: str | None
    url: str | None
    labels: Sequence[str]
    milestone: str
    comments: int
    parent: str | None = None
    closes: Sequence[str] = ()  # of a pull request
    closed_by: Sequence[str] = ()  # of an issue: the pull requests that are linked to it

    @classmethod
    def of(cls, raw: Json) -> Self:
        pull, home = raw.get("pull_request"), raw.get("html_url") or ""
        unmerged = pull and not pull.get("merged_at", True)
        parent_home, _, parent = (raw.get("parent_issue_url") or "").rpartition("/issues/")
        closes = [] if pull is None else closed_by(raw["title"], raw.get("body") or "", home)
        return cls(
            number=int(raw["number"]),
            title=raw["title"].strip(),
            type=(raw.get("type") or {}).get("name") or "",
            state=raw["state"],
            reason="not_merged" if unmerged else raw.get("state_reason"),
            author=account(raw),
            created=dates.iso(raw["created_at"]),
            updated=dates.iso(raw["updated_at"]),
            closed=dates.iso(at) if (at := raw.get("closed_at")) else None,
            url=web_address(raw.get("html_url")),
            labels=sorted(label["name"] for label in raw.get("labels") or ()),
            milestone=(raw.get("milestone") or {}).get("title", "").strip(),
            comments=raw.get("comments") or 0,
            parent=f"#{parent}" if parent_home == raw.get("repository_url") else None,
            closes=sorted({*closes, *_linked(raw.get("closingIssuesReferences"), home)}),
            closed_by=_linked(raw.get("closedByPullRequestsReferences"), home),
        )


class Remark(NamedTuple):
    """What is kept of a comment. Sorted, these are each issue's comments in order."""

    number: int  # of the issue or pull request
    created: str
    id: int
    author: str | None
    duplicates: Sequence[str] = ()

    @classmethod
    def of(cls, raw: Json) -> Self:
        home = raw["issue_url"]
        return cls(
            number=int(home.rpartition("/")[2]),
            created=dates.iso(raw["created_at"]),
            id=int(raw["id"]),
            author=account(raw),
            duplicates=duplicated_in(raw.get("body") or "", home),
        )


def landing(raw: Json) -> Landing | None:
    """Of a merged pull request. An unmerged one has a `merge_commit_sha` too: that of a trial."""
    if not (raw.get("merged_at") and raw.get("merge_commit_sha")):
        return None
    commits, subjects = raw.get("commits"), []
    if isinstance(commits, list):
        subjects = [rest.storable(c.get("messageHeadline") or "").strip() for c in commits]
        commits = len(commits)
    key, commit = f"#{int(raw['number'])}", str(raw["merge_commit_sha"])
    head = raw.get("headRefOid") or (raw.get("head") or {}).get("sha")
    base = raw.get("baseRefOid") or (raw.get("base") or {}).get("sha")
    return Landing(
        pull=key,
        commit=commit,
        commits=int(commits) if commits else None,
        subjects=list(filter(None, subjects)),
        base=str(base) if base and head == commit else None,
    )


def _linked(references: list[Json] | None, home: str) -> list[str]:
    """What GitHub itself links, by a keyword or in the sidebar, within this repository."""
    keys = []
    for reference in references or ():
        repository = repository_of(reference.get("url") or "")
        if (named := reference.get("repository")) and "owner" in named:
            repository = f"{named['owner']['login']}/{named['name']}".lower()
        if not (repository and home) or repository == repository_of(home):
            keys.append(f"#{int(reference['number'])}")
    return sorted(keys)


def account(raw: Json) -> str | None:
    login = (raw.get("user") or {}).get("login")
    return None if login == "ghost" else login  # GitHub's name for every deleted account


def translated(record: Record, remarks: Sequence[Remark], project: Project) -> Issue:
    closed = record.state == "closed"
    return Issue(
        key=f"#{record.number}",
        tracker="github",
        id=str(record.number),
        summary=record.title,
        type=_type(record, project),
        status=record.state,
        resolution=_resolution(record, project),
        reporter=record.author,
        created=record.created,
        updated=record.updated,
        resolved=record.closed if closed else None,
        url=record.url,
        affects=labelled(record, project.affects_labels),
        fixes=rest.names([record.milestone, *labelled(record, _FIX_LABELS)]),
        comments=[(remark.author, remark.created) for remark in remarks],
        done=closed,
        parent=record.parent,
        pulls=record.closed_by,
        duplicates=rest.names(key for remark in remarks if closed for key in remark.duplicates),
    )


def under_jira_keys(issues: Iterable[Issue], project: Project) -> Iterator[Issue]:
    """An issue imported from Jira ends its title with its key. `issues` come oldest first."""
    imported = re.compile(rf"\[({re.escape(project.key)}-\d+)\]$")
    claimed: set[str] = set()
    for issue in issues:
        # The import came first; a later issue whose title ends alike only mentions it.
        if (found := imported.search(issue.summary)) and found[1] not in claimed:
            title = issue.summary[: found.start()].rstrip()
            issue = issue._replace(key=found[1], summary=title, aliases=(issue.key,))
            claimed.add(issue.key)
        yield issue


def labelled(record: Record, prefixes: Sequence[str]) -> tuple[str, ...]:
    """What follows any of the prefixes in the issue's labels."""
    longest_first = sorted(prefixes, key=len, reverse=True)
    endings = (
        next((label[len(p) :] for p in longest_first if label.lower().startswith(p.lower())), "")
        for label in record.labels
    )
    return rest.names(ending.strip() for ending in endings)


def _type(record: Record, project: Project) -> str:
    bug_types = {name.casefold() for name in project.bug_types}
    is_bug = record.type.casefold() in bug_types or any(
        marks_bug(label, project.bug_labels) for label in record.labels
    )
    return project.bug_types[0] if is_bug and bug_types else record.type or "Issue"


def _resolution(record: Record, project: Project) -> str | None:
    if record.state != "closed":
        return None
    if legacy := labelled(record, _RESOLUTION_LABELS):
        return legacy[0]
    if record.reason not in (None, "completed"):
        return record.reason.replace("_", " ").capitalize()
    not_fixed = filter(None, map(refusal, record.labels))
    return next(not_fixed, None) or next(iter(project.fixed_resolutions), "Completed")
