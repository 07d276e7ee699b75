"""`miner status`: whether a project is fit to study, and what to do where it is not."""

import pandas as pd

from miner.common.locations import DEFAULT_DB, Projects, StrPath
from miner.fitness import code, fixes, people, releases, versions
from miner.fitness.subject import Finding, Subject
from miner.store.connection import connect
from miner.store.projects import projects

_OF_ISSUES = (
    *(fixes.link_rate, fixes.issue_coverage, fixes.unknown_source, fixes.oversized_fixes),
    *(fixes.auxiliary_files, fixes.heuristic),
    *(versions.affected_versions, versions.unstudied_versions),
    *(versions.unmatched_versions, versions.component_versions, versions.unlisted_releases),
)
_OF_GIT = (
    *(releases.unmatched_tags, releases.tag_dates, releases.follow_up),
    *(people.merged_identities, people.separate_identities, code.code_metrics),
)
_NO_ISSUES = Finding(
    "no issues",
    False,
    "The project was mined from git alone, so a model finds its fixes. Affected-version labels "
    "and issue types need a fetch with --jira, --github or --issues.",
    "",
)


def status(db: StrPath = DEFAULT_DB, project: Projects = None) -> pd.DataFrame:
    """Check whether each project is fit to study.

    Args:
        db: The database.
        project: A project's key, or several. By default, all.

    Returns:
        A row for each `project` and `check`: whether it is a `problem`, the `finding`, its
        `remedy`, and about how many `labels` it touches. The largest problems come first.

    Example:
        >>> miner.status("defects.db").query("problem")
    """
    with connect(db) as store, store.atomic():
        rows = [
            (settings.key, *found._replace(remedy=found.remedy if found.problem else ""))
            for settings in projects(store, project)
            for found in _findings(Subject(store, settings))
        ]
    return pd.DataFrame(rows, columns=["project", *Finding._fields])


def _findings(subject: Subject) -> list[Finding]:
    found = [c(subject) for c in _OF_ISSUES] if subject.project.has_tracker else [_NO_ISSUES]
    found += (check(subject) for check in _OF_GIT)
    return sorted(found, key=lambda finding: (not finding.problem, -finding.labels))
