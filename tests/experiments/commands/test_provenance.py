import json
import shlex
import shutil
import tomllib
from pathlib import Path

import pandas as pd
import pytest

import labeling
import miner
from experiments.datasets import read_datasets

ROOT = Path(__file__).parents[3]
QUICK = "--baselines", "NB", "--balancers", "none", "--bootstraps", "2", "--jobs", "1"


@pytest.fixture(scope="module")
def mined(mine_simulated):
    project, db = mine_simulated(commits=400, issues=300, files=90, releases=3)
    labeling.import_oracle(project.oracle_file, db)
    return project, db


def manifest(out):
    return json.loads((out / "manifest.json").read_bytes())


def test_stranger_repeats_the_studies_from_the_manifest(mined, cli, tmp_path, monkeypatch):
    project, db = mined
    studies, ours = ("noise-impact", "mislabel-impact"), tmp_path / "ours"
    options = "--seed", "7", "--clean", "traced", "--window", "9", "--no-controls", *QUICK
    assert cli("experiments", "run", *studies, *options, "--db", db, "--out", ours).exit_code == 0
    made = manifest(ours)["provenance"]
    [described] = made["projects"]
    assert (made["rules"]["window"], made["rules"]["keep_tests"]) == (9, False)
    assert described["oracle"]["count"] == len(pd.read_csv(project.oracle_file))
    page = (ours / "report.html").read_text("utf-8")
    assert all(fact in page for fact in (described["head"], described["oracle"]["sha256"]))
    assert str(db.parent) not in page + json.dumps(made)

    miner.share(tmp_path / "shared.db", db)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PATH", "")
    monkeypatch.setenv("DEFECTLAB_NO_CACHE", "1")
    cli(*shlex.split(made["command"]), "--db", "shared.db", "--out", "theirs", "--jobs", "1")
    assert manifest(Path("theirs")) == manifest(ours)
    for study in studies:
        summary = f"{study}/summary.csv"
        assert Path("theirs", summary).read_bytes() == (ours / summary).read_bytes()


def test_release_that_is_only_trained_on_is_listed(mined, cli, tmp_path):
    names = list(labeling.export(mined[1])["release"].unique())
    options = "--validation", "next-release", "--release", names[1], *QUICK
    cli("experiments", "run", "noise-impact", *options, "--db", mined[1], "--out", tmp_path)
    [described] = manifest(tmp_path)["provenance"]["projects"]
    assert [release["name"] for release in described["releases"]] == names[:2]


def test_studies_read_parquet_with_texts_as_they_read_csv(mined, tmp_path):
    db = shutil.copy(mined[1], tmp_path)
    labeling.export_package(tmp_path / "csv", db)
    labeling.export_package(tmp_path / "parquet", db, form="parquet", text=True)
    labeling.export_package(tmp_path / "parquet", db, form="parquet", level="commit")
    plain, typed = (read_datasets([tmp_path / form])[0] for form in ("csv", "parquet"))
    assert [dataset.digest for dataset in typed] == [dataset.digest for dataset in plain] != []


def test_citation_names_this_version():
    version = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]["version"]
    assert f"\nversion: {version}\n" in (ROOT / "CITATION.cff").read_text("utf-8")
