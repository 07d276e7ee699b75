from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from experiments.filters.neighbours import nearest
from tests.experiments.filters.shapes import plain_neighbours


@given(arrays(int, st.tuples(st.integers(2, 30), st.just(2)), elements=st.integers(0, 3)))
def test_ties_go_to_the_lower_index_and_a_duplicate_is_a_neighbour(grid):
    X = grid + 1e6  # far from the origin, where the fast search rounds most
    expected = [plain_neighbours(X, 3, row, range(len(X))) for row in range(len(X))]
    assert nearest(X, 3).tolist() == expected
