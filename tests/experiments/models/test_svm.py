import numpy as np
import pytest
from sklearn.svm import SVC

from experiments.models.svm import svm


@pytest.mark.parametrize("spread", [0, 1, 5])
def test_margins_are_the_librarys_and_equal_rows_tie(spread):
    random = np.random.default_rng(spread)
    X = spread * random.integers(0, 4, (300, 6)).astype(float)
    y, test = (X[:, 0] + random.normal(size=300) > spread).astype(int), np.tile(X[:37], (3, 1))
    margins = svm(len(y)).fit(X, y).decision_function(test)
    np.testing.assert_allclose(margins, SVC().fit(X, y).decision_function(test), atol=1e-8)
    assert (margins.reshape(3, -1) == margins[:37]).all()
