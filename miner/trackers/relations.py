"""How issues stand to each other: sub-tasks, duplicates, and the pull requests that close them."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence

from miner.project import Project
from miner.trackers.model import Issue, Pull, aliases_of

Current = Callable[[Iterable[str]], set[str]]  # gives today's keys


def related(issues: Sequence[Issue], pulls: Iterable[Pull], project: Project) -> list[Issue]:
    """Tell each relation by today's keys, whichever of its two ends a source named it at.

    A pull request that is labelled a bug is added as an issue, unless it closes a bug.
    """
    by_key = {issue.key: issue for issue in issues}
    # A CSV export names a parent by its id.
    today = {i.id: i.key for i in issues if i.tracker == "jira"} | aliases_of(issues)

    def current(keys: Iterable[str]) -> set[str]:
        return {key for named in keys if not (key := today.get(named, named)).isdecimal()}

    parents, originals = _parents(by_key, current), _originals(by_key, current)
    subtasks: dict[str, set[str]] = defaultdict(set)
    for key, parent in parents.items():
        subtasks[parent].add(key)
    closers: dict[str, set[str]] = defaultdict(set)
    linked: dict[str, set[str]] = defaultdict(set)  # by pull request, as the issues tell it
    for issue in issues:
        for pull_key in issue.pulls:
            closers[issue.key].add(pull_key)
            linked[pull_key].add(issue.key)
    for pull in pulls:
        closed = current(pull.closes) & by_key.keys() | linked[pull.issue.key]
        for key in closed:
            closers[key].add(pull.issue.key)
        closes_a_bug = any(project.is_bug_type(by_key[key].type) for key in closed)
        if project.is_bug_type(pull.issue.type) and not closes_a_bug:
            by_key[pull.issue.key] = pull.issue
    named = {i.key for i in issues if i.parent or i.subtasks or i.duplicates or i.duplicated_by}
    for key in named.union(parents, subtasks, originals, closers) & by_key.keys():
        by_key[key] = by_key[key]._replace(
            parent=parents.get(key),
            subtasks=tuple(sorted(subtasks.get(key, ()))),
            duplicates=tuple(sorted(originals.get(key, set()) - {key})),
            duplicated_by=(),
            pulls=tuple(sorted(closers.get(key, ()))),
        )
    return [by_key[key] for key in sorted(by_key)]


def _parents(issues: dict[str, Issue], current: Current) -> dict[str, str]:
    parents = {key: i.key for i in issues.values() if i.subtasks for key in current(i.subtasks)}
    parents |= {i.key: key for i in issues.values() if i.parent for key in current([i.parent])}
    epics = {key for key, issue in issues.items() if issue.type.casefold() == "epic"}
    return {key: parent for key, parent in parents.items() if parent != key and parent not in epics}


def _originals(issues: dict[str, Issue], current: Current) -> dict[str, set[str]]:
    originals: dict[str, set[str]] = defaultdict(set)
    for issue in issues.values():
        for key in current(issue.duplicates):
            originals[issue.key].add(key)
        for key in current(issue.duplicated_by):
            originals[key].add(issue.key)
    # People often make the link backwards. The issue that was resolved as a duplicate is one.
    copies = {key for key, i in issues.items() if "dupli" in (i.resolution or "").casefold()}
    unexplained = {key for key in copies if not originals[key]}
    for key in (originals.keys() & issues.keys()) - copies:
        for copy in originals[key] & unexplained:
            originals[key].remove(copy)
            originals[copy].add(key)
    return originals
