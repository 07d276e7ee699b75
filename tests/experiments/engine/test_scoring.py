from collections import Counter
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from imblearn.ensemble import BalancedBaggingClassifier
from sklearn.metrics import average_precision_score, matthews_corrcoef
from sklearn.naive_bayes import GaussianNB

from benchmarks.filters import pipelines
from experiments.engine import scoring
from experiments.engine.folds import make_folds
from experiments.engine.lineup import Lineup
from experiments.engine.study import Inputs, Skipped
from experiments.engine.treatments import TRAINING_SETS, scoring_units
from experiments.filters import FILTERS, Filter, Rows
from experiments.models.bagging import BalancedBagging
from experiments.models.classifiers import Predictions
from experiments.settings import Settings, choose_backend
from experiments.studies.noise import compare, parentage
from tests.experiments.samples import simulated

SETTINGS = Settings(backend=choose_backend(None))


def first_fold(dataset):
    return make_folds([dataset], SETTINGS)[0][0]


def scores(fold, treatment, settings=SETTINGS, **lineup):
    (unit,) = scoring_units([fold], treatment, Inputs([], settings, lineup=Lineup(**lineup)))
    return pd.DataFrame(unit.function(*unit.arguments))


@pytest.fixture
def fitted(monkeypatch):
    """Stand in for the classifiers, and record what each would have been given."""
    calls = []

    def predict(model, X, y, test):
        calls.append(((type(model), getattr(model, "trees", 0)), X.tobytes(), y.tobytes(), test))
        return Predictions(test[:, 0] > 3, test[:, 0], test[:, 0])

    monkeypatch.setattr(scoring, "predict", predict)
    return calls


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("member", [None, GaussianNB()])
def test_bagging_equals_the_librarys(member, seed):
    split = first_fold(simulated(seed=seed)).split()
    y = (split.noisy ^ (seed == 2)).astype(int)  # once with the defective class as the majority
    ours = BalancedBagging(None if member else "sklearn", seed).fit(split.train, y)
    theirs = BalancedBaggingClassifier(member, random_state=seed).fit(split.train, y)
    np.testing.assert_allclose(
        ours.predict_proba(split.test), theirs.predict_proba(split.test), atol=1e-12
    )


def test_sharing_steps_gives_the_scores_of_separate_pipelines():
    filters = {name: FILTERS[name] for name in ("CLNI", "SPIDER2")}
    fold = first_fold(simulated(200))
    split, keys = fold.split(), ["treatment", "balancer", "classifier"]
    ours = pd.concat(scores(fold, t, filters=filters) for t in ("noisy", "filters")).set_index(keys)
    differing, checked = [], 0
    for names, pipeline in pipelines(fold.seed):
        if names in ours.index and names[2] != "RF":
            pipeline.fit(split.train, split.noisy.astype(int))
            margins = getattr(pipeline, "decision_function", None)
            ranking = margins(split.test) if margins else pipeline.predict_proba(split.test)[:, 1]
            expected = (
                matthews_corrcoef(split.truth, pipeline.predict(split.test)),
                average_precision_score(split.truth, ranking),
            )
            if tuple(ours.loc[names, ["mcc", "average_precision"]]) != pytest.approx(expected):
                differing.append(names[2])
            checked += 1
    assert checked == 27 + 27 + 7
    assert len(differing) <= 2 and set(differing) <= {"DT", "BagDT"}  # a tie between splits


def test_neither_clean_labels_nor_test_rows_reach_a_model_trained_on_noisy_ones(fitted):
    data = simulated()
    fold = first_fold(data)
    metrics = data.metrics.copy()
    metrics[fold.test_rows] += 1000
    other = first_fold(replace(data, clean=~data.clean, metrics=metrics))
    seen = []
    for each in (fold, other):
        fitted.clear()
        for treatment in ("noisy", "filters"):
            scores(each, treatment)
        seen.append([call[:3] for call in fitted])
        untouched = np.log1p(each.source.metrics[each.test_rows])
        assert all(np.array_equal(call[3], untouched) for call in fitted)
    assert len(seen[0]) > 100 and seen[0] == seen[1]


@pytest.mark.parametrize(("balancing", "runs"), [("replace", 1), ("before", 5)])
def test_a_shared_step_runs_once_per_fold(fitted, balancing, runs):
    inputs = []

    class Idle(Filter):
        def _resample(self, rows):
            inputs.append(rows)
            return rows

    filters = {"one": Idle, "two": Idle}
    rows = scores(
        first_fold(simulated()), "filters", replace(SETTINGS, balancing=balancing), filters=filters
    )
    assert len(rows) == 64 and len(inputs) == 2 * runs
    assert len(fitted) == len({call[:3] for call in fitted}) == 6 * runs + 2


def test_two_defective_rows_neither_stop_bagging_nor_go_unreported():
    class Harsh(Filter):
        def _resample(self, rows):
            return rows.take((rows.y == 0) | (np.cumsum(rows.y) <= 2))

    filters = {"harsh": Harsh}
    fold = first_fold(simulated())
    split = fold.split()
    left = Harsh().apply(Rows.of(split.train, split.noisy))
    with pytest.raises(ValueError, match="more than 1 class"):
        BalancedBaggingClassifier(random_state=fold.seed).fit(left.X, left.y)
    rows = scores(fold, "filters", filters=filters).assign(aprc=0, **fold.tags)
    assert len(rows) == 32 and rows["mcc"].notna().all()
    assert "In 2 of 32 scores, on sim-1.0, bagging left out members" in compare.mishaps(rows)[0]


