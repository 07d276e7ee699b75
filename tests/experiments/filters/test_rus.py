from imblearn import under_sampling

from experiments import filters
from tests.experiments.filters.shapes import assert_same


def test_it_gives_the_librarys_result():
    assert_same(filters.RUS(random_state=3), under_sampling.RandomUnderSampler(random_state=3))
