import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import zscore

from experiments.studies.mislabelling.redundancy import Regressions, independent_columns, spline

a, b, c, d, e, f = (
    np.sin(np.arange(1, 301) ** 2 * k) for k in (0.37, 0.71, 1.13, 1.57, 1.93, 2.39)
)

# The columns, then `In` and `rsq1` of redun(~., data) in R's Hmisc 4.8.0.
HMISC = {
    "a sum": (
        [a, b, a + b + 0.2 * c, d, e],
        [0, 1, 3, 4],
        [0.961040, 0.962865, 0.980303, 0.036209, 0.041649],
    ),
    "a curve": (
        [a, a * a + 0.05 * b, c, c + 0.1 * d, e],
        [0, 2, 4],
        [0.009555, 0.985888, 0.990877, 0.990897, 0.045315],
    ),
    "a chain": (
        [a, *(a + 0.25 * sum([b, c, d, e][:n]) for n in (1, 2, 3, 4)), f],
        [0, 4, 5],
        [0.941772, 0.971710, 0.971974, 0.976854, 0.951357, 0.050724],
    ),
    "nothing redundant": (
        [a, b, c, a + b + d],
        [0, 1, 2, 3],
        [0.508835, 0.516335, 0.025794, 0.674619],
    ),
    "a redundant column that a dropped one needs": (
        [
            4 * a + 4 * b + 3 * c + 0.2 * d,
            2 * a + 3 * b + c + 0.2 * e,
            3 * a + 3 * b + 3 * c + 0.2 * f,
            3.2 * a + 4 * b + 3 * c,
        ],
        [0, 1],
        [0.995651, 0.990747, 0.998115, 0.997998],
    ),
}


@pytest.mark.parametrize("case", HMISC)
def test_agrees_with_hmisc(case):
    columns, kept, r_squared = HMISC[case]
    metrics, every = np.column_stack(columns), list(range(len(columns)))
    assert independent_columns(metrics) == kept
    assert Regressions(metrics, every).on_each_other(every) == pytest.approx(r_squared, abs=1e-6)


def test_constants_go_and_the_first_of_equal_columns_goes():
    assert independent_columns(np.column_stack([0 * a + 0.1, a, b, a, a])) == [2, 4]
    assert independent_columns(np.ones((9, 2))) == []


@given(st.integers(0, 1000), st.integers(30, 200))
def test_tied_and_collinear_counts_give_the_r_squared_of_least_squares(seed, rows):
    counts = np.random.default_rng(seed).poisson([0.4, 1, 3, 20], (rows, 4))
    metrics = np.log1p(np.column_stack([counts, counts[:, 2], counts[:, 0] > 0]))
    every = list(range(6))
    terms = [spline(x, *np.quantile(x, [0.1, 0.5, 0.9])) for x in metrics.T]
    for target, found in enumerate(Regressions(metrics, every).on_each_other(every)):
        others = zscore(np.column_stack([t for k in every if k != target for t in terms[k]]))
        y = zscore(metrics[:, target])
        # Least squares has to choose when terms count as collinear; ours lies between two choices.
        strict, lax = (np.var(others @ np.linalg.lstsq(others, y, r)[0]) for r in (1e-3, 1e-9))
        assert strict - 1e-3 <= found <= lax + 1e-6
