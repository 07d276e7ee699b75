import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn import metrics

from experiments.studies.mislabelling import bootstrap
from experiments.studies.mislabelling.bootstrap import PROTOCOLS, Bootstrap, performance, rebalanced
from experiments.studies.mislabelling.breiman import grow


def noise(rows=300):
    random = np.random.default_rng(0)
    return random.normal(size=(rows, 4)), random.random(rows) < 0.3


@given(st.lists(st.tuples(st.booleans(), st.integers(0, 4)), max_size=30))
def test_scores_are_scikit_learns(rows):
    truth, fifths = map(np.array, zip(*rows, (True, 3), (False, 1), strict=True))
    expected = metrics.precision_recall_fscore_support(truth, fifths > 2, average="binary")[:3]
    area = metrics.roc_auc_score(truth, fifths)
    assert list(performance(truth, fifths / 4).values()) == pytest.approx([*expected, area])


def test_a_score_without_a_denominator_is_not_zero():
    scores = performance(np.array([True, False]), np.zeros(2))
    assert math.isnan(scores["precision"])
    assert scores["f1"] == 0
    assert math.isnan(performance(np.zeros(2, bool), np.ones(2))["recall"])


@given(st.integers(1, 39), st.integers(0, 99))
def test_rebalancing_evens_the_classes_and_loses_no_minority_row(positives, seed):
    labels = np.arange(50) < positives
    rows = rebalanced(np.arange(40), labels, np.random.default_rng(seed))
    assert (labels[rows].sum(), len(rows)) == (20, 40)
    assert rows.max() < 40
    assert len(set(rows)) == 20 + min(positives, 40 - positives)


def test_only_the_papers_protocol_finds_a_signal_in_noise(backend):
    x, labels = noise(600)
    sample = Bootstrap(x, 1, backend, explain=())
    assert sample.scores(labels, labels, "paper")["auc"] > 0.8
    assert sample.scores(labels, labels, "out-of-sample")["auc"] == pytest.approx(0.5, abs=0.12)


def test_no_unseen_row_or_label_reaches_training(monkeypatch, fastest):
    x, labels = noise()
    trained = []

    def spy(backend, seed, rows, y, explain):
        trained.append({tuple(row) for row in rows})
        return grow(backend, seed, rows, y, explain=explain)

    monkeypatch.setattr(bootstrap, "grow", spy)
    sample = Bootstrap(x, 1, fastest)
    unseen, flipped = sample.tested("out-of-sample"), labels.copy()
    flipped[unseen] ^= True
    assert sample.scores(flipped, labels, "paper") == sample.scores(labels, labels, "paper")
    (rows,) = trained
    assert len(unseen) > 90
    assert not rows & {tuple(row) for row in x[unseen].astype(np.float32)}


@pytest.mark.parametrize("protocol", PROTOCOLS)
def test_importance_goes_to_the_planted_metric_past_dropped_columns(backend, protocol):
    x, _ = noise()
    labels, features = x[:, 2] > 0.5, np.column_stack([np.ones(300), x[:, 0], x])
    names = ["constant", "copy", "a", "b", "planted", "c"]
    found = Bootstrap(features, 2, backend).importances(labels, protocol, names)
    assert found == Bootstrap(features, 2, backend).importances(labels, protocol, names)
    # Shuffling the only metric that matters leaves chance: a loss of nearly a half.
    assert found.pop("importance of planted") == pytest.approx(0.45, abs=0.15)
    assert found == pytest.approx({f"importance of {name}": 0 for name in "abc"}, abs=0.04)


def test_training_rows_of_one_class_give_a_model_that_flags_nothing(backend):
    x, truth = noise()
    sample, nothing = Bootstrap(x, 1, backend), np.zeros(300, bool)
    assert sample.scores(nothing, truth, "paper")["recall"] == 0
    assert sample.importances(nothing, "paper", "abcd") == {}
