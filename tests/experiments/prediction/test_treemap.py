from itertools import combinations

import pytest
from hypothesis import given
from hypothesis import strategies as st

from experiments.prediction.treemap import Box, tiles

PATHS = st.from_regex(r"([ab]/){0,3}[x-z]", fullmatch=True)


def overlap(one, other):
    across = min(one.x + one.width, other.x + other.width) - max(one.x, other.x)
    down = min(one.y + one.height, other.y + other.height) - max(one.y, other.y)
    return max(across, 0) * max(down, 0)


@given(st.dictionaries(PATHS, st.integers(1, 10**6), min_size=1), st.sampled_from([40, 900]))
def test_every_file_has_its_own_room(sizes, side):
    whole = Box(0, 0, 1.5 * side, side)
    boxes = {tile.path: tile.box for tile in tiles(sizes, whole) if not tile.is_folder}
    assert boxes.keys() == sizes.keys()
    assert all(overlap(*pair) < 1e-6 for pair in combinations(boxes.values(), 2))
    if side == 40:  # too small for folders' names, which take room
        shares = {path: overlap(box, whole) / 2400 for path, box in boxes.items()}
        assert shares == pytest.approx({p: n / sum(sizes.values()) for p, n in sizes.items()})
