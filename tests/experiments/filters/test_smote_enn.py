from imblearn import combine

from experiments.filters import SMOTEENN
from tests.experiments.filters.shapes import assert_finds_planted_noise, assert_same


def test_planted_noise_is_deleted_from_both_classes():
    assert_finds_planted_noise(SMOTEENN)


def test_it_gives_the_librarys_result():
    assert_same(SMOTEENN(random_state=3), combine.SMOTEENN(random_state=3))
