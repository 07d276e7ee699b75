"""Every project has a local history, and an export or a tracker on loopback."""

import json
import logging
import shutil
import subprocess
import sys
import time
from contextlib import contextmanager
from functools import partial
from itertools import groupby
from threading import Event

import psutil
import pytest

import labeling
import miner
from fixtures.corpus import write_corpus
from fixtures.simulation import simulate
from fixtures.standin import Reply, StandIn
from miner.common.errors import InputError
from miner.corpus import transfer
from miner.corpus.listing import in_order, read_corpus
from miner.project import Project
from miner.store.connection import connect

KEYS = ["ANT", "BEE", "COD"]
TOKEN = "s3cret-t0ken-value"
fetch_corpus = partial(miner.fetch_corpus, metrics="process")


@pytest.fixture(scope="module")
def simulation(tmp_path_factory):
    return simulate(tmp_path_factory.mktemp("sim"), commits=90, issues=50, files=20, releases=2)


@pytest.fixture
def corpus(simulation, tmp_path):
    return write_corpus(tmp_path, simulation, KEYS)


def singly(corpus, db):
    for key, settings in read_corpus(corpus).items():
        config = corpus.with_name("one.toml")
        config.write_text("".join(f"{k} = {json.dumps(v)}\n" for k, v in settings.items()))
        miner.fetch(key, db, config=config, metrics="process")
    return db


@contextmanager
def served(corpus, **options):
    """Move the corpus's issues from its exports to one Jira."""
    lines = [
        line for key in KEYS for line in corpus.with_name(f"{key}.jsonl").read_text().splitlines()
    ]
    raws = [json.loads(line) | {"id": str(number)} for number, line in enumerate(lines, 1)]
    versions = {v["id"]: v for raw in raws for v in raw["fields"]["versions"]}
    with StandIn(raws, versions.values(), cap=20, **options) as jira:
        shared = corpus.read_text().partition("\n[")[0]
        corpus.write_text(f'{shared}jira = "{jira.url}"\n' + "".join(f"[{k}]\n" for k in KEYS))
        yield jira


def turns(jira):
    """The projects that were searched, in order, with neighbours joined."""
    asked = (
        request.query["jql"].split('"')[1] for request in jira.requests if "jql" in request.query
    )
    return [key for key, _ in groupby(asked)]


def test_a_corpus_gives_the_rows_of_single_fetches_and_then_does_only_what_is_left(
    corpus, tmp_path, dump
):
    db, whole = tmp_path / "db", corpus.with_name("BEE.jsonl").read_text()
    expected = dump(singly(corpus, tmp_path / "single"))
    corpus.with_name("BEE.jsonl").write_text(whole[:-50])
    first = fetch_corpus(corpus, db, jobs=2)
    assert list(first.outcome) == ["mined", "failed", "mined"]
    assert "not valid JSON" in first.fitness[1]
    assert first.problems[0] == miner.status(db, "ANT").query("problem").check.nunique()
    corpus.with_name("BEE.jsonl").write_text(whole)
    assert list(fetch_corpus(corpus, db, jobs=2).outcome) == ["unchanged", "mined", "unchanged"]
    assert dump(db) == expected


def test_the_command_prints_the_table_and_fails_if_a_project_did(cli, corpus, tmp_path):
    corpus.write_text(corpus.read_text().partition("[BEE]")[0] + "[BEE]\nbug_typs = 'Bug'\n")
    options = ("--db", tmp_path / "db", "--metrics", "process", "--format", "csv")
    done = cli("miner", "fetch", "--corpus", corpus, *options)
    assert done.exit_code == 1
    assert "ANT,mined,50," in done.stdout
    assert "BEE,failed" in done.stdout and "bug_types" in done.stderr
    assert cli("miner", "fetch", "--corpus", corpus, "--repo", tmp_path, *options).exit_code == 2


@pytest.mark.parametrize(
    ("text", "message"), [("repo = 'a'", "no project"), ("[a]\n[A]", "two tables"), ("[", "TOML")]
)
def test_a_useless_file_is_explained(tmp_path, text, message):
    (tmp_path / "corpus.toml").write_text(text)
    with pytest.raises(InputError, match=message):
        read_corpus(tmp_path / "corpus.toml")


def test_trackers_alternate_and_large_projects_start_first(tmp_path):
    (tmp_path / "objects" / "pack").mkdir(parents=True)
    (tmp_path / "objects" / "pack" / "a.pack").write_text("large")
    sites = {"A": "one", "B": "one", "C": "two", "D": "one"}
    projects = [
        Project(key=key, jira=site, repo=str(tmp_path / ("." if key == "D" else "absent")))
        for key, site in sites.items()
    ]
    assert [project.key for project in in_order(projects)] == ["D", "C", "A", "B"]


