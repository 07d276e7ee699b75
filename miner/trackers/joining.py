"""One account of each issue, in the project's own words, from all that its sources say."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from unicodedata import normalize

from miner.common.errors import InputError
from miner.common.progress import log
from miner.common.tables import plain
from miner.project import Project
from miner.trackers import rest
from miner.trackers.model import Contents, Issue
from miner.trackers.relations import related

# A workflow that sets no resolution says in the status that nothing was fixed.
_NOT_FIXED = re.compile(
    "wont|willnot|cannot|cant|not(?:a|repro|planned|needed|fixed)|reject|declin|cancel|duplicate"
    "|invalid|obsolete|abandon|discard|withdrawn|deferred|works|asdesigned|bydesign"
)


def join(sources: Sequence[Contents], project: Project) -> list[Issue]:
    issues = _respelled(_joined(i for source in sources for i in source.issues), project)
    issues = related(issues, (pull for source in sources for pull in source.pulls), project)
    _check_words(issues, project)
    return issues


def _joined(issues: Iterable[Issue]) -> list[Issue]:
    """One issue for each key, although several sources may tell of it."""
    by_key: dict[str, Issue] = {}
    renamed: dict[str, str] = {}
    for issue in issues:
        key = issue.key if issue.key in by_key else renamed.get(issue.key, issue.key)
        by_key[key] = _continued(by_key[key], issue) if key in by_key else issue
        renamed.update(dict.fromkeys(issue.aliases, key))
    return list(by_key.values())


def _continued(first: Issue, copy: Issue) -> Issue:
    """An issue that moved to another tracker while open goes on there."""
    aliases, pulls = [*first.aliases, *copy.aliases], [*first.pulls, *copy.pulls]
    if copy.tracker == first.tracker and (copy.updated or "") > (first.updated or ""):
        first = copy  # a saved file may be older than the site
    first = first._replace(aliases=rest.names(aliases), pulls=rest.names(pulls))
    if first.resolution or copy.tracker == first.tracker:
        return first
    last_word = max((at or "" for _, at in first.comments), default="")
    first = first._replace(
        affects=rest.names([*first.affects, *copy.affects]),
        comments=[*first.comments, *(c for c in copy.comments if (c[1] or "") > last_word)],
    )
    if not copy.resolution:
        return first
    return first._replace(
        status=copy.status,
        resolution=copy.resolution,
        updated=copy.updated,
        resolved=copy.resolved,
        fixes=copy.fixes or first.fixes,
        done=copy.done,
        duplicates=[*first.duplicates, *copy.duplicates],
    )


def _respelled(issues: list[Issue], project: Project) -> list[Issue]:
    """Spell bug types and fixed resolutions as the settings do, whatever their case and dots."""

    def spellings(found: set[str], settings: Sequence[str]) -> dict[str, str]:
        known = {plain(normalize("NFKC", name)): name for name in settings}
        return {name: known.get(plain(normalize("NFKC", name)) or name, name) for name in found}

    types = spellings({issue.type for issue in issues}, project.bug_types)
    endings = spellings({issue.resolution or "" for issue in issues}, project.fixed_resolutions)
    refusals = {s: s for s in {i.status for i in issues} if _NOT_FIXED.search(plain(s))}

    def respelled(issue: Issue) -> Issue:
        refusal = refusals.get(issue.status) if issue.done else None
        kind, ending = types[issue.type], endings[issue.resolution or ""] or refusal
        summary = rest.storable(issue.summary)
        if (kind, ending, summary) == (issue.type, issue.resolution, issue.summary):
            return issue  # a copy of every issue would double the memory
        return issue._replace(type=kind, resolution=ending, summary=summary)

    return list(map(respelled, issues))


def _check_words(issues: list[Issue], project: Project) -> None:
    """Refuse to build a dataset that has no bugs only because the team uses other words."""
    bugs = [issue for issue in issues if issue.type in project.bug_types]
    if not bugs:
        types = (issue.type for issue in issues)
        raise _unrecognised("issue is a bug", "types", types, "bug_types", project.bug_types)
    if not any(project.is_fixed(b.resolution) if b.resolution else b.done for b in bugs):
        found = (bug.resolution or "unresolved" for bug in bugs)
        raise _unrecognised(
            "bug is fixed", "resolutions", found, "fixed_resolutions", project.fixed_resolutions
        )
    # Few teams on GitHub name affected versions, but a Jira without any has lost a field.
    if not any(bug.affects for bug in bugs) and any(bug.tracker == "jira" for bug in bugs):
        log.warning(
            "No bug of %s lists an affected version, so traced labels take the place of "
            "those. Check that an export has the field.",
            project.key,
        )


def _unrecognised(
    claim: str, noun: str, found: Iterable[str], setting: str, value: Sequence[str]
) -> InputError:
    counts = ", ".join(f"{name} ({count})" for name, count in Counter(found).most_common(30))
    return InputError(
        f"No {claim}. The {noun} found are {counts}, and {setting} is {list(value)}. Give your "
        f"team's words as {setting} in the settings file (--config)"
        + (", or as bug_labels for GitHub's labels." if setting == "bug_types" else ".")
    )
