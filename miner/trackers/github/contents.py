"""A repository's issues and pull requests, downloaded or saved, as one source's contents."""

from collections import Counter, defaultdict
from collections.abc import Iterable

from miner.common.progress import counted, log
from miner.project import Project
from miner.trackers.github.issues import Record, Remark, translated, under_jira_keys
from miner.trackers.github.labels import marks_bug, speaks_of_bugs
from miner.trackers.model import Contents, Landing, Pull, Version, merged_versions


def contents_of(
    project: Project,
    *,
    issues: Iterable[Record],
    pulls: Iterable[Record],
    remarks: Iterable[Remark],
    landings: Iterable[Landing],
    milestones: Iterable[tuple[str, str | None]],
) -> Contents:
    """Each milestone comes with its state, if that is known."""
    threads: dict[int, list[Remark]] = defaultdict(list)
    for remark in sorted(remarks):
        threads[remark.number].append(remark)
    issues, pulls = sorted(issues), sorted(pulls)
    _tell_bug_labels([*issues, *pulls], project)
    told = [translated(record, threads[record.number], project) for record in issues]
    requests = [Pull(translated(r, threads[r.number], project), r.closes) for r in pulls]
    everything = [*told, *(pull.issue for pull in requests)]
    # A milestone's closing time is often long after the release, so the tag must give the date.
    versions = [Version(name, state == "closed" or None) for name, state in milestones]
    versions += (Version(name) for issue in everything for name in issue.affects)
    return Contents(
        issues=list(under_jira_keys(told, project)),
        versions=merged_versions(versions),
        end=max((issue.created for issue in everything), default=None),
        pulls=requests,
        landings=list(landings),
    )


def _tell_bug_labels(records: Iterable[Record], project: Project) -> None:
    """Which labels mark bugs decides every label of the dataset, so the fetch shows its reading."""
    taken, passed = [], []
    for label, uses in Counter(name for record in records for name in record.labels).most_common():
        if marks_bug(label, project.bug_labels):
            taken.append(f"{label} on {uses}")
        elif speaks_of_bugs(label):
            passed.append(f"{label} on {uses}")
    if taken:
        log.info("Labels that mark a bug: %s.", counted(taken))
    if passed:
        log.info("Labels that do not, unless bug_labels names them: %s.", counted(passed))
