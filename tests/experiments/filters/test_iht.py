from imblearn import under_sampling

from experiments.filters import IHT
from tests.experiments.filters.shapes import assert_same


def test_it_gives_the_librarys_result():
    assert_same(IHT(random_state=3), under_sampling.InstanceHardnessThreshold(random_state=3))
