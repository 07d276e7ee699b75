import numpy as np
import pytest

from experiments.filters import CLNI, Rows
from tests.experiments.filters.shapes import assert_finds_planted_noise, on_a_line, plain_neighbours


def test_clni_gives_the_worked_example():
    X, y = on_a_line([0, 1, 3, 12, 20, 34], [7, 26, 39, 41, 44, 45])
    assert set(X[:, 0]) - set(CLNI().fit_resample(X, y)[0][:, 0]) == {7, 26, 34}


@pytest.mark.parametrize("seed", range(4))
def test_clni_that_searches_only_stale_rows_equals_searching_all(seed):
    random = np.random.default_rng(seed)
    X = random.integers(0, 12, (70, 2)).astype(float)
    y = (X[:, 0] + random.normal(0, 4, 70) > 6).astype(int)
    left = list(range(70))
    while bad := [r for r in left if (y[plain_neighbours(X, 5, r, left)] != y[r]).sum() >= 3]:
        left = [row for row in left if row not in bad]
    assert list(CLNI().apply(Rows.of(X, y)).origin) == left


def test_planted_noise_is_deleted_from_both_classes():
    assert_finds_planted_noise(CLNI)
