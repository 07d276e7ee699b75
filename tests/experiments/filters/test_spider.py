from collections import Counter

import pytest

from experiments.filters import SPIDER2
from tests.experiments.filters.shapes import on_a_line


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
