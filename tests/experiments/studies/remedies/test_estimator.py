from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.base import clone
from sklearn.metrics import matthews_corrcoef
from sklearn.utils.estimator_checks import check_estimator

from experiments.studies.remedies.estimator import NoisyLabelClassifier, best_threshold
from experiments.studies.remedies.transfer import learn_transfer
from miner.common.errors import InputError


def frame(dataset):
    return pd.DataFrame(dataset.metrics, columns=dataset.columns)


@pytest.fixture(scope="module")
def others(simulated):
    return [simulated(project, files=500) for project in "abc"]


@pytest.fixture(scope="module")
def transfer(others):
    return learn_transfer(others)


@pytest.mark.parametrize("with_others", [False, True])
def test_it_keeps_scikit_learns_contract(with_others, others):
    # The checks bring their own unnamed columns, so no metric can be shared.
    transfer = learn_transfer(others, metrics=()) if with_others else None
    check_estimator(NoisyLabelClassifier(transfer=transfer), on_skip=None)


def test_other_projects_teach_it_to_ignore_what_only_the_heuristic_follows(simulated, transfer):
    own = simulated("own", files=3000)
    X = frame(own)

    def mcc(model, labels):
        return matthews_corrcoef(own.clean[600:], model.fit(X[:600], labels[:600]).predict(X[600:]))

    alone, ceiling = (mcc(NoisyLabelClassifier(), labels) for labels in (own.noisy, own.clean))
    assert ceiling - alone > 0.15
    assert mcc(NoisyLabelClassifier(transfer=transfer), own.noisy) > ceiling - 0.04


def test_its_own_noisy_labels_count_where_no_metric_is_shared(simulated):
    def faithful(project, *columns):
        dataset = simulated(project, files=800, columns=columns)
        return replace(dataset, noisy=dataset.clean & (np.arange(800) % 2 == 0))

    own = faithful("own", "x", "y", "z")
    transfer = learn_transfer([faithful("a", "p", "q", "r")], own.columns)
    model = NoisyLabelClassifier(transfer=transfer).fit(frame(own)[:400], own.noisy[:400])
    assert transfer.metrics == ()
    assert matthews_corrcoef(own.clean[400:], model.predict(frame(own)[400:])) > 0.35


def test_a_prediction_does_not_depend_on_its_batch(simulated, transfer):
    own = simulated("own")
    X = frame(own).mask(np.random.default_rng(0).random(own.metrics.shape) < 0.1)
    model = NoisyLabelClassifier(transfer=transfer).fit(X, own.noisy)
    flagged = model.predict(X)
    assert 0 < flagged.sum() < len(X)
    assert np.array_equal(flagged, model.predict_proba(X)[:, 1] > 0.5)
    assert model.predict(X[flagged]).all()
    assert not model.predict(X[~flagged]).any()
    assert model.predict_proba(X[7:8])[0] == pytest.approx(model.predict_proba(X)[7])


def test_metrics_are_matched_by_name_not_by_position(simulated, others, transfer):
    own = simulated("own", files=600)
    mixed = frame(own).assign(extra=1.0).iloc[:, ::-1]
    reordered = replace(
        others[1], columns=others[1].columns[::-1], metrics=others[1].metrics[:, ::-1]
    )
    model = NoisyLabelClassifier(transfer=learn_transfer([others[0], reordered, others[2]], mixed))
    plain = NoisyLabelClassifier(transfer=transfer).fit(frame(own), own.noisy)
    # The trees draw their columns by position, so the two agree closely and not exactly.
    found = model.fit(mixed, own.noisy).predict_proba(mixed)
    assert np.abs(found - plain.predict_proba(frame(own))).mean() < 0.02


def test_unparsed_files_empty_columns_and_one_defective_file_are_no_obstacle(simulated, transfer):
    X = frame(simulated("own")).assign(age=np.nan, fixes=lambda rows: -rows["fixes"])
    X.iloc[:20] = np.nan
    model = clone(NoisyLabelClassifier(transfer=transfer)).fit(X, np.arange(len(X)) == 30)
    assert np.isfinite(model.predict_proba(X)).all()


def test_files_that_look_alike_are_not_all_flagged():
    assert 0.1 < best_threshold(np.full(10, 0.1)) < 1


def test_unusable_input_is_refused_with_the_remedy(simulated, others, transfer):
    own = simulated("own")
    model = NoisyLabelClassifier(transfer=transfer)
    with pytest.raises(ValueError, match=r"lacks 1 .*'churn'.*`metrics`"):
        model.fit(frame(own).drop(columns="churn"), own.noisy)
    with pytest.raises(ValueError, match="DataFrame"):
        model.fit(own.metrics, own.noisy)
    with pytest.raises(ValueError, match="counts > 0"):
        model.fit(frame(own), np.arange(len(own)) % 3)
    with pytest.raises(InputError, match="no dataset"):
        learn_transfer([])
    with pytest.raises(InputError, match=r"own-1\.0: a class has fewer than 5"):
        learn_transfer([*others, replace(own, clean=np.zeros(len(own), dtype=bool))])


@given(st.lists(st.integers(1, 19), min_size=2, max_size=8).filter(lambda n: len(set(n)) > 1))
def test_the_threshold_is_the_best_cut_of_a_population_with_those_probabilities(twentieths):
    probability = np.repeat(twentieths, 20) / 20
    truth = np.concatenate([np.arange(20) < defective for defective in twentieths])

    def mcc(cut):
        return np.corrcoef(truth, probability >= cut)[0, 1]

    best = max(map(mcc, np.unique(probability)[1:]))
    assert mcc(best_threshold(probability)) == pytest.approx(best)
    # The same holds if 60% of defective files lose their label and 5% of the others gain one.
    assert mcc((best_threshold(0.05 + 0.35 * probability) - 0.05) / 0.35) == pytest.approx(best)
