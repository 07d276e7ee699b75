"""Whole runs on a simulated dataset, and what may happen to them."""

import json
import logging
import os
import re
import shutil
import sqlite3
import subprocess
import sys
import threading
import time
from contextlib import closing, suppress
from dataclasses import replace
from pathlib import Path

import click
import pandas as pd
import pytest
from click.testing import CliRunner

import experiments
from experiments.cli import main
from experiments.engine import runner
from experiments.engine.folds import make_folds
from experiments.engine.storage import open_storage
from experiments.engine.study import Inputs
from experiments.engine.treatments import scoring_units
from experiments.engine.units import Unit
from experiments.engine.workers import on_cores
from experiments.settings import Settings
from experiments.studies import registry
from experiments.studies.noise.impact import STUDY
from miner.common.errors import DefectlabError, StoreError
from tests.experiments.samples import simulated, write

NAME = "<b>&$x_$"


@pytest.fixture(scope="module")
def data(tmp_path_factory):
    return write(replace(simulated(), project=NAME), tmp_path_factory.mktemp("data"))


@pytest.fixture(scope="module")
def undisturbed(data, tmp_path_factory):
    out = tmp_path_factory.mktemp("out")
    studies = ["noise-profile", "noise-impact", "filters"]
    arguments = ["run", *studies, "--data", str(data), "--out", str(out), "--jobs", "1"]
    arguments.append("--controls")
    result = CliRunner().invoke(main, arguments, catch_exceptions=False)
    assert result.exit_code == 0, result.output
    assert re.search(r"units of work to do .* about \d+ seconds", result.stderr)
    return out


def stored(out):
    with (
        suppress(sqlite3.OperationalError),
        closing(sqlite3.connect(f"file:{out}/runs.db?mode=ro", uri=True)) as db,
    ):
        return dict(db.execute("select key, rows from units"))
    return {}


def wait_for_units(out, count):
    deadline = time.monotonic() + 600
    while len(stored(out)) < count:
        assert time.monotonic() < deadline
        time.sleep(0.05)


def test_the_folder_holds_every_promised_file(undisturbed, data):
    impact = pd.read_csv(undisturbed / "noise-impact/summary.csv")
    assert list(impact)[:5] == ["classifier", "metric", "delta", "effect", "p"]
    assert " ".join(impact["classifier"].unique()) == "DT LR NB SVM KNN RF BagNB BagDT"
    assert impact["delta"].mean() > 0.05  # the planted noise hurts
    filters = pd.read_csv(undisturbed / "filters/summary.csv")
    assert len(filters) == 18 and set(filters["pairs"]) == {32}
    manifest = json.loads((undisturbed / "manifest.json").read_bytes())
    assert manifest["settings"]["seed"] == 0 and "scikit-learn" in manifest["versions"]
    assert len(manifest["data"][0]["file_sha256"]) == 64
    assert {"noise-impact/table-2.pdf", "filters/table-3.pdf"} <= set(manifest["files"])
    assert all((undisturbed / name).stat().st_size for name in manifest["files"])


def test_report_redraws_the_same_bytes_from_storage_alone(undisturbed, tmp_path):
    shutil.copy(undisturbed / "runs.db", tmp_path)
    experiments.report(tmp_path)
    for name in ("report.html", "manifest.json", "filters/scores.csv", "filters/table-3.pdf"):
        assert (tmp_path / name).read_bytes() == (undisturbed / name).read_bytes()


def test_a_killed_run_resumes_to_the_same_result(undisturbed, data, tmp_path, caplog):
    program = Path(sys.executable).with_name("experiments")
    line = [program, "run", "noise-impact", "--data", data, "--out", tmp_path, "--jobs", "1"]
    with subprocess.Popen([*line, "--controls"]) as process:
        try:
            wait_for_units(tmp_path, 18)
        finally:
            process.kill()
    assert not (tmp_path / "report.html").exists()
    with caplog.at_level(logging.INFO, "defectlab"):
        experiments.run("noise-impact", data=data, out=tmp_path, jobs=2, controls=True)
    assert int(re.search(r"\((\d+) already stored", caplog.text)[1]) >= 18
    for name in ("scores.csv", "summary.csv", "table-2.pdf"):
        ours, theirs = (out / "noise-impact" / name for out in (tmp_path, undisturbed))
        assert ours.read_bytes() == theirs.read_bytes()


