import numpy as np
import pandas as pd
import pytest
from scipy.special import expit

from experiments.prediction.code import Shape, edited_code, shape
from experiments.prediction.model import FEATURES, learn
from miner.code.edits import Hunk


def simulated(seed):
    """Files whose true risk follows their age, to which the simple rule gives no weight."""
    draw = np.random.default_rng(seed)
    table = pd.DataFrame(np.expm1(draw.normal(5, 1, (8000, len(FEATURES)))), columns=FEATURES)
    table[table.filter(like="rate").columns] = 0.0
    risk = expit(np.log1p(table["age"]) - 7)
    return table, risk, draw.random(len(table)) < risk


def test_enough_labels_overrule_the_rule_and_calibrate_it():
    (table, risk, _), *earlier = map(simulated, range(5))
    ours = learn(table, [own[0] for own in earlier], [own[2] for own in earlier]).risk(table)
    assert np.corrcoef(ours, risk)[0, 1] > 0.95
    assert ours.mean() == pytest.approx(risk.mean(), rel=0.05)


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        (b"", Shape(0, 0, 0, 0)),
        (
            b"import a.B;\r\n/* if\r\n * for */\r\nif (x) {\r\n} else if (y) {\r\n}",
            Shape(6, 3, 2, 1),
        ),
        (b"from a import b\n\n# if\nif x:\n    format(x)\nelif y:\n    pass\n", Shape(7, 4, 2, 1)),
    ],
)
def test_shape_counts_by_how_lines_begin(source, expected):
    assert shape(source) == expected


def test_spacing_comments_and_moves_edit_no_code():
    deleted, added = [b"a=1;", b"b();", b"c();"], [b"  a = 1;", b"// why", b"import x;", b"d();"]
    hunks = [Hunk(range(0), range(0), deleted, added), Hunk(range(0), range(0), [], [b"b();"])]
    assert edited_code(hunks) == (1, 1)