def test_detection_counts_deleted_and_relabelled_rows(fitted):
    fold = first_fold(simulated())
    split = fold.split()
    wrong = split.noisy != split.clean

    class Oracle(Filter):
        def _resample(self, rows):  # relabels the missed defects, deletes the false alarms
            return replace(rows, y=rows.y | split.clean).take(split.clean | ~split.noisy)

    filters = {"oracle": Oracle}
    row = scores(fold, "filters", filters=filters).iloc[0]
    assert list(row[["seen", "mislabelled", "flagged", "found"]]) == [96, *[wrong.sum()] * 3]


def test_controls_match_the_real_noise_class_by_class():
    split = first_fold(simulated(400)).split()
    made = {
        name: make(split, np.random.default_rng(0), 0.5) for name, make in TRAINING_SETS.items()
    }

    def errors(rows):
        clean = split.clean[rows.origin]
        return (clean & (rows.y == 0)).sum(), (~clean & (rows.y == 1)).sum()

    missed, alarms = errors(made["noisy"])
    assert errors(made["random noise"]) == (missed, alarms)
    assert (made["random noise"].y != split.noisy).any()
    assert errors(made["perfect filter"]) == errors(made["clean"]) == (0, 0)
    assert len(made["perfect filter"]) == len(split.noisy) - missed - alarms
    assert sorted(made["random removal"].y) == sorted(made["perfect filter"].y)
    assert errors(made["ideal under-sampling"]) == (0, alarms)
    assert errors(made["P→N"]) == (round(missed / 2), 0)
    assert errors(made["N→P"]) == (0, round(alarms / 2))


def test_parentage_follows_planted_clusters():
    data = simulated(100)
    noisy, clean = np.arange(100) < 20, np.arange(100) < 10
    apart = replace(data, metrics=data.metrics + 1e6 * clean[:, None], noisy=noisy, clean=clean)
    (counts,) = parentage.count_parents(apart, 0)
    assert counts["one"] == 0 and counts["both"] + counts["neither"] == 60
    assert min(counts["both"], counts["neither"]) > 15
    assert parentage.count_parents(replace(data, noisy=noisy, clean=clean), 0)[0]["one"] > 15


def test_gaps_are_filled_from_the_training_rows_alone():
    data = simulated()
    fold = first_fold(data)
    metrics = data.metrics.copy()
    metrics[fold.test_rows, 0] = 1e9
    metrics[[fold.train_rows[0], fold.test_rows[0]], 0] = np.nan
    metrics[fold.train_rows, 1] = np.nan
    split = first_fold(replace(data, metrics=metrics)).split()
    median = np.log1p(np.median(data.metrics[fold.train_rows[1:], 0]))
    assert split.train[0, 0] == split.test[0, 0] == pytest.approx(median)
    assert not split.train[:, 1].any()


def test_each_repeat_tests_every_row_once_and_never_trains_on_it():
    folds, _ = make_folds([simulated()], Settings(repeats=2))
    for repeat in (folds[:5], folds[5:]):
        assert sorted(np.concatenate([fold.test_rows for fold in repeat])) == list(range(120))
    assert not any(set(fold.train_rows) & set(fold.test_rows) for fold in folds)
    assert set(folds[0].test_rows) != set(folds[5].test_rows)


def test_a_release_with_too_few_defective_files_is_left_out_with_the_reason():
    poor = replace(simulated(release="2.0"), clean=np.arange(120) < 4)
    folds, (note,) = make_folds([simulated(), poor], SETTINGS)
    assert len(folds) == 5 and "sim-2.0" in note and "4 of 120" in note
    with pytest.raises(Skipped, match="too few defective"):
        make_folds([poor], SETTINGS)


def test_next_release_trains_on_the_earlier_release_and_tests_on_the_later():
    old, new = simulated(), simulated(90, 2, "2.0")
    (fold,), (note,) = make_folds([old, new.following(old)], Settings(validation="next-release"))
    split = fold.split()
    assert np.allclose(np.expm1(split.train), old.metrics) and np.array_equal(
        split.noisy, old.noisy
    )
    assert np.allclose(np.expm1(split.test), new.metrics) and np.array_equal(split.truth, new.clean)
    assert "sim-1.0 is not tested: no earlier release" in note


def test_cross_project_trains_on_equal_parts_of_the_other_projects_and_never_its_own():
    def named(project, release="1.0", size=120, home=None):
        paths = tuple(f"{home or project}/F{row}.java" for row in range(size))
        return replace(simulated(size, release=release), project=project, ids=paths)

    own, alias = named("own"), named("alias", home="own")
    small = named("small", size=40).measuring(["age", "loc"])
    datasets = [own, alias, small, named("big"), named("big", "2.0"), named("wide")]
    settings = Settings(validation="cross-project", training_files=200)
    fold = make_folds(datasets, settings)[0][0]
    paths = [name.partition(":")[2] for name in fold.source.ids]
    assert Counter(path.partition("/")[0] for path in paths) == {"small": 40, "big": 80, "wide": 80}
    assert len(set(paths)) == 200 and fold.source.columns == ("loc", "age")
    assert np.allclose(np.expm1(fold.split().test), own.metrics[:, [0, 3]])
    with pytest.raises(Skipped, match="needs another project"):
        make_folds([own, alias], settings)


def test_the_orders_by_size_read_the_files_from_either_end():
    data = simulated()
    fold = first_fold(replace(data, clean=data.metrics[:, 0] > 30))
    rows = scores(fold, "size").set_index("classifier")
    assert list(rows.loc["largest-first", ["ifa", "average_precision"]]) == [0, 1]
    assert rows.loc["smallest-first", "ifa"] == (~fold.split().truth).sum()
    assert not scoring_units([first_fold(data.measuring(["age"]))], "size", Inputs([]))
