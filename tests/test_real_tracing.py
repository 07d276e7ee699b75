"""The shipped weights on three real histories. Each floor is a little under today's score."""

import subprocess

import pandas as pd
import pytest

import labeling
import miner
from labeling.trust.validation.releases import HIDDEN, PAIRS


@pytest.fixture
def scores(real_data, tmp_path):
    def mine_and_score(name, key, answers, issues="none", rules=None):
        repo, db = tmp_path / "repo.git", tmp_path / "defects.db"
        bundle = real_data / "histories" / f"{name}.bundle"
        subprocess.run(["git", "clone", "--quiet", "--mirror", bundle, repo], check=True)
        miner.fetch(key, db, repo=repo, issues=issues, metrics="process")
        table = pd.read_csv(real_data / "truth" / answers, dtype=str).query("project == @key")
        table.to_csv(tmp_path / "answers.csv", index=False)
        found = labeling.validate(tmp_path / "answers.csv", db, rules=rules, pydriller=False)
        return found.set_index(["measure", "method"]).sort_index(), db, table

    return mine_and_score


def test_releases_on_which_tomlkits_tests_were_run(scores):
    found, *_ = scores("tomlkit", "TOMLKIT", "executed-releases.csv")
    assert found.loc[(PAIRS, HIDDEN), "mcc"] >= 0.52
    assert found.loc[(PAIRS, HIDDEN), "recall"] >= 0.71
    assert found.loc[(PAIRS, HIDDEN), "mcc"] > found.loc[(PAIRS, "newest blamed"), "mcc"]


def test_causes_that_iproute2s_developers_named(scores):
    found, *_ = scores("iproute2", "IPROUTE", "inducing-commits-wide.csv")
    assert found.loc[("first suspect", HIDDEN), "recall"] >= 0.725
    assert found.loc[(PAIRS, HIDDEN), "mcc"] >= 0.75
    assert found.loc[("first suspect", "traced"), "recall"] >= 0.97


def test_defective_files_of_commons_net(scores, real_data):
    issues, rules = real_data / "issues/commons/NET.jsonl", labeling.Rules(known_by="2018-09-01")
    found, *_ = scores("commons-net", "NET", "release-files.csv", issues, rules)
    assert found.loc[("defective files", "traced"), "f"] >= 0.69
