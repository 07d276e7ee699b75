"""Reading `--issues`: any number of files and folders, which may overlap."""

from collections import Counter
from functools import partial
from hashlib import file_digest, sha256
from pathlib import Path

from miner.common.errors import InputError
from miner.common.progress import log
from miner.project import Project
from miner.trackers import rest
from miner.trackers.exports import files
from miner.trackers.exports.found import Found
from miner.trackers.model import Contents, Issue, Job, Reading, Version, merged_versions


def read(job: Job) -> Reading:
    stamp = sha256()
    for path in map(Path, job.project.issues):
        for file in files.files_in(path):
            if file == path or files.may_hold_issues(file):
                stamp.update(_digest(file))
    return Reading(partial(_contents, job.project), stamp.hexdigest())


def _digest(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            return file_digest(file, "sha256").digest()
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}. Check the path.") from error


def _contents(project: Project) -> Contents:
    found = Found(project.key)
    for path in map(Path, project.issues):
        files.read(path, project, found)
    everything = _newest(found.issues)
    for issue in everything:
        found.faults.pop(issue.key, None)
    for key, fault in found.faults.items():
        if key.rpartition("-")[0] == project.key:
            raise InputError(fault)
    found.warn_of_gaps(len(everything) + len(found.faults) + len(found.github))
    if not found.github:
        return _from_jira(everything, found, project)
    github = found.github.contents(project)
    if not everything:
        return github
    jira = _from_jira(everything, found, project)
    return github._replace(
        issues=[*jira.issues, *github.issues],
        versions=merged_versions([*jira.versions, *github.versions]),
        end=max(jira.end or "", github.end or ""),
    )


def _from_jira(everything: list[Issue], found: Found, project: Project) -> Contents:
    issues = _of_project(everything, project)
    names = {name for issue in issues for name in (*issue.affects, *issue.fixes)}
    versions = merged_versions([*found.own_versions(), *map(Version, names)])
    return Contents(issues, versions, max(issue.created for issue in issues))


def _newest(copies: list[Issue]) -> list[Issue]:
    """The latest copy of each issue, with the keys of its earlier copies as aliases."""
    by_key: dict[str, Issue] = {}
    # Two Jira sites can use one id, so an id names the same issue only if made that minute.
    key_of: dict[tuple[str, str], str] = {}
    for issue in sorted(copies, key=lambda i: (i.updated or "", len(i.comments), len(i.affects))):
        identity = (issue.id or issue.key, issue.created[:16])
        for key in {issue.key, key_of.get(identity, ""), *issue.aliases}:
            if earlier := by_key.pop(key, None):
                aliases = {*issue.aliases, *earlier.aliases, earlier.key} - {issue.key}
                issue = issue._replace(aliases=rest.names(aliases))
        by_key[issue.key] = issue
        key_of[identity] = issue.key
    return list(by_key.values())


def _of_project(issues: list[Issue], project: Project) -> list[Issue]:
    others = Counter(issue.key.rpartition("-")[0] for issue in issues)
    others.pop(project.key, None)
    listed = ", ".join(f"{count} of {key}" for key, count in others.most_common(10))
    own = [issue for issue in issues if issue.key.rpartition("-")[0] == project.key]
    if not own:
        raise InputError(
            f"The export holds no issue of {project.key}"
            + (f", but {listed}. Check --project." if others else ". Export them again.")
        )
    if others:
        log.warning("Left out the exported issues of other projects: %s.", listed)
    return own
