"""Precision, recall, F and MCC, pooled over cases, with intervals from resampling those cases."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Mapping, Sequence, Set
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from labeling.tracing.given import Row

SCORES = ("precision", "recall", "f", "mcc", "first_right")
COLUMNS = [
    *("answers", "measure", "method", "rows", "unscored"),
    *(f"{score}{end}" for score in SCORES for end in ("", "_low", "_high")),
]
_RESAMPLES = 2000


class Scored(NamedTuple):
    """One row of answers under one measure. Rows of one `case` are resampled together."""

    row: Row
    measure: str
    case: Hashable
    true: Set[Hashable]
    guesses: Mapping[str, Set[Hashable]]  # by method
    judged: Set[Hashable] | None = None  # all that could have been answered, where that is known
    is_ordered: bool = False  # whether the answers are releases' positions, so that one is first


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
            estimates = _estimates(_counts(used, method), used[0])
            rows.append((*group, method, len(used), len(own) - len(used), *estimates))
    return pd.DataFrame(rows, columns=COLUMNS)


def correlation(right: Any, guessed: Any, true: Any, judged: Any) -> Any:
    """Matthews' correlation, from counts. An answer that is always the same has none: 0."""
    spread = np.sqrt(1.0 * guessed * true * (judged - guessed) * (judged - true))
    return (1.0 * right * judged - guessed * true) / np.where(spread > 0, spread, np.inf)


def _counts(scored: Sequence[Scored], method: str) -> NDArray[np.float64]:
    """For each case: how many answers are right, guessed, true and judged, and whether the first
    guess is the first true answer."""
    cases: defaultdict[Hashable, list[set[Any]]] = defaultdict(lambda: [set(), set(), set()])
    for outcome in scored:
        guessed, true, judged = cases[outcome.case]
        guessed.update(outcome.guesses[method])
        true.update(outcome.true)
        judged.update(outcome.judged or ())
    is_ordered = all(outcome.is_ordered for outcome in scored)
    counts = []
    for guessed, true, judged in cases.values():
        is_first = is_ordered and min(guessed, default=None) == min(true, default=None)
        counts.append((len(guessed & true), len(guessed), len(true), len(judged), is_first))
    return np.array(sorted(counts), dtype=float)


def _estimates(counts: NDArray[np.float64], like: Scored) -> list[float]:
    """Each score with its 95% percentile interval. One case gives no interval."""
    alike, times = np.unique(counts, axis=0, return_counts=True)
    drawn = np.random.default_rng(0).multinomial(len(counts), times / len(counts), _RESAMPLES)
    right, guessed, true, judged, firsts = (np.vstack([times, drawn]) @ alike).T
    unknown, found = np.full(len(right), np.nan), []
    with np.errstate(invalid="ignore"):
        for score, *again in (
            right / guessed,
            right / true,
            2 * right / (guessed + true),
            unknown if like.judged is None else correlation(right, guessed, true, judged),
            firsts / len(counts) if like.is_ordered else unknown,
        ):
            known = np.isfinite(score) and len(counts) > 1
            found += [score, *(np.nanpercentile(again, [2.5, 97.5]) if known else [np.nan] * 2)]
    return found
