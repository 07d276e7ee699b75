"""What `gh issue list --json`, `gh pr list --json` and `gh api --paginate` save."""

import re
from collections import defaultdict
from typing import Any

from miner.common.errors import InputError
from miner.common.progress import log
from miner.project import Project
from miner.trackers.github.contents import contents_of
from miner.trackers.github.issues import Record, Remark, landing
from miner.trackers.github.references import repository_of
from miner.trackers.model import Contents, Json, Landing

_SHARED = "number,title,state,author,labels,milestone,createdAt,updatedAt,closedAt,url,comments"
_SAVE = "Save them with `gh {} list --state all --limit 100000 --json {},{}`."
_SAVE_ISSUES = _SAVE.format("issue", _SHARED, "stateReason")
_SAVE_PULLS = _SAVE.format("pr", _SHARED, "body,mergedAt,mergeCommit,baseRefOid,headRefOid")
_ONLY_IN_PULLS = {
    *("pull_request", "merged_at", "merge_commit_sha", "head"),
    *("mergedAt", "mergeCommit", "baseRefName", "headRefName", "closingIssuesReferences"),
}
_REST_NAMES = {
    "createdAt": "created_at",
    "updatedAt": "updated_at",
    "closedAt": "closed_at",
    "mergedAt": "merged_at",
    "stateReason": "state_reason",
    "issueType": "type",
}
# What an export loses without each field, under any of its names.
_USEFUL_IN_ISSUES = {
    ("closedAt", "closed_at"): "no issue has a day on which it was closed",
    ("stateReason", "state_reason"): "issues closed as not planned count as fixed",
}
_USEFUL_IN_PULLS = {
    ("body", "closingIssuesReferences"): "most are not linked to the issues that they close",
    ("mergeCommit", "merge_commit_sha"): "rebased ones are not linked to their commits",
}
_NO_DATE = "1970-01-01T00:00:00Z"
_DEFAULT_LIMIT = 30
_FIRST_NUMBERS = 10  # a whole export holds one of them


class SavedGitHub:
    """The issues, pull requests, comments and milestones in a fetch's files, which may overlap."""

    def __init__(self) -> None:
        self._issues: dict[int, Record] = {}
        self._pulls: dict[int, Record] = {}
        self._landings: dict[int, Landing] = {}
        self._comments: dict[int, dict[int, Remark]] = defaultdict(dict)  # listed on their own
        self._threads: dict[int, list[Remark]] = defaultdict(list)  # saved within their issue
        self._milestones: set[tuple[str, str | None]] = set()
        self._repositories: set[str] = set()
        self._fields: dict[bool, set[str]] = defaultdict(set)  # by whether they are a pull's

    def __len__(self) -> int:
        return len(self._issues) + len(self._pulls)

    def take(self, value: Any) -> bool:
        """Keep a value of a JSON file, or say that it is not GitHub's."""
        try:
            match value:
                case {"number": int(), "title": str(), "open_issues": _}:
                    self._milestone(value)
                case {"number": int()} if value.keys() & {"title", "state", *_ONLY_IN_PULLS}:
                    self._item(value)
                case {"number": _, "createdAt": _} | {"number": _, "created_at": _}:
                    self._item(value)  # another program has saved the number as text or as 12.0
                case {"issue_url": str(address), "id": int(), "created_at": str()}:
                    remark = Remark.of(value)
                    self._comments[remark.number][remark.id] = remark
                    self._repositories.add(repository_of(address))
                case _:
                    return False
        except (KeyError, TypeError, AttributeError, ValueError, OverflowError) as error:
            raise _unreadable(value, error) from error
        return True

    def _item(self, saved: Json) -> None:
        raw, is_pull = _in_rest_form(saved), _is_pull(saved)
        record = Record.of(raw)
        held = self._pulls if is_pull else self._issues
        held[record.number] = _newer(held.get(record.number, record), record)
        if found := landing(raw):
            known = self._landings.get(record.number, found)
            self._landings[record.number] = max(found, known, key=_detail)
        if isinstance(comments := saved.get("comments"), list):
            thread = [_remark(raw, place, comment) for place, comment in enumerate(comments)]
            self._threads[record.number] = max(thread, self._threads[record.number], key=len)
        if raw.get("milestone"):
            self._milestone(raw["milestone"])
        self._repositories.add(repository_of(record.url or ""))
        self._fields[is_pull] |= saved.keys()

    def _milestone(self, raw: Json) -> None:
        self._milestones.add((raw["title"].strip(), raw.get("state")))

    def contents(self, project: Project) -> Contents:
        self._check()
        remarks = {
            number: max(self._threads[number], [*self._comments[number].values()], key=len)
            for number in self._issues.keys() | self._pulls.keys()
        }
        self._warn_of_gaps(remarks)
        return contents_of(
            project,
            issues=self._issues.values(),
            pulls=self._pulls.values(),
            remarks=(remark for thread in remarks.values() for remark in thread),
            landings=self._landings.values(),
            milestones=self._milestones,
        )

    def _check(self) -> None:
        if len(named := sorted(self._repositories - {""})) > 1:
            raise InputError(
                f"The files hold the issues of {' and '.join(named[:3])}, whose numbers would be "
                "mixed up. Give those of one repository."
            )
        if self._issues and all(record.state == "open" for record in self._issues.values()):
            raise InputError(
                "Every saved GitHub issue is open, as GitHub lists no others unless it is asked. "
                f"{_SAVE_ISSUES} With `gh api`, add `?state=all`."
            )

    def _warn_of_gaps(self, remarks: dict[int, list[Remark]]) -> None:
        kinds = (
            ("issues", self._issues, self._fields[False], _USEFUL_IN_ISSUES, _SAVE_ISSUES),
            ("pull requests", self._pulls, self._fields[True], _USEFUL_IN_PULLS, _SAVE_PULLS),
        )
        for noun, held, fields, useful, remedy in kinds:
            if not held:
                log.warning(
                    "The files hold none of GitHub's %s, so fixes are missed. %s", noun, remedy
                )
                continue
            if min(held) > _FIRST_NUMBERS and (_is_a_limit(len(held)) or _is_a_limit(len(self))):
                log.warning(
                    "The saved %s seem cut short by a limit: there are %d, and none before #%d. %s",
                    *(noun, len(held), min(held), remedy),
                )
            for names, loss in useful.items():
                if fields.isdisjoint(names):
                    log.warning("The saved %s lack %s, so %s. %s", noun, names[0], loss, remedy)
        if short := sum(r.comments > len(remarks[r.number]) for r in self._issues.values()):
            log.warning(
                "%d saved issues lack their comments, so their discussion is undercounted. Save "
                "`gh api --paginate repos/OWNER/NAME/issues/comments` too.",
                short,
            )