def test_the_command_on_two_workers_gives_the_same_result(undisturbed, data, tmp_path):
    program = Path(sys.executable).with_name("experiments")
    line = [program, "run", "noise-impact", "--data", data, "--out", tmp_path, "--controls"]
    done = subprocess.run([*line, "--jobs", "2"], capture_output=True, text=True)
    assert done.returncode == 0 and "Warning" not in done.stderr
    scores = "noise-impact/scores.csv"
    assert (tmp_path / scores).read_bytes() == (undisturbed / scores).read_bytes()


def test_a_models_error_on_two_workers_has_no_traceback(data, tmp_path):
    (tmp_path / "m.py").write_text("from sklearn.svm import SVC\nm = SVC(C=-1)")
    line = [Path(sys.executable).with_name("experiments"), "run", "filters", "--data", data]
    options = ["--model", "m.py:m", "--baselines", "none", "--jobs", "2"]
    done = subprocess.run([*line, *options], capture_output=True, text=True, cwd=tmp_path)
    assert "model m failed" in done.stderr and "Traceback" not in done.stderr


def test_the_command_starts_no_workers_for_a_negative_count():
    line = [Path(sys.executable).with_name("experiments"), "run", "--jobs", "-1"]
    assert "Give at least 1" in subprocess.run(line, capture_output=True, text=True).stderr


def test_a_killed_worker_is_explained_and_replaced():
    with pytest.raises(DefectlabError, match="fewer --jobs"):
        list(on_cores(os._exit, [(9,)], 2))
    assert list(on_cores(abs, [(-1,)], 2)) == [1]


def test_a_dask_cluster_that_loses_a_worker_gives_the_same_result(undisturbed, data, tmp_path):
    distributed = pytest.importorskip("distributed")
    psutil = pytest.importorskip("psutil")
    settings = Settings(**json.loads((undisturbed / "manifest.json").read_bytes())["settings"])
    plan = STUDY.plan(Inputs([replace(simulated(), project=NAME)], settings))
    units = [*plan.parts["noisy"], *plan.parts["one direction"]]
    local = {"dashboard": False, "dashboard_address": "127.0.0.1:0"}
    with (
        distributed.LocalCluster(
            n_workers=2,
            threads_per_worker=1,
            host="127.0.0.1",
            dashboard_address=None,
            scheduler_kwargs=local,
            local_directory=str(tmp_path),
            silence_logs=logging.CRITICAL,
        ) as cluster,
        open_storage(tmp_path) as storage,
    ):
        victim, done_at_the_kill = psutil.Process(cluster.workers[0].pid), []

        def kill():
            wait_for_units(tmp_path, 2)
            victim.kill()
            done_at_the_kill.append(len(stored(tmp_path)))

        killer = threading.Thread(target=kill, daemon=True)
        killer.start()
        runner.compute(units, storage, scheduler=cluster.scheduler_address)
        killer.join()
    assert done_at_the_kill[0] < len(units)
    assert stored(tmp_path) == {unit.key: stored(undisturbed)[unit.key] for unit in units}


def keys(dataset, treatment="filters", **changes):
    settings = Settings(**changes)
    return {
        u.key
        for u in scoring_units(make_folds([dataset], settings)[0], treatment, Inputs([], settings))
    }


def test_work_is_reused_only_while_its_data_and_settings_stand(monkeypatch):
    data = simulated()
    before = keys(data)
    assert before == keys(simulated(), area="trapezoid", bootstraps=7) < keys(data, repeats=2)
    metrics, clean = data.metrics.copy(), data.clean.copy()
    metrics[7, 2] += 1
    clean[7] ^= True
    changed = [
        keys(replace(data, metrics=metrics)),
        keys(replace(data, clean=clean)),
        keys(data, seed=1),
        keys(data, balancing="before"),
        keys(data, "noisy"),
    ]
    monkeypatch.setattr("experiments.engine.units.versions", lambda: {"scikit-learn": "next"})
    assert not any(before & other for other in [*changed, keys(data)])