def test_workers_take_turns_at_a_host_and_one_that_dies_stops_no_other(corpus, tmp_path):
    others = {process.pid for process in psutil.Process().children()}

    def kill_the_first_asker(request):
        jira.before = lambda request: None
        for worker in psutil.Process().children():
            if worker.pid not in others and worker.net_connections():
                worker.kill()

    with served(corpus, latency=0.02) as jira:
        jira.before = kill_the_first_asker
        table = fetch_corpus(corpus, tmp_path / "db", jobs=3)
    assert sorted(table.outcome) == ["failed", "mined", "mined"]
    assert sorted(turns(jira)) == list(table.project[table.outcome == "mined"])


def test_a_killed_run_leaves_no_worker_and_goes_on_from_its_last_page(corpus, tmp_path, rows):
    db, reached, killed = tmp_path / "db", Event(), Event()

    def hang_on_a_second_page(request):
        if "key >" in request.query.get("jql", ""):
            reached.set()
            killed.wait(60)

    with served(corpus) as jira:
        jira.before = hang_on_a_second_page
        code = "import miner, sys; miner.fetch_corpus(*sys.argv[1:], jobs=1)"
        with subprocess.Popen([sys.executable, "-c", code, corpus, db]) as process:
            assert reached.wait(60)
            [worker] = [p for p in psutil.Process(process.pid).children() if p.net_connections()]
            process.kill()
        deadline = time.monotonic() + 30
        while is_alive(worker) and time.monotonic() < deadline:
            time.sleep(0.05)
        assert not is_alive(worker)
        killed.set()
    assert rows(db, "select count(*) from tracker_records") == [(20,)]


def is_alive(process):
    try:
        return process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


@pytest.fixture
def cluster(tmp_path):
    distributed = pytest.importorskip("distributed")
    import dask

    timing = {"lease-timeout": "3s", "lease-validation-interval": "500ms"}
    with (
        dask.config.set({f"distributed.scheduler.locks.{k}": v for k, v in timing.items()}),
        distributed.LocalCluster(
            n_workers=2,
            threads_per_worker=1,
            host="127.0.0.1",
            dashboard_address=None,
            scheduler_kwargs={"dashboard": False, "dashboard_address": "127.0.0.1:0"},
            local_directory=str(tmp_path),
            silence_logs=logging.CRITICAL,
            env={"JIRA_TOKEN": TOKEN},
        ) as started,
    ):
        yield started


def test_a_cluster_that_loses_a_worker_gives_the_same_rows(
    corpus, cluster, tmp_path, dump, monkeypatch
):
    db, killed = tmp_path / "db", []
    run = partial(fetch_corpus, corpus, db, scheduler=cluster.scheduler_address)

    def kill_a_worker_once(request):
        if not killed and "key >" in request.query.get("jql", ""):
            port = int(jira.url.rpartition(":")[2])
            for nanny in cluster.workers.values():
                worker = psutil.Process(nanny.pid)
                if any(c.raddr and c.raddr.port == port for c in worker.net_connections()):
                    killed.append(worker.kill())

    with served(corpus, token=TOKEN) as jira:
        # Only the workers have the token.
        monkeypatch.delenv("JIRA_TOKEN", raising=False)
        jira.before = kill_a_worker_once
        assert list(run().outcome) == ["mined"] * 3
        assert killed and len(turns(jira)) <= 4
        single = tmp_path / "single"
        with monkeypatch.context() as patch:
            patch.setenv("JIRA_TOKEN", TOKEN)
            assert dump(db) == dump(singly(corpus, single))

            # People's rows stay, and labels that an edit outdates go, as after a single fetch.
            (tmp_path / "types.csv").write_text("ID,CLASSIFIED\nANT-1,BUG\nANT-2,RFE\n")
            labeling.import_oracle(tmp_path / "types.csv", db=db, project="ANT")
            labeling.build(db)
            shutil.copy(db, single)
            jira.records.edit("ANT-2", summary="Edited")
            jira.records.delete("ANT-3")
            singly(corpus, single)
        assert list(run().outcome) == ["mined", "unchanged", "unchanged"]
        assert dump(db) == dump(single)
        assert len(dump(db)["oracle"]) == 2

        # A failure keeps the pages that were read, and changes nothing else.
        before = dump(db)
        jira.records.edit("BEE-2", summary="Edited")
        jira.records.delete("BEE-3")
        jira.before = lambda r: Reply("No", 403) if r.query.get("fields") == "id" else None
        assert list(run().outcome) == ["unchanged", "failed", "unchanged"]
    after = dump(db)
    assert {t for t in after if after[t] != before[t]} == {
        "tracker_records",
        "tracker_sources",
        "tracker_stamps",
    }


def test_every_table_can_travel(tmp_path):
    with connect(tmp_path / "db", create=True) as db:
        for table, _, key in transfer._tables(db):
            assert '"project"' in key or table == "projects"
