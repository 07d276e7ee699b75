from experiments.filters import RFF
from tests.experiments.filters.shapes import assert_finds_planted_noise


def test_planted_noise_is_deleted_from_both_classes():
    assert_finds_planted_noise(RFF)
