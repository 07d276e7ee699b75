import warnings
from collections import Counter

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from imblearn import combine, under_sampling
from imblearn.pipeline import make_pipeline
from scipy import sparse
from sklearn.base import clone
from sklearn.naive_bayes import GaussianNB

from experiments import filters
from experiments.filters import CLNI, ENN, IHT, IPF, NCL, RFF, SMOTEENN, SMOTEIPF, SPIDER2, Rows
from experiments.filters.neighbours import nearest
from experiments.settings import choose_backend
from tests.experiments.samples import simulated

EVERY = {kind for kind in (*filters.FILTERS.values(), *filters.BALANCERS.values()) if kind}
every = pytest.mark.parametrize("kind", sorted(EVERY, key=lambda kind: kind.__name__))


def quick(kind):
    sampler = kind()
    offered = {"random_state": 0, "backend": choose_backend(None), "n_estimators": 15}
    return sampler.set_params(**{k: v for k, v in offered.items() if k in sampler.get_params()})


def on_a_line(zeros, ones):
    return np.array([*zeros, *ones])[:, None], np.repeat([0, 1], [len(zeros), len(ones)])


def two_clusters():
    """Far apart, with rows 0 and 1 of the first and row 60 of the second mislabelled."""
    X = np.random.default_rng(0).normal(size=(100, 2)) + 20 * (np.arange(100) >= 60)[:, None]
    y = (np.arange(100) >= 60).astype(int)
    y[[0, 1, 60]] ^= 1
    return X, y


@pytest.mark.parametrize(
    ("options", "copies", "total", "minority"),
    [
        ({}, (6, 2), 19, 14),
        ({"strong": False}, (4, 2), 17, 12),
        ({"relabel": False}, (6, 2), 18, 13),
    ],
)
def test_spider2_gives_the_worked_example(options, copies, total, minority):
    X, y = SPIDER2(**options).fit_resample(*on_a_line([0, 2, 9, 20, 25, 50], [5, 33, 42, 55, 62]))
    counts = Counter(X[:, 0])
    assert (counts[5] - 1, counts[33] - 1) == copies
    assert (len(y), y.sum()) == (total, minority)
    assert list(y[X[:, 0] == 50]) == ([1] if options.get("relabel", True) else [])


def test_clni_gives_the_worked_example():
    X, y = on_a_line([0, 1, 3, 12, 20, 34], [7, 26, 39, 41, 44, 45])
    assert set(X[:, 0]) - set(CLNI().fit_resample(X, y)[0][:, 0]) == {7, 26, 34}


def plain_neighbours(X, k, row, among):
    others = (other for other in among if other != row)
    return sorted(others, key=lambda other: (((X[row] - X[other]) ** 2).sum(), other))[:k]


@given(arrays(int, st.tuples(st.integers(2, 30), st.just(2)), elements=st.integers(0, 3)))
def test_ties_go_to_the_lower_index_and_a_duplicate_is_a_neighbour(grid):
    X = grid + 1e6  # far from the origin, where the fast search rounds most
    expected = [plain_neighbours(X, 3, row, range(len(X))) for row in range(len(X))]
    assert nearest(X, 3).tolist() == expected


@pytest.mark.parametrize("seed", range(4))
def test_clni_that_searches_only_stale_rows_equals_searching_all(seed):
    random = np.random.default_rng(seed)
    X = random.integers(0, 12, (70, 2)).astype(float)
    y = (X[:, 0] + random.normal(0, 4, 70) > 6).astype(int)
    left = list(range(70))
    while bad := [r for r in left if (y[plain_neighbours(X, 5, r, left)] != y[r]).sum() >= 3]:
        left = [row for row in left if row not in bad]
    assert list(CLNI().apply(Rows.of(X, y)).origin) == left


