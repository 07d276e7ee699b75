"""Reading `--jira`."""

import os
from contextlib import suppress
from multiprocessing.pool import ThreadPool
from urllib.parse import urlsplit
from uuid import UUID

from miner.common.errors import TrackerError
from miner.common.progress import log
from miner.project import APACHE_JIRA
from miner.trackers import rest
from miner.trackers.addresses import origin, site_address
from miner.trackers.http import LoginError, Session, token_in, tracker_session
from miner.trackers.jira.client import Client
from miner.trackers.jira.sync import Sync
from miner.trackers.mirror import Mirror, expecting
from miner.trackers.model import Contents, Issue, Job, Json, Reading, Version, merged_versions

_THREADS = 8
_THREADS_AT_APACHE = 1  # volunteers run it, and it throttles by the CPU time that a client uses
_CLOUD_DOMAIN = ".atlassian.net"
_GATEWAY = "https://api.atlassian.com"


def read(job: Job) -> Reading:
    site = site_address(job.project.jira, "--jira")
    mirror, token = Mirror(job, f"jira {site}"), token_for(site)
    if mirror.state.get("signed_in") and not token:
        # A visitor may see less, and a forgotten token must not cost what was downloaded with it.
        mirror = Mirror(job, f"jira {site} anonymous")
    try:
        known = _fetch(job, mirror, site, token)
    except LoginError:
        if not (token and (gateway := _gateway_of(job, site))):
            raise
        log.info("%s refused the token, which may have scopes. Trying %s.", site, _GATEWAY)
        known = _fetch(job, mirror, gateway, token)

    def contents() -> Contents:
        issues = [Issue(*record) for record in mirror.records("issue")]
        return Contents(issues, known, max(issue.created for issue in issues))

    return Reading(contents, repr(known), mirror.source)


def _gateway_of(job: Job, site: str) -> str | None:
    """Where Atlassian takes a Cloud site's scoped tokens, which the site itself refuses."""
    if not (_user() and (urlsplit(site).hostname or "").endswith(_CLOUD_DOMAIN)):
        return None
    with (
        suppress(TrackerError, KeyError, TypeError, ValueError),
        tracker_session(Job(job.db, job.project), "jira", site, "") as session,
    ):
        cloud_id = session.get(f"{origin(site)}/_edge/tenant_info").json()["cloudId"]
        return f"{_GATEWAY}/ex/jira/{UUID(cloud_id)}"
    return None


def _user() -> str:
    return token_in("JIRA_EMAIL") or token_in("JIRA_USER")


def _fetch(job: Job, mirror: Mirror, site: str, token: str) -> list[Version]:
    """Bring the copy up to date, and give the project's versions."""
    key = job.project.key
    # The threads are daemons, so Ctrl-C does not wait for a slow answer.
    with (
        tracker_session(job, "jira", site, token, _user()) as session,
        ThreadPool(threads_for(site)) as pool,
        expecting("Jira", site),
    ):
        if session.signed_in and not _user():
            session.advice = (
                " On Jira Cloud, also set JIRA_EMAIL to your account's address. Elsewhere, the "
                "token may have expired."
            )
        same_view = mirror.state.get("signed_in") == session.signed_in
        usable = same_view and not (job.afresh or mirror.outdated)
        versions = _update(session, key, mirror, pool) if usable else None
        if versions is None:
            state = {"signed_in": session.signed_in}
            versions = _start_again(session, key, mirror, pool, state)
        if not mirror.count("issue"):
            raise TrackerError(
                f"{site} shows no issue in {key}. Check the key, and put a token that may read "
                "the project in JIRA_TOKEN."
            )
        return merged_versions(map(rest.version, versions))


def token_for(site: str) -> str:
    """JIRA_TOKEN, unless it belongs to another site.

    Apache's Jira is the default address, so a token for one's own Jira would reach it by mistake.
    """
    if meant_for := os.environ.get("JIRA_URL"):
        allowed = origin(site_address(meant_for, "JIRA_URL")) == origin(site)
    else:
        allowed = origin(site) != origin(APACHE_JIRA)
    token = token_in("JIRA_TOKEN")
    if token and not allowed:
        log.info("Reading %s anonymously. To send it JIRA_TOKEN, set JIRA_URL to it.", site)
    return token if allowed else ""


def threads_for(site: str) -> int:
    at_apache = f".{urlsplit(site).hostname}".endswith(".apache.org")
    return _THREADS_AT_APACHE if at_apache else _THREADS


def _update(session: Session, key: str, mirror: Mirror, pool: ThreadPool) -> list[Json] | None:
    """Build on the copy and give the versions, or None if the copy cannot be trusted."""
    client = Client(session, key, cloud=mirror.state["cloud"])
    # All is asked at once, on the bet that the site is still of the same kind.
    info, versions = pool.apply_async(client.info), pool.apply_async(client.versions)
    try:
        Sync(client, mirror, pool, info.get).run()
    except TrackerError:
        if _is_cloud(info.get()) == client.cloud:
            raise
    _learn(mirror, versions.get())
    if mirror.state.get("stale") or _is_cloud(info.get()) != client.cloud:
        log.info("Something was renamed or moved in Jira, so every issue is fetched again.")
        return None
    return versions.get()


def _start_again(
    session: Session, key: str, mirror: Mirror, pool: ThreadPool, state: Json
) -> list[Json]:
    asker = Client(session, key, cloud=False)
    for _ in range(2):  # again, if something is renamed during the first pass
        asked = pool.apply_async(asker.versions)
        info, versions = asker.info(), asked.get()
        mirror.restart(state | {"cloud": _is_cloud(info)})
        _learn(mirror, versions)
        Sync(Client(session, key, cloud=_is_cloud(info)), mirror, pool, info.copy).run()
        if not mirror.state.get("stale"):
            return versions
        state = state | {"names": mirror.state["names"]}
    raise TrackerError(f"Versions, types or statuses of {key} are being renamed. Try again later.")


def _learn(mirror: Mirror, versions: list[Json]) -> None:
    mirror.learn_all({f"version {raw.get('id', raw['name'])}": raw["name"] for raw in versions})
    mirror.save()


def _is_cloud(info: Json) -> bool:
    return info.get("deploymentType") == "Cloud"
