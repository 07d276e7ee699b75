"""Weighing the clues. A suspect's odds are the exponential of its clues' weighted sum."""

import json
from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from importlib.resources import files
from math import exp, sqrt
from typing import NamedTuple

from labeling.tracing.suspects import Lineup

# Each clue's weight for a fix with no issue, and for one with an issue. Bugs that someone
# reported are older than those that a developer runs into.
Weights = Mapping[str, Sequence[float]]

_LOGARITHMS = {
    *("age", "rank_by_age", "commits_since", "message_length"),
    *("files", "lines_added", "lines_deleted"),
}
_REASONS = {
    "blamed_commit": "the fix blames it",
    "blamed_issue": "the fix blames its issue",
    "named_commit": "the fix cites it",
    "named_issue": "the fix cites its issue",
    "undone_in_place": "deleted what the fix restores",
    "deleted": "wrote lines that the fix deletes",
    "rewritten": "wrote an earlier form of those lines",
    "beside_added": "wrote the lines beside what the fix adds",
    "dropped_gained": "removed names that the fix brings back",
    "touched_changed": "changed names that the fix changes",
    "function": "changed the same function",
    "last_in_file": "was the last to change the file",
    "recent_in_test": "changed the same test",
    "new_in_listed": "is new in the earliest version listed",
}
_SHOWN, _REASONS_SHOWN = 5, 3
_RIVAL = 0.4  # the probability from which a second commit is named
_COMPANION = 0.001  # the same, for one that was made for the best one's issue


class Candidate(NamedTuple):
    commit: int
    probability: float
    reasons: tuple[str, ...]
    is_named: bool


@cache
def shipped() -> Weights:
    weights: Weights = json.loads(files(__package__).joinpath("weights.json").read_text("utf-8"))
    return weights


def strengths(lineup: Lineup, clue: str) -> Iterator[tuple[int, float]]:
    """Shares count by their square root: a little of a clue is much more than none."""
    found: Mapping[int, float] = lineup.clues.get(clue, {})
    return zip(
        found, found.values() if clue in _LOGARITHMS else map(sqrt, found.values()), strict=True
    )


def rank(lineup: Lineup, weights: Weights) -> list[Candidate]:
    """The likeliest few and all that are named, best first. A tie goes to the newer."""
    if not lineup.commits:
        return []
    scores = dict.fromkeys(reversed(lineup.commits), 0.0)
    for clue, both in weights.items():
        weight = both[lineup.has_issue]
        for commit, strength in strengths(lineup, clue):
            if commit in scores:
                scores[commit] += weight * strength
    best, *_ = likeliest = sorted(scores, key=lambda commit: -scores[commit])
    odds = {commit: exp(score - scores[best]) for commit, score in scores.items()}
    total, issue, found = sum(odds.values()), lineup.tickets[best], []
    for place, commit in enumerate(likeliest):
        least = _COMPANION if issue and lineup.tickets[commit] == issue else _RIVAL
        probability = odds[commit] / total
        if (is_named := commit == best or probability >= least) or place < _SHOWN:
            found.append(Candidate(commit, probability, _reasons(lineup, commit), is_named))
    return found


def _reasons(lineup: Lineup, commit: int) -> tuple[str, ...]:
    found = [text for clue, text in _REASONS.items() if commit in lineup.clues.get(clue, ())]
    return tuple(found[:_REASONS_SHOWN])