def test_ncl_deletes_majority_rows_beside_any_minority_row():
    # 10's three neighbours are 11, 12 and 6, whose own neighbours do not outvote it.
    X, y = on_a_line([0, 1, 2, 3, 4, 6], [10, 11, 12])
    assert set(X[:, 0]) - set(NCL().fit_resample(X, y)[0][:, 0]) == {6}


@pytest.mark.parametrize("kind", [IPF, RFF, CLNI, SMOTEIPF, SMOTEENN])
def test_planted_noise_is_deleted_from_both_classes(kind):
    sampler = quick(kind)
    sampler.fit_resample(*two_clusters())
    deleted = set(range(100)) - set(sampler.sample_indices_)
    assert 60 in deleted and deleted & {0, 1} and len(deleted) <= 12
    assert kind.balances or deleted >= {0, 1}


@pytest.mark.parametrize(
    ("ours", "theirs"),
    [
        (ENN(), under_sampling.EditedNearestNeighbours()),
        (SMOTEENN(random_state=3), combine.SMOTEENN(random_state=3)),
        (IHT(random_state=3), under_sampling.InstanceHardnessThreshold(random_state=3)),
    ],
)
def test_the_librarys_filters_are_unchanged(ours, theirs):
    data = simulated()
    X, y = data.features(), data.noisy.astype(int)
    for mine, expected in zip(ours.fit_resample(X, y), theirs.fit_resample(X, y), strict=True):
        np.testing.assert_array_equal(mine, expected)


@pytest.mark.parametrize("kind", [ENN, NCL, filters.Tomek])
def test_equal_classes_cost_no_defective_row(kind):
    _, y = kind().fit_resample(*on_a_line([0, 1, 2, 3, 21], [4, 20, 22, 23, 24]))
    assert y.sum() == 5 and len(y) < 10


@every
def test_works_in_a_pipeline_on_frames_with_named_labels(kind):
    X, y = two_clusters()
    frame, names = pd.DataFrame(X, columns=["a", "b"]), pd.Series(np.array(["no", "yes"])[y])
    pipeline = clone(make_pipeline(quick(kind), GaussianNB())).fit(frame, names)
    assert (pipeline.predict(frame) == names).mean() > 0.9
    kept, labels = pipeline[0].fit_resample(frame, names)
    origin = pipeline[0].sample_indices_
    assert list(kept) == ["a", "b"] and set(labels) == {"no", "yes"}
    np.testing.assert_array_equal(kept[origin >= 0], X[origin[origin >= 0]])


@every
@settings(max_examples=6)
@given(st.integers(1, 3), st.integers(1, 7), st.integers(0, 99))
def test_tiny_tied_data_never_loses_a_class(kind, ones, zeros, seed):
    X = np.random.default_rng(seed).integers(0, 2, (ones + zeros, 2))
    assert set(quick(kind).apply(Rows.of(X, np.repeat([1, 0], [ones, zeros]))).y) == {0, 1}


def test_a_step_that_would_erase_a_class_is_discarded_with_a_warning():
    X, y = on_a_line(range(0, 40, 2), [11, 29])
    with pytest.warns(filters.FilterWarning, match="erased a class"):
        assert len(CLNI().fit_resample(X, y)[1]) == len(y)


def test_synthetic_rows_are_not_rounded_and_sparse_stays_sparse():
    X, y = on_a_line(range(10), [20, 21, 22])
    with warnings.catch_warnings(action="error"):
        resampled, _ = SMOTEENN(random_state=0).fit_resample(sparse.csr_matrix(X), y)
    assert (resampled.toarray() % 1).any()


@pytest.mark.parametrize(
    ("sampler", "y", "message"),
    [(CLNI(threshold=60), [0, 1] * 3, "threshold is 60"), (IPF(), [0, 1, 2] * 2, "two classes")],
)
def test_misuse_is_named(sampler, y, message):
    with pytest.raises(ValueError, match=message):
        sampler.fit_resample(np.arange(6.0)[:, None], y)
