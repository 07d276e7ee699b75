"""The shipped weights for the risk of a change, and what makes them."""

import subprocess

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import percentileofscore

import experiments
import miner
from experiments.prediction.changes import training
from experiments.prediction.changes.model import percentile, risk_terms, shipped

NOTHING = dict.fromkeys(shipped().change, 0)
SMALL = NOTHING | {"new_lines": 1, "deleted_lines": 1}
LARGE = {
    "new_lines": 300,
    "new_names": 150,
    "new_branches": 40,
    "deleted_lines": 60,
    "deleted_branches": 8,
    "recent_fixes": 5,
}


def test_the_weights_come_from_the_named_projects():
    assert shipped().projects == list(training.TRACED)


def test_more_of_anything_never_lowers_the_risk():
    assert all(weight > 0 for weight in shipped().change.values())
    assert shipped().risk["log_share_of_fixes"] > 0


def test_the_risks_are_those_of_the_training_data():
    """There, about one in 40 changes of a line brought a bug, and 60% of those of 300."""
    model = shipped()
    small, large = (model.probability(risk_terms(model.score(f), 125, 500)) for f in (SMALL, LARGE))
    assert 0.015 < small < 0.035
    assert 0.45 < large < 0.75


@given(st.lists(st.integers(0, 9)), st.integers(0, 9))
def test_a_percentile_is_that_of_scipy(recent, score):
    expected = percentileofscore([*recent, score], score, kind="mean")
    assert percentile(score, np.array(recent, float)) == pytest.approx(expected)


def test_fitting_finds_planted_weights_whatever_each_project_s_rate():
    draw, planted = np.random.default_rng(0), {"new_lines": 0.8, "new_names": 0.0}

    def simulated(key, intercept, size=3000):
        features = pd.DataFrame({name: draw.geometric(0.05, size) for name in planted})
        odds = intercept + np.log1p(features) @ pd.Series(planted) + draw.logistic(size=size)
        decided = pd.DataFrame({"brought_bug": odds > 0, "fixes": 0})
        return training.Examples(key, features, decided, [np.zeros(0, np.int32)] * size)

    model = training.fitted([simulated("A", -2), simulated("B", -4)])
    assert model.change == pytest.approx(planted, abs=0.1)


def test_they_beat_lines_added_on_a_project_that_they_have_not_seen(real_data, tmp_path):
    repo, db = tmp_path / "net.git", tmp_path / "net.db"
    bundle, issues = real_data / "histories/commons-net.bundle", "issues/commons/NET.jsonl"
    subprocess.run(["git", "clone", "--quiet", "--mirror", bundle, repo], check=True)
    miner.fetch("NET", db, repo=repo, issues=real_data / issues, metrics="process")
    whole, *bands = experiments.prediction_record(db, level="commit").to_dict("records")
    assert whole["auc"] > max(whole["auc_lines_added"], 0.75)
    assert whole["mean_risk"] == pytest.approx(whole["share"], rel=0.5)
    assert bands == sorted(bands, key=lambda band: band["share"])
