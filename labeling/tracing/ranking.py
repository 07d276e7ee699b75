"""Weighing the clues."""

from collections.abc import Sequence
from math import exp
from typing import NamedTuple

from labeling.tracing.clues import Clues

_WEIGHTS = {
    "deleted": 2.0,
    "newest_deleted": 1.0,
    "faulty_names": 1.0,
    "beside_added": 2.0,
    "function": 1.0,
    "undone_lines": 3.0,
    "touched_changed": 2.0,
    "same_files": 1.0,
    "blamed_commit": 8.0,
    "blamed_issue": 5.0,
    "named_commit": 4.0,
    "named_issue": 2.0,
    "age": -0.3,
    "after_report": -3.0,
    "after_listed": -1.0,
    "no_names": -1.0,
}
_KEPT = 5


class Candidate(NamedTuple):
    commit: int
    probability: float
    reasons: tuple[str, ...]


def rank(suspects: Sequence[int], clues: Clues) -> list[Candidate]:
    odds = {
        c: exp(sum(w * clues[name].get(c, 0) for name, w in _WEIGHTS.items())) for c in suspects
    }
    best = sorted(suspects, key=lambda commit: -odds[commit])[:_KEPT]
    return [Candidate(commit, odds[commit] / sum(odds.values()), ()) for commit in best]


def chosen(candidates: Sequence[Candidate]) -> tuple[int, ...]:
    return tuple(candidate.commit for candidate in candidates[:1])
