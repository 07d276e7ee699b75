"""Fetching from a Jira that is 100 ms away, beside the `jira` package."""

import json
import multiprocessing
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from multiprocessing.connection import Connection
from pathlib import Path
from statistics import median
from typing import Literal

from jira import JIRA

import miner.trackers.jira.source  # noqa: F401  Both sides are timed without their imports.
from benchmarks import measure
from fixtures.standin import StandIn
from miner import trackers
from miner.project import Project
from miner.store.connection import connect

Kind = Literal["server", "cloud"]
LATENCY = 0.1
SITES: dict[str, tuple[Kind, int | None]] = {
    "Server": ("server", None),
    "Server, pages of 100": ("server", 100),
    "Cloud": ("cloud", None),
}


def run(work: Path, issues: int | None = None) -> list[dict[str, object]]:
    """ActiveMQ's issues, or the first few, into the issue tables. Git is not part of this."""
    rows: list[dict[str, object]] = []
    for number, (name, (kind, cap)) in enumerate(SITES.items()):
        with _served(kind, cap, issues) as (url, count):
            peer = measure.timed(partial(_peer, url, count))
            fetch = partial(_fetch, work / f"{number}.db", url, count)
            first = measure.timed(fetch)
            again = median(measure.timed(fetch) for _ in range(3))
        rows += [
            _row(f"{name}: first fetch", first, "jira package", peer, 2),
            _row(f"{name}: nothing new", again, "first fetch", first, 10),
        ]
    return rows


def _row(job: str, seconds: float, against: str, theirs: float, target: int) -> dict[str, object]:
    return {
        "job": job,
        "seconds": round(seconds, 2),
        "against": against,
        "their_seconds": round(theirs, 2),
        "ratio": round(theirs / seconds, 1),
        "target": target,
    }


def _peer(url: str, count: int) -> None:
    assert len(JIRA(url).search_issues('project = "AMQ"', maxResults=False)) == count


def _fetch(path: Path, url: str, count: int) -> None:
    project = Project(key="AMQ", jira=url)
    with connect(path, create=True) as db:
        harvest = trackers.collect(db, project)
        with db.atomic():
            trackers.store(db, project, harvest)
        assert db.table("issues").count == count


@contextmanager
def _served(kind: Kind, cap: int | None, issues: int | None) -> Iterator[tuple[str, int]]:
    """The stand-in in a process of its own, so that it does not share the client's interpreter."""
    context = multiprocessing.get_context("spawn")
    ours, theirs = context.Pipe()
    process = context.Process(target=_serve, args=(theirs, kind, cap, issues), daemon=True)
    process.start()
    theirs.close()
    try:
        yield ours.recv()
    finally:
        process.terminate()


def _serve(pipe: Connection, kind: Kind, cap: int | None, issues: int | None) -> None:
    lines = (measure.data() / "issues" / "AMQ.jsonl").read_text("utf-8").splitlines()
    raws = [json.loads(line) for line in lines[:issues]]
    versions = {v["id"]: v for raw in raws for v in raw["fields"]["versions"]}
    with StandIn(raws, versions.values(), kind=kind, cap=cap, latency=LATENCY) as jira:
        pipe.send((jira.url, len(raws)))
        pipe.recv()
