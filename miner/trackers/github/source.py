"""Reading `--github`."""

import os
import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace

from miner.common.errors import InputError
from miner.trackers import recordings
from miner.trackers.github.client import Client
from miner.trackers.github.issues import Record, labelled, translated
from miner.trackers.github.sync import Sync
from miner.trackers.http import site_address, token_in, tracker_session
from miner.trackers.mirror import Mirror, expecting
from miner.trackers.model import Comment, Issue, Job, Reading, Version, merged_versions

_API = "https://api.github.com"
_REPOSITORY = re.compile(
    r"(?:https://github\.com/)?(\w[\w-]*/(?!\.\.?/?$)[\w.-]+?)(?:\.git)?/?", re.A
)


def read(job: Job) -> Reading:
    project = job.project
    if not (found := _REPOSITORY.fullmatch(project.github.strip())):
        raise InputError("--github must be OWNER/NAME, such as apache/lucene.")
    site = site_address(os.environ.get("GITHUB_API_URL") or _API, "GITHUB_API_URL")
    token = token_in("GITHUB_TOKEN") or token_in("GH_TOKEN")
    mirror = Mirror(job, f"github {site} {found[1].lower()}")
    # Sixty anonymous requests an hour would hold up a project that has another source.
    available = recordings.folder(job.replay, job, "github").is_dir() if job.replay else token
    skipped = bool(project.jira or project.issues) and not available
    if not skipped:
        with (
            tracker_session(job, "github", site, "GITHUB_TOKEN", token) as session,
            expecting("GitHub", site),
        ):
            # A replay may be of another site, so a live fetch never builds on it.
            if job.afresh or "replayed" in mirror.state:
                mirror.restart({"replayed": True} if job.replay else {})
            Sync(Client(session, found[1]), mirror).run()
    reading = (
        _reading(job, mirror) if "end" in mirror.state else Reading(list, [], None, mirror.source)
    )
    note = f"GITHUB_TOKEN is not set, so the GitHub issues of {found[1]} were not fetched"
    return replace(reading, skipped=note if skipped else "")


def _reading(job: Job, mirror: Mirror) -> Reading:
    records = [Record(*record) for record in mirror.records("issue")]

    def issues() -> Iterator[Issue]:
        comments: dict[int, list[Comment]] = defaultdict(list)
        for number, at, _, author in sorted(mirror.records("comment")):
            comments[number].append((author, at))
        return translated(records, comments, job.project)

    # A milestone's closing time is often long after the release, so the tag must give the date.
    versions = [
        Version(name, state == "closed" or None) for name, state in mirror.state["milestones"]
    ]
    named = (name for record in records for name in labelled(record, job.project.affects_labels))
    return Reading(
        issues,
        merged_versions([*versions, *map(Version, named)]),
        mirror.state["end"],
        mirror.source,
    )
