"""From a tracker to labels, through `miner fetch`."""

import json
import os
import sqlite3
import subprocess
import sys
from contextlib import closing
from threading import Event

import pandas as pd
import pytest

import labeling
import miner
from fixtures.simulation import simulate
from fixtures.standin import StandIn, issue
from miner import trackers
from miner.common.errors import StoreError
from miner.project import Project
from miner.store.connection import connect

VERSIONS = [{"id": "1.0", "name": "1.0", "released": True, "releaseDate": "2020-01-01"}]


def sql(db, query):
    with closing(sqlite3.connect(db)) as connection:
        return connection.execute(query).fetchall()


def released_then(folder, *messages):
    """A repository that releases F0.java, F1.java... as 1.0, then changes each with a message."""

    def git(day, *arguments):
        when = f"2020-01-{day:02}T00:00:00Z"
        subprocess.run(
            ["git", "-c", "user.name=Ada", "-c", "user.email=ada@example.invalid", *arguments],
            cwd=folder,
            env=os.environ | {"GIT_AUTHOR_DATE": when, "GIT_COMMITTER_DATE": when},
            check=True,
            capture_output=True,
        )

    folder.mkdir()
    git(1, "init", "-b", "main")
    for n in range(len(messages)):
        (folder / f"F{n}.java").write_text(f"class F{n} {{}}\n")
    git(1, "add", ".")
    git(1, "commit", "-m", "Start")
    git(1, "tag", "1.0")
    for n, message in enumerate(messages):
        (folder / f"F{n}.java").write_text(f"class F{n} {{ int mended; }}\n")
        git(10 + n, "commit", "-am", message)
    return folder


def defective(db):
    labels = labeling.export(db)
    return list(labels.path[labels.affected_bugs > 0])


@pytest.mark.parametrize("kind", ["server", "cloud"])
def test_gaps_moves_and_deletions_reach_the_labels(tmp_path, kind):
    repo, db = released_then(tmp_path / "repo", "P-3", "OLD-1", "P-7", "P-4"), tmp_path / "db"
    issues = [issue("P-2"), issue("P-3"), issue("P-4"), issue("OLD-1")]
    with StandIn(issues, VERSIONS, kind=kind, cap=2) as jira:
        miner.fetch("P", db, repo=repo, jira=jira.url)
        assert defective(db) == ["F0.java", "F3.java"]
        jira.records.move("OLD-1", "P-7")
        jira.records.delete("P-4")
        miner.fetch("P", db)
    assert defective(db) == ["F0.java", "F1.java", "F2.java"]
    assert sql(db, "select count(*) from links where issue_key = 'P-7'") == [(2,)]


def test_commits_cite_github_issues_by_number(tmp_path, monkeypatch):
    repo, db = released_then(tmp_path / "repo", "Fix #1", "Tidy", "Fix #3", "P-9"), tmp_path / "db"
    issues = [issue("P-1"), issue("P-2"), issue("P-3", summary="Imported [P-9]")]
    with StandIn(issues, VERSIONS, kind="github") as github:
        monkeypatch.setenv("GITHUB_API_URL", github.url)
        miner.fetch("P", db, repo=repo, github="team/product")
    assert defective(db) == ["F0.java", "F2.java", "F3.java"]


def test_a_killed_process_goes_on_from_its_last_page(tmp_path):
    repo, db = released_then(tmp_path / "repo", "P-1"), tmp_path / "db"
    third_page, killed = Event(), Event()

    def hang_on_the_third_page(request):
        if 'key > "P-4"' in request.query.get("jql", ""):
            third_page.set()
            killed.wait(60)

    with StandIn([issue(f"P-{n}") for n in range(1, 8)], VERSIONS, cap=2) as jira:
        jira.before = hang_on_the_third_page
        code = (
            "import miner, sys; miner.fetch('P', sys.argv[1], repo=sys.argv[2], jira=sys.argv[3])"
        )
        with subprocess.Popen([sys.executable, "-c", code, db, repo, jira.url]) as process:
            reached = third_page.wait(60)
            process.kill()
        killed.set()
        assert reached
        assert sql(db, "select count(*) from issues") == [(0,)]
        jira.requests.clear()
        miner.fetch("P", db, repo=repo, jira=jira.url)
    assert sql(db, "select count(*) from issues") == [(7,)]
    assert 'key > "P-4"' in next(r.query["jql"] for r in jira.requests if "jql" in r.query)


def test_a_disk_that_fills_between_pages_is_explained_and_loses_nothing(tmp_path):
    repo, db = released_then(tmp_path / "repo", "P-1"), tmp_path / "db"
    with StandIn([issue("P-1")], VERSIONS, cap=20) as jira:
        miner.fetch("P", db, repo=repo, jira=jira.url)
        for n in range(2, 100):
            jira.records.add(issue(f"P-{n}"))
        with pytest.raises(StoreError, match="disk is full"), connect(db) as store:
            store.execute("vacuum")
            store.execute("pragma max_page_count = 1")  # no more pages than it has
            trackers.collect(store, Project(key="P", jira=jira.url))
        assert defective(db) == ["F0.java"]
        assert miner.fetch("P", db).issues[0] == 99


def test_a_replayed_project_gives_its_planted_labels(tmp_path):
    simulation = simulate(tmp_path, commits=150, issues=80, files=30, releases=2)
    with (
        StandIn(simulation.issues, simulation.versions) as jira,
        connect(tmp_path / "scratch", create=True) as scratch,
    ):
        trackers.collect(scratch, Project(key="SIM", jira=jira.url), record=tmp_path / "responses")
    db, site = tmp_path / "db", "https://jira.example.invalid"
    miner.fetch("SIM", db, repo=simulation.repo, jira=site, replay=tmp_path / "responses")
    labels = labeling.export(db)[["release", "path", "heuristic_bugs", "affected_bugs"]]
    assert list(labels.itertuples(index=False, name=None)) == simulation.labels()


def test_real_issues_give_the_same_labels_served_as_imported(tmp_path, real_data, real_repos):
    path, db = real_data / "issues" / "AMQ.jsonl", tmp_path / "db"
    miner.fetch(
        "AMQ",
        db,
        repo=real_repos / "activemq.git",
        issues=path,
        metrics="process",
        releases=["5.0.0", "5.3.0"],
    )
    imported = labeling.export(db)
    assert imported.affected_bugs.sum() > 500
    raws = [json.loads(line) for line in path.read_text("utf-8").splitlines()]
    named = [v for raw in raws for v in raw["fields"]["versions"] + raw["fields"]["fixVersions"]]
    for kind in ("server", "cloud"):
        with StandIn(raws, {v["id"]: v for v in named}.values(), kind=kind) as jira:
            miner.fetch("AMQ", db, jira=jira.url)
        assert sql(db, "select count(url) from issues") == [(4649,)]
        pd.testing.assert_frame_equal(labeling.export(db), imported)
