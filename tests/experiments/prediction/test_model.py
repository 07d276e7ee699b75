import numpy as np
import pandas as pd
import pytest
from scipy.special import expit

from experiments.prediction.code import Shape, shape
from experiments.prediction.model import FEATURES, learn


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
    ("ending", "source", "expected"),
    [
        (".c", b"", Shape(0, 0, 0, 0)),
        (".c", b"// a\r#include <b>\r#define C\r*d = 1;\r", Shape(4, 2, 0, 1)),
        (".java", b"import a.B;\r\n/*\nif */\nif (x) {\n} else if (y) {\n}", Shape(6, 3, 2, 1)),
        (".py", b'"""\nif so\n"""\nfrom a import (\n b)\nif x:\n  f()\n', Shape(7, 2, 1, 2)),
        (".rs", b"fn a() {}\n#[test]\nfn b() {\nif c {}\n}\n", Shape(5, 1, 0, 0)),
    ],
)
def test_shape_counts_code_alone(ending, source, expected):
    assert shape(source, ending) == expected