def _is_a_limit(count: int) -> bool:
    return count == _DEFAULT_LIMIT or count % 100 == 0


def _is_pull(saved: Json) -> bool:
    address = saved.get("html_url") or saved.get("url")
    has_own_address = re.search(r"/pulls?/\d+$", str(address))
    return bool(saved.keys() & _ONLY_IN_PULLS or has_own_address or saved.get("state") == "MERGED")


def _in_rest_form(saved: Json) -> Json:
    """As the REST listing of issues has it, with what only `gh` or that of pulls can add."""
    raw = {_REST_NAMES.get(name, name): value for name, value in saved.items()}
    raw["number"] = int(saved["number"])
    raw.setdefault("html_url", saved.get("url"))
    raw.setdefault("user", _user(saved.get("author")))
    raw["state_reason"] = (raw.get("state_reason") or "").lower() or None
    if (raw.get("closed_at") or "").startswith("0001"):  # Go's zero time
        raw["closed_at"] = None
    if isinstance(raw.get("comments"), list):
        raw["comments"] = len(raw["comments"])
    if _is_pull(saved):
        _complete_pull(raw)
    raw["state"] = "open" if raw["state"].lower() == "open" else "closed"
    raw["updated_at"] = raw.get("updated_at") or raw["created_at"]
    raw["labels"] = raw["labels"] or []
    return raw


def _complete_pull(raw: Json) -> None:
    """A pull request that only links commits to issues needs few fields."""
    merge_commit = (raw.get("mergeCommit") or {}).get("oid")
    state = (raw.get("state") or "").upper()
    raw.setdefault("merge_commit_sha", merge_commit)
    raw.setdefault("title", "")
    raw.setdefault("labels", [])
    when = raw.get("merged_at") or raw.get("closed_at") or raw.get("updated_at")
    if when or not raw["labels"]:  # one with a label may stand for a bug, which needs a date
        raw.setdefault("created_at", when or _NO_DATE)
    if "merged_at" not in raw and (state == "MERGED" or merge_commit):
        raw["merged_at"] = raw.get("closed_at") or raw["created_at"]
    raw["state"] = state or ("closed" if raw.get("merged_at") or raw.get("closed_at") else "open")
    raw.setdefault("pull_request", {"merged_at": raw.get("merged_at")})


def _user(author: Json | None) -> Json | None:
    """`gh` calls a bot `app/NAME`, and REST `NAME[bot]`."""
    login = (author or {}).get("login")
    return {"login": re.sub(r"^app/(.+)", r"\1[bot]", login)} if login else None


def _remark(issue: Json, place: int, comment: Json) -> Remark:
    home = (issue["html_url"] or "").rpartition("/")[0]
    return Remark.of(
        {
            "issue_url": f"{home}/{issue['number']}",
            "id": place,
            "created_at": comment["createdAt"],
            "user": _user(comment.get("author")),
            "body": comment.get("body"),
        }
    )


def _newer(one: Record, other: Record) -> Record:
    """Two listings of the same moment may each know of something that a pull request closes."""
    if one.updated != other.updated:
        return max(one, other, key=lambda record: record.updated)
    return max(one, other, key=lambda record: (record.comments, len(record.labels)))._replace(
        closes=sorted({*one.closes, *other.closes}),
        closed_by=sorted({*one.closed_by, *other.closed_by}),
    )


def _detail(found: Landing) -> tuple[int, int]:
    return len(found.subjects), found.commits or 0


def _unreadable(saved: Json, error: Exception) -> InputError:
    what = f"#{saved['number']}" if "number" in saved else "comment"
    fault = "is not as GitHub gives it"
    if isinstance(error, KeyError):
        gh_names = {rest: name for name, rest in _REST_NAMES.items()}
        fault = f"has no {gh_names.get(error.args[0], error.args[0])}"
    return InputError(
        f"GitHub's {what} {fault}. {_SAVE_PULLS if _is_pull(saved) else _SAVE_ISSUES}"
    )
