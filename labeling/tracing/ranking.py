"""Weighing the clues. A suspect's odds are the exponential of its clues' weighted sum."""

import json
from collections import defaultdict
from collections.abc import Iterator, Mapping
from functools import cache
from importlib.resources import files
from math import exp, sqrt
from typing import NamedTuple

from labeling.tracing.suspects import Suspects

Weights = Mapping[str, float]  # of each clue
NO_SUSPECT = "no_suspect"  # its weight is the score of all the commits that no clue points to

_LOGARITHMS = {"rank_by_age", "commits_since", "files", "added_here"}
_REASONS = {
    "blamed_commit": "the fix blames it",
    "blamed_issue": "the fix blames its issue",
    "named_commit": "the fix cites it",
    "named_issue": "the fix cites its issue",
    "put_back": "deleted what the fix restores",
    "undone_in_place": "made the edit that the fix undoes",
    "faulty_words": "wrote what the fix takes out",
    "deleted_first": "wrote the first form of lines that the fix deletes",
    "deleted_edited": "edited lines that the fix deletes",
    "removed_here": "deleted code where the fix is",
    "beside_first": "wrote the lines beside what the fix adds",
    "dropped_gained": "removed names that the fix brings back",
    "touched_changed": "changed names that the fix changes",
    "behind_first": "wrote the code that those lines took the place of",
    "sound_form": "wrote an earlier form of those lines",
    "function": "changed the same function",
    "recent_in_file": "was among the last to change the file",
    "recent_in_test": "changed the same test",
    "new_in_listed": "is new in the earliest version listed",
}
_REASONS_SHOWN = 3
_UNDONE_ODDS = 2  # at least, against all others, for a commit that the fix only takes back
_LEAST_KEPT = 0.001  # the probability under which a suspect is forgotten
_LEAST_NAMED = 0.1  # the probability from which the best suspect is named
_COMPANION = 0.01  # the same, for one that was made for the best one's issue


class Candidate(NamedTuple):
    commit: int
    probability: float
    reasons: tuple[str, ...]
    is_named: bool


@cache
def shipped() -> Weights:
    weights: Weights = json.loads(files(__package__).joinpath("weights.json").read_text("utf-8"))
    return weights


def strengths(suspects: Suspects, clue: str) -> Iterator[tuple[int, float]]:
    """Shares count by their square root: a little of a clue is much more than none."""
    found: Mapping[int, float] = suspects.clues.get(clue, {})
    values = found.values() if clue in _LOGARITHMS else map(sqrt, found.values())
    return zip(found, values, strict=True)


def rank(suspects: Suspects, weights: Weights) -> list[Candidate]:
    """Best first; a tie goes to the newer. What their probabilities leave of 1 is the chance that
    the bug came with a commit that is no suspect."""
    if not suspects.commits:
        return []
    scores = dict.fromkeys(reversed(suspects.commits), 0.0)
    for clue, weight in weights.items():
        for commit, strength in strengths(suspects, clue):
            if commit in scores:
                scores[commit] += weight * strength
    top = max(scores.values())
    odds = {commit: exp(score - top) for commit, score in scores.items()}
    total = sum(odds.values()) + (0 if suspects.is_certain else exp(weights[NO_SUSPECT] - top))
    if suspects.undone is not None:
        others = total - odds[suspects.undone]
        odds[suspects.undone] = max(odds[suspects.undone], _UNDONE_ODDS * others)
        total = others + odds[suspects.undone]
    likeliest = sorted(odds, key=lambda commit: -odds[commit])
    best = likeliest[0]

    is_known = suspects.is_certain or odds[best] / total >= _LEAST_NAMED
    issue, found = suspects.tickets[best], []
    reasons = _reasons(suspects)
    for commit in likeliest:
        probability = odds[commit] / total
        if commit != best and probability < _LEAST_KEPT:
            break
        is_companion = bool(issue) and suspects.tickets[commit] == issue
        is_named = is_known and (commit == best or (is_companion and probability >= _COMPANION))
        shown = tuple(reasons[commit][:_REASONS_SHOWN])
        found.append(Candidate(commit, probability, shown, is_named))
    return found


def _reasons(suspects: Suspects) -> Mapping[int, list[str]]:
    found = defaultdict(list)
    for clue, text in _REASONS.items():
        for commit in suspects.clues.get(clue, ()):
            found[commit].append(text)
    return found