def test_an_argument_that_cannot_be_hashed_by_content_is_refused():
    with pytest.raises(TypeError, match="plain data"):
        _ = Unit(print, (object(),)).key


def test_a_skipped_study_says_why_and_leaves_no_stale_result(tmp_path):
    out, path = tmp_path / "out", write(simulated(), tmp_path)
    experiments.run("noise-profile", data=path, out=out)
    (out / "noise-profile/mine.txt").write_text("kept")
    path.write_text("loc,HeuBug,RealBug,incomplete\n1,0,0,True\n")
    assert experiments.run(["noise-profile", "filters"], data=path, out=out).empty
    assert [file.name for file in (out / "noise-profile").iterdir()] == ["mine.txt"]
    assert "Skipped. There is no complete release" in (out / "report.html").read_text("utf-8")


@pytest.mark.parametrize(
    ("script", "message"),
    [
        ("create table units (id, price)", "not written by defectlab"),
        (
            "create table units (key, rows); create table studies (name, record);"
            "pragma user_version = 99",
            "newer",
        ),
    ],
)
def test_a_runs_db_that_is_not_ours_is_left_as_it_is(script, message, tmp_path):
    with closing(sqlite3.connect(tmp_path / "runs.db")) as db:
        db.executescript(script)
    before = (tmp_path / "runs.db").read_bytes()
    with pytest.raises(DefectlabError, match=message):
        experiments.run("noise-profile", data=write(simulated(), tmp_path), out=tmp_path)
    assert (tmp_path / "runs.db").read_bytes() == before


def test_files_join_mined_releases_only_beside_a_named_database(story, cli, tmp_path):
    story.commit("Start", add=["A.java", "B.java"])
    story.release("1.0")
    story.issue(1, "1.0")
    story.commit("Fix P-1", edit=["A.java"])
    story.follow_up()
    story.fetch()
    line = ["run", "noise-profile", "--data", write(simulated(), tmp_path), "--out", tmp_path / "o"]
    for more, names in (
        ([], ["sim-1.0"]),
        (["--db", story.db, "--window", 9], ["P-1.0", "sim-1.0"]),
    ):
        assert cli("experiments", *line, *more).exit_code == 0
        manifest = json.loads((tmp_path / "o/manifest.json").read_bytes())
        assert [dataset["name"] for dataset in manifest["data"]] == names
    assert manifest["rules"] == "default+window=9"


def test_two_runs_cannot_share_a_folder(tmp_path):
    with open_storage(tmp_path), pytest.raises(StoreError, match="Another run"):
        experiments.run("noise-profile", data=write(simulated(), tmp_path), out=tmp_path)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("run noise-profile", "Run `miner fetch"),
        ("run noise-profile --data absent.csv", "Cannot read absent.csv"),
        ("run noise-profile --data .", "holds no CSV"),
        ("run noise-profile --repeats 0", "at least 1"),
        ("run noise-profile --jobs 0", "at least 1"),
        ("run noise-profile --noisy-column a", "together"),
        ("run noise-profile --clean heuristic", "two labelings"),
        ("run noise-profile --data a.csv --window 3", "not to --data"),
        ("run noise-impact --baselines XGB", "Choose from none, DT"),
        ("report", "holds no run"),
    ],
)
def test_mistakes_get_a_remedy(arguments, message, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    result = CliRunner().invoke(main, arguments.split(), catch_exceptions=False)
    assert result.exit_code == 1 and message in result.stderr
    assert not (tmp_path / "results").exists()


def test_help_imports_nothing_heavy():
    code = "import sys, experiments.cli; sys.exit(bool({'numpy', 'sklearn'} & set(sys.modules)))"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


def test_every_option_and_study_is_documented():
    docs = Path(__file__).parents[3] / "docs"
    page = "".join((docs / f"{name}.md").read_text("utf-8") for name in ("experiments", "labels"))
    parameters = [p for name in ("run", "report") for p in main.commands[name].params]
    options = [p.opts[0] for p in parameters if isinstance(p, click.Option)]
    assert [name for name in [*options, *registry.STUDIES] if f"`{name}" not in page] == []
