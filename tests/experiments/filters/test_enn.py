from imblearn import under_sampling

from experiments.filters import ENN
from tests.experiments.filters.shapes import assert_same


def test_it_gives_the_librarys_result():
    assert_same(ENN(), under_sampling.EditedNearestNeighbours())
