"""`miner fetch`: read a project's issues and history, then store them in one transaction."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from sqlite_utils import Database

from miner import trackers
from miner.commands.settings import settings_for
from miner.common.errors import InputError
from miner.common.locations import DEFAULT_DB, StrPath, as_paths
from miner.common.progress import counted, log
from miner.fitness.code import code_metrics
from miner.fitness.subject import Subject
from miner.git.repository import Repository, Tag, open_repository
from miner.history.assembly import Assembly, History
from miner.history.earlier import Earlier
from miner.history.records import (
    can_reuse,
    holds_refs,
    store_history,
    store_refs,
    store_unmerged,
)
from miner.metrics.files import Measurer, store_code, store_files
from miner.metrics.issues import store_issue_metrics
from miner.project import Project, read_settings
from miner.store.connection import alone, connect, writing
from miner.store.oracle import follow_bug_types
from miner.store.rows import frame
from miner.versions.matching import find_releases
from miner.versions.releases import store_releases
from miner.versions.tags import read_tags

if TYPE_CHECKING:
    import pandas as pd

SUMMARY = """
    select ?1 as project,
        (select count(*) from issues where project = ?1) as issues,
        (select count(*) from commits where project = ?1) as commits,
        (select count(*) from links where project = ?1) as links,
        (select count(*) from releases where project = ?1) as releases,
        (select count(*) from releases where project = ?1 and studied) as studied,
        (select count(*) from release_files where project = ?1) as files
