"""Reading `--github`."""

import os
import re
from functools import partial
from itertools import chain, starmap

from miner.common.errors import InputError
from miner.project import Project
from miner.trackers import recordings
from miner.trackers.addresses import site_address
from miner.trackers.github.client import Client
from miner.trackers.github.contents import contents_of
from miner.trackers.github.issues import Record, Remark
from miner.trackers.github.sync import Sync
from miner.trackers.http import token_in, tracker_session
from miner.trackers.mirror import Mirror, expecting
from miner.trackers.model import Contents, Job, Landing, Reading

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
            tracker_session(job, "github", site, token) as session,
            expecting("GitHub", site),
        ):
            # Formats 1 and 2 kept a replay in the place of the live copy, and marked it so.
            if job.afresh or "replayed" in mirror.state:
                mirror.restart({})
            Sync(Client(session, found[1]), mirror).run()
    note = f"GITHUB_TOKEN is not set, so the GitHub issues of {found[1]} were not fetched"
    stamp = repr([mirror.state.get(name) for name in ("milestones", "end")])
    return Reading(partial(_contents, mirror, project), stamp, mirror.source, note * skipped)


def _contents(mirror: Mirror, project: Project) -> Contents:
    if "end" not in mirror.state:  # never read to the end
        return Contents([], [], None)

    remarks = chain(mirror.records("comment"), mirror.records("pull comment"))
    return contents_of(
        project,
        issues=starmap(Record, mirror.records("issue")),
        pulls=starmap(Record, mirror.records("pull")),
        remarks=starmap(Remark, remarks),
        landings=starmap(Landing, mirror.records("landing")),
        milestones=mirror.state["milestones"],
    )
