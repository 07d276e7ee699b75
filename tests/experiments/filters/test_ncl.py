from experiments.filters import NCL
from tests.experiments.filters.shapes import on_a_line


def test_ncl_deletes_majority_rows_beside_any_minority_row():
    # 10's three neighbours are 11, 12 and 6, whose own neighbours do not outvote it.
    X, y = on_a_line([0, 1, 2, 3, 4, 6], [10, 11, 12])
    assert set(X[:, 0]) - set(NCL().fit_resample(X, y)[0][:, 0]) == {6}
