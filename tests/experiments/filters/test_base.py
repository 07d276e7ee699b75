"""The contract that every filter keeps."""

import warnings

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from imblearn.pipeline import make_pipeline
from scipy import sparse
from sklearn.base import clone
from sklearn.naive_bayes import GaussianNB

from experiments import filters
from experiments.filters import CLNI, ENN, IPF, NCL, SMOTEENN, Rows
from tests.experiments.filters.shapes import (
    on_a_line,
    quick,
    two_clusters,
)

EVERY = {kind for kind in (*filters.FILTERS.values(), *filters.BALANCERS.values()) if kind}
every = pytest.mark.parametrize("kind", sorted(EVERY, key=lambda kind: kind.__name__))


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
