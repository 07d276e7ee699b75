"""What each release stored still opens whole. make.py wrote the folders, which are simulated."""

import json
import lzma
import os
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pandas as pd
import pytest

import experiments
import labeling
import miner
from fixtures.standin import StandIn, issue
from labeling.facts import Facts
from miner.store import connection, older
from miner.store.connection import connect, writing
from miner.store.schema import VERSION, migrate

ENTERED = {
    "oracle": "project, issue_key, true_type, is_bug, source",
    "verdicts": "project, issue_key, rater, true_type, is_bug",
    "review_sample": "project, issue_key",
    "labelings": "project, name, rules",
}


def restored(path, sql):
    with closing(sqlite3.connect(path)) as db:
        db.executescript(sql.decode())
    return path


def only_format(number):
    return pytest.mark.parametrize("stored", [number], indirect=True)


@pytest.fixture(params=range(1, VERSION))
def stored(request):
    return Path(__file__).with_name(str(request.param))


@pytest.fixture
def db(stored, tmp_path):
    return restored(tmp_path / "defects.db", (stored / "defects.sql").read_bytes())


@pytest.fixture
def repo(stored, tmp_path):
    subprocess.run(["git", "init", "-q", "--bare", "-b", "main", tmp_path / "repo"], check=True)
    history = (stored / "history.txt").read_bytes()
    subprocess.run(
        ["git", "fast-import", "--quiet"], cwd=tmp_path / "repo", input=history, check=True
    )
    return tmp_path / "repo"


def defective(db, kind="affected", rules=None):
    files = labeling.export(db, rules=rules, labels=[kind])
    return "".join(path[0] for path in files.loc[files[f"{kind}_bugs"] > 0, "path"])


def check_labels(db):
    """P-1 to P-4 fixed A to D a month apart. P-2 and P-3 are no bugs, and P-4 is disputed."""
    assert defective(db) == defective(db, "heuristic") == "ABCD"
    strict = labeling.stored_rules("strict", db)
    assert (strict.window, strict.types) == (2, "true")
    assert (defective(db, rules=strict), defective(db, "heuristic", strict)) == ("AD", "AB")
    assert labeling.review_disagreements(db)["key"].tolist() == ["P-4"]
    assert labeling.diff(db)["both"].tolist() == [4]


def test_a_database_keeps_what_people_entered_through_a_fetch(stored, db, repo, rows):
    def entered():
        return {t: rows(db, f"select {columns} from {t}") for t, columns in ENTERED.items()}

    before = entered()
    assert [len(held) for held in before.values()] == [3, 4, 4, int(stored.name)]
    check_labels(db)
    assert len(miner.status(db)) > 0
    miner.fetch("P", db, repo=repo, replay=stored / "recording")
    check_labels(db)
    assert entered() == before


def test_reading_leaves_the_file_as_it_is(db, cli):
    before = db.read_bytes()
    check_labels(db)
    for command in ("miner status", "labeling types", "labeling review status", "labeling export"):
        assert cli(*command.split(), "--db", db).exit_code == 0
    assert db.read_bytes() == before


def test_the_first_write_upgrades_the_file_and_says_so(stored, db, rows, caplog):
    labeling.build(db)
    assert rows(db, "pragma user_version") == [(VERSION,)]
    assert f"from format {stored.name} to {VERSION}" in caplog.text
    check_labels(db)


@pytest.mark.parametrize(
    "later",
    [
        "select 1",
        "alter table commits add column note text not null default 'it''s'",
        "alter table changes add column sum integer; update changes set sum = added + deleted",
        "create table paths as select distinct path from changes",
        "alter table tags rename to marks; alter table people rename column name to called",
    ],
)
def test_a_reader_sees_the_rows_that_an_upgrade_would_give(db, monkeypatch, later):
    def migrate_further(database):
        migrate(database)
        database.executescript(later)

    def content(database, names):
        found = {name: list(database.query(f"select * from {name}")) for name in names}
        return {name: sorted(rows, key=repr) for name, rows in found.items()}

    for module in (older, connection):
        monkeypatch.setattr(module, "migrate", migrate_further)
    with connect(shutil.copy(db, db.with_name("copy"))) as upgraded, writing(upgraded):
        names = {*upgraded.table_names(), *upgraded.view_names()} - {"_sqlite_migrations"}
        expected = content(upgraded, names)
    with connect(db) as read:
        assert content(read, names) == expected