"""
_LEFT_OUT = (
    (
        """select name from versions where project = ?1 and released is not 0 and name not in
        (select version from version_order where project = ?1 and release is not null)""",
        "Versions that match no tag: %s. See `miner releases`.",
    ),
    (
        """select version from version_order where project = ?1
        and exists (select 1 from issues where project = ?1)
        and version not in (select name from versions where project = ?1)""",
        "Releases that the tracker does not know, so no bug lists them: %s.",
    ),
    (
        "select name from releases where project = ? and strays order by position",
        "Releases whose tags end in later commits, which are left out: %s.",
    ),
)


def fetch(
    project: str,
    db: StrPath = DEFAULT_DB,
    *,
    repo: StrPath | None = None,
    jira: str | None = None,
    github: str | None = None,
    issues: StrPath | Sequence[StrPath] = (),
    releases: str | Sequence[str] = (),
    metrics: str | Sequence[str] = (),
    config: StrPath | None = None,
    record: StrPath | None = None,
    replay: StrPath | None = None,
) -> "pd.DataFrame":
    """Mine a project, or bring it up to date.

    What is not given here stays as it was at the project's last fetch.

    Args:
        project: The tracker's key, as in KEY-123, or any short name if there is no tracker.
        db: The database. It is made if need be.
        repo: The git repository's URL or folder.
        jira: The URL of a Jira site.
        github: A repository's GitHub Issues, as "owner/name".
        issues: Exported issues, as files or folders, or "none" to mine git alone.
        releases: The releases to study: names, "all", or "default" for the first of each line.
        metrics: Any of "process", "code" and "blame". By default, the first two.
        config: A TOML file of project settings.
        record: A folder in which to save the tracker's responses.
        replay: A folder of saved responses, to use in place of the network.

    Returns:
        One row that counts what is stored of the `project`: its `issues`, `commits`, `links`,
        `releases`, those that are `studied`, and their `files`.

    Example:
        >>> miner.fetch("SHOP", repo="shop", issues="issues.jsonl")
    """
    given = {
        "repo": repo and str(repo),
        "jira": jira,
        "github": github,
        "issues": list(map(str, as_paths(issues))),
        "releases": releases,
        "metrics": metrics,
    }
    key, written = Project.named(project).key, read_settings(Path(config)) if config else None
    with alone(db), connect(db, create=True) as store:
        named = {name: value for name, value in given.items() if value}
        settings = settings_for(store, key, written, named, replaying=bool(replay))
        recording = Path(record) if record else None, Path(replay) if replay else None
        fetch_project(store, settings, *recording)
        return frame(store, SUMMARY, key)


def fetch_project(
    db: Database, project: Project, record: Path | None = None, replay: Path | None = None
) -> None:
    with open_repository(project.repo, project.branch, update=True) as repo:
        tags = read_tags(project, repo)
        tips = _tips(project, repo, tags)
        if project.has_tracker:
            log.info("Reading the issues of %s", project.key)
        harvest = trackers.collect(db, project, record=record, replay=replay)
        if holds_refs(db, project, repo, tips, tags) and trackers.is_stored(db, project, harvest):
            log.info("Nothing is new.")
        else:
            _update(db, project, repo, tips, tags, harvest)
    _report(db, project)


def _tips(project: Project, repository: Repository, tags: list[Tag]) -> list[str]:
    """Git alone is mined whole, since a fix to be traced may lie anywhere."""
    others = () if project.has_tracker else (*repository.branches, *(t.commit for t in tags))
    return sorted({repository.head, *repository.development, *others})


def _update(
    db: Database,
    project: Project,
    repository: Repository,
    tips: list[str],
    tags: list[Tag],
    harvest: trackers.Harvest,
) -> None:
    releases, places = find_releases(project, repository, tags, harvest.versions, harvest.end)

    log.info("Reading the history of %s and %d releases", repository.branch, len(releases))
    if retimed := [commit[:10] for commit in repository.retimed]:
        log.info("Commits whose dates cannot be right take their parents': %s", counted(retimed))
    key, reuse = project.key, can_reuse(db, project, repository)
    earlier = Earlier(db, project, reuse=reuse)
    # A stray commit is no part of its release, but may be a fix.
    ends = {tag.name: tag.commit for tag in tags}
    mined = [*tips, *(ends[release.tag] for release in releases)]
    starts = [*mined, *(release.commit for release in releases)]
    assembly = Assembly(repository, project, starts, harvest, earlier)
    with Measurer(db, project, repository, releases, reuse=reuse) as measurer:
        history = assembly.history(whole=bool(measurer.due), meanwhile=measurer.start)
        measurer.review(history)
        if measurer.due and history.settled:
            history = assembly.history(whole=True)
        _require_source(project, history)
        _require_links(project, history)
        measured = measurer.finish(history)

        with writing(db):
            trackers.store(db, project, harvest)
            store_history(db, key, history, earlier)
            store_unmerged(db, key, history, mined if project.has_tracker else ends.values())
            store_files(db, project, measured)
            store_releases(db, key, releases, places)
            store_refs(db, project, history, tips, tags, harvest.end)
            store_issue_metrics(db, project)
            follow_bug_types(db, project)
            store_code(db, project, measured, reuse=reuse)


def _require_source(project: Project, history: History) -> None:
    if not (history.settled or any(c.is_source for changes in history.changes for c in changes)):
        raise InputError(
            f"{project.key} has no source file. Name its kinds of file in a --config file, as in "
            'source_paths = ["*.zzz"].'
        )


def _require_links(project: Project, history: History) -> None:
    """Without links every file would be labelled not defective, which is no dataset."""
    if project.has_tracker and not any(link.known for link in history.links):
        raise InputError(
            f"No commit cites any issue of {project.key}, so no file can be labelled. Check that "
            "the repository is this project's. If its commits cite issues in another form, "
            r"describe that in a --config file: key_patterns = ['ticket (\d+)']. "
            "To mine git alone, give --issues none."
        )


def _report(db: Database, project: Project) -> None:
    """Say what was left out. `miner status` has the detail."""
    for query, message in _LEFT_OUT:
        if names := [name for (name,) in db.execute(query, [project.key])]:
            log.warning(message, counted(names))
    measured = code_metrics(Subject(db, project))
    if measured.problem:
        log.warning("%s %s", measured.finding, measured.remedy)
