"""How issues stand to each other: sub-tasks, duplicates, and the pull requests that close them."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from miner.project import Project
from miner.trackers.model import Issue, Pull, aliases_of


def related(issues: Sequence[Issue], pulls: Iterable[Pull], project: Project) -> list[Issue]:
    """Tell each relation by today's keys, whichever of its two ends a source named it at.

    A pull request that is labelled a bug is added as an issue, unless it closes a bug.
    """
    by_key = {issue.key: issue for issue in issues}
    # A CSV export names a parent by its id.
    today = {i.id: i.key for i in issues if i.tracker == "jira"} | aliases_of(issues)

    def current(keys: Iterable[str]) -> set[str]:
        return {key for named in keys if not (key := today.get(named, named)).isdecimal()}

    parents: dict[str, str] = {}
    originals: dict[str, set[str]] = defaultdict(set)
    for issue in issues:
        if issue.parent:
            parents.update((issue.key, key) for key in current([issue.parent]))
        for key in current(issue.subtasks):
            parents.setdefault(key, issue.key)
        originals[issue.key] |= current(issue.duplicates)
        for key in current(issue.duplicated_by):
            originals[key].add(issue.key)
    _turn_round(originals, by_key)
    subtasks: dict[str, set[str]] = defaultdict(set)
    for key, parent in list(parents.items()):
        if parent == key or (parent in by_key and by_key[parent].type.casefold() == "epic"):
            del parents[key]
        else:
            subtasks[parent].add(key)

    closers: dict[str, set[str]] = defaultdict(set)
    for pull in pulls:
        closed = current(pull.closes) & by_key.keys()
        for key in closed:
            closers[key].add(pull.issue.key)
        closes_a_bug = any(project.is_bug_type(by_key[key].type) for key in closed)
        if project.is_bug_type(pull.issue.type) and not closes_a_bug:
            by_key[pull.issue.key] = pull.issue
    return [
        issue._replace(
            parent=parents.get(key),
            subtasks=tuple(sorted(subtasks.get(key, ()))),
            duplicates=tuple(sorted(originals.get(key, set()) - {key})),
            duplicated_by=(),
            pulls=tuple(sorted(closers.get(key, ()))),
        )
        for key, issue in sorted(by_key.items())
    ]


def _turn_round(originals: dict[str, set[str]], issues: dict[str, Issue]) -> None:
    """People often make the link backwards. The issue that was resolved as a duplicate is one."""
    copies = {key for key, i in issues.items() if "dupli" in (i.resolution or "").casefold()}
    unexplained = {key for key in copies if not originals[key]}
    for key in issues.keys() - copies:
        for copy in originals[key] & unexplained:
            originals[key].remove(copy)
            originals[copy].add(key)