def test_a_reader_copies_none_of_the_bulk(db):
    with connect(db) as read:
        assert not {"changes", "commits", "issues", "tracker_records"} & {*read.table_names()}


@pytest.mark.parametrize("upgraded", [False, True])
def test_a_read_only_database_is_read_and_left_as_it_is(db, upgraded):
    if upgraded:
        labeling.build(db)
    before = db.read_bytes()
    db.chmod(0o444)
    db.parent.chmod(0o555)
    code = f"""
import os, labeling
db = {str(db)!r}
assert not os.access(db, os.W_OK)
print(labeling.diff(db)["both"].sum(), len(labeling.types(db)), end=" ")
print(labeling.export(db)["affected_bugs"].sum())
"""
    # Root writes whatever the permissions say, unless it gives that right up.
    plain_user = ["setpriv", "--bounding-set=-dac_override"] if os.geteuid() == 0 else []
    printed = subprocess.check_output([*plain_user, sys.executable, "-c", code], text=True)
    assert (printed, db.read_bytes()) == ("4 5 4\n", before)


@only_format(2)
def test_tracing_needs_no_fetch(db):
    assert defective(db, "traced") == "ABCD"
    assert labeling.stored_rules("blamed", db) == labeling.Rules(confidence=80)


@only_format(1)
@pytest.mark.parametrize("words", [["trace"], ["diff", "--labels", "traced"]])
def test_tracing_asks_for_a_fetch_and_guesses_nothing(db, cli, words):
    done = cli("labeling", *words, "--db", db)
    assert (done.exit_code, done.stdout) == (1, "")
    assert "Run `miner fetch` again" in done.stderr


def test_an_export_runs_during_a_sweep(db, monkeypatch):
    monkeypatch.setattr(connection, "_BUSY_SECONDS", 0)
    exported, files = [], Facts.files

    def export_once(facts, release):
        if facts.db.conn.in_transaction and not exported:
            exported.append("begun")
            exported.append(defective(db))
        return files(facts, release)

    monkeypatch.setattr(Facts, "files", export_once)
    assert len(labeling.sweep(db)) > 10
    assert exported == ["begun", "ABCD"]


def test_a_recording_replays_and_can_be_recorded_over(stored, repo, tmp_path, rows):
    recording, db = shutil.copytree(stored / "recording", tmp_path / "rec"), tmp_path / "new.db"
    with StandIn([issue("P-1")], [{"name": "1.0"}]) as jira:
        miner.fetch("P", db, repo=repo, jira=jira.url, replay=recording)
        assert (defective(db), jira.requests) == ("ABCD", [])
        miner.fetch("P", db, record=recording)
        miner.fetch("P", db, replay=recording)
    assert rows(db, "select key from issues") == [("P-1",)]


def test_a_results_folder_redraws_every_study_over_its_own_files(stored, tmp_path):
    restored(tmp_path / "runs.db", lzma.decompress((stored / "runs.sql.xz").read_bytes()))
    manifest = json.loads(Path(shutil.copy(stored / "manifest.json", tmp_path)).read_bytes())
    for name in [*manifest["files"], "notes.txt"]:
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text("earlier")
    summary = experiments.report(tmp_path)
    assert set(summary["study"]) == set(manifest["studies"])
    earlier = [p.name for p in tmp_path.rglob("*.*") if p.read_bytes() == b"earlier"]
    assert earlier == ["notes.txt"]
    if (stored / "remedies.csv").exists():
        then = pd.read_csv(stored / "remedies.csv", index_col="method")
        now = pd.read_csv(tmp_path / "remedies/summary.csv", index_col="method")
        pd.testing.assert_frame_equal(now[then.columns], then, check_like=True, atol=1e-4)
