from imblearn import over_sampling

from experiments import filters
from tests.experiments.filters.shapes import assert_same


def test_it_gives_the_librarys_result():
    assert_same(filters.SMOTE(random_state=3), over_sampling.SMOTE(random_state=3))
