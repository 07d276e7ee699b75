"""Precision, recall and F, pooled over cases, with intervals from resampling those cases."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Mapping, Set
from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from labeling.tracing.given import Row

COLUMNS = [
    *("answers", "measure", "method", "rows", "unscored"),
    *(f"{score}{end}" for score in ("precision", "recall", "f") for end in ("", "_low", "_high")),
]
_RESAMPLES = 2000


class Scored(NamedTuple):
    """One row of answers under one measure. Rows of one `case` are resampled together."""

    row: Row
    measure: str
    case: Hashable
    true: Set[Hashable]
    guesses: Mapping[str, Set[Hashable]]  # by method


class Unscored(NamedTuple):
    row: Row
    measure: str
    reason: str


Outcome = Scored | Unscored


def answers_of(row: Row) -> str:
    """A file's rows are scored together, or by their column `source`."""
    name, source = row.source.name, row.cells.get("source")
    name = name if isinstance(name, str) else name.name
    return f"{name}: {source}" if source else name


def summarised(outcomes: Iterable[Outcome]) -> pd.DataFrame:
    groups: defaultdict[tuple[str, str], list[Outcome]] = defaultdict(list)
    for outcome in outcomes:
        groups[answers_of(outcome.row), outcome.measure].append(outcome)
    rows: list[tuple[object, ...]] = []
    for group, own in sorted(groups.items(), key=lambda item: item[0][0]):
        scored = [outcome for outcome in own if isinstance(outcome, Scored)]
        for method in dict.fromkeys(method for outcome in scored for method in outcome.guesses):
            used = [outcome for outcome in scored if method in outcome.guesses]
            counts = _counts(used, method)
            rows.append((*group, method, len(used), len(own) - len(used), *_estimates(counts)))
    return pd.DataFrame(rows, columns=COLUMNS)


def _counts(scored: Iterable[Scored], method: str) -> NDArray[np.float64]:
    """For each case: how many answers are right, guessed and true."""
    cases: defaultdict[Hashable, tuple[set[Hashable], set[Hashable]]]
    cases = defaultdict(lambda: (set(), set()))
    for outcome in scored:
        cases[outcome.case][0].update(outcome.guesses[method])
        cases[outcome.case][1].update(outcome.true)
    return np.array(sorted((len(a & b), len(a), len(b)) for a, b in cases.values()), dtype=float)


def _estimates(counts: NDArray[np.float64]) -> list[float]:
    """Each score with its 95% percentile interval. One case gives no interval."""
    alike, times = np.unique(counts, axis=0, return_counts=True)
    drawn = np.random.default_rng(0).multinomial(len(counts), times / len(counts), _RESAMPLES)
    right, guessed, true = (np.vstack([times, drawn]) @ alike).T
    found = []
    with np.errstate(invalid="ignore"):
        for score, *again in (right / guessed, right / true, 2 * right / (guessed + true)):
            known = np.isfinite(score) and len(counts) > 1
            found += [score, *(np.nanpercentile(again, [2.5, 97.5]) if known else [np.nan] * 2)]
    return found
