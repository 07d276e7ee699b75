import numpy as np
import pytest
from sklearn.tree import DecisionTreeClassifier

from experiments.filters import IHT, RFF, Rows
from experiments.models.binned_forest import BINS, BinnedForest
from experiments.models.forests import forest, lone_tree
from experiments.models.tree import Tree
from experiments.settings import choose_backend
from tests.experiments.samples import simulated

backends = pytest.mark.parametrize("backend", sorted({"sklearn", choose_backend(None)}))
DATA = simulated(600)
X, Y = np.log1p(DATA.metrics), DATA.noisy.astype(int)


def test_the_regression_tree_splits_as_the_classifier_does():
    theirs = DecisionTreeClassifier(max_depth=4, random_state=0).fit(X, Y)
    ours = Tree(0, max_depth=4).fit(X, Y)
    np.testing.assert_allclose(ours.predict_proba(X), theirs.predict_proba(X))


@backends
def test_a_lone_tree_is_as_near_to_scikit_learns_as_another_seed_is(backend):
    data = simulated(2000)
    X, y = np.log1p(data.metrics), data.noisy.astype(int)
    ours, theirs, reseeded = (
        tree.fit(X[:1000], y[:1000]).predict_proba(X)[:, 1]
        for tree in (lone_tree(backend, 0, 1000), Tree(1), Tree(2))
    )
    assert (ours == theirs)[:1000].all()
    assert (ours != theirs).mean() < 2 * (reseeded != theirs).mean()


@backends
def test_a_binned_forest_agrees_with_scikit_learns(backend):
    ours, theirs = (
        forest(b, 0).fit(X[:400], Y[:400]).predict_proba(X[400:])[:, 1] for b in (backend, None)
    )
    assert np.corrcoef(ours, theirs)[0, 1] > 0.9 and abs(ours.mean() - theirs.mean()) < 0.02


@backends
@pytest.mark.parametrize("kind", [RFF, IHT])
def test_held_out_votes_keep_the_rows_that_cross_validation_keeps(kind, backend):
    ours, theirs, reseeded = (
        set(kind(backend=b, random_state=seed).apply(Rows.of(X, Y)).origin)
        for b, seed in ((backend, 0), (None, 0), (None, 1))
    )
    assert len(ours) == pytest.approx(len(theirs), rel=0.05)
    assert len(ours ^ theirs) < 1.5 * len(reseeded ^ theirs)


def test_a_metric_that_is_mostly_zero_keeps_its_bins_for_the_rest():
    column = np.append(np.zeros(5000), np.arange(1, 201))[:, None]
    bins = BinnedForest(n_estimators=1).fit(column, column[:, 0] > 100).binned(column)[:, 0]
    assert BINS * 0.7 < len(set(bins)) <= BINS and (np.diff(bins) >= 0).all()
    assert bins[5000] > bins[0]
