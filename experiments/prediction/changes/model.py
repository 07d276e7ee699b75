"""The shipped model: a score for each change, and the risk that it means in a project."""

import json
from collections.abc import Mapping
from functools import cache
from importlib.resources import files
from math import log, log1p, tanh
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

# A young project is taken to have had this many changes already, and this share of fixes.
_PRIOR_CHANGES, _PRIOR_SHARE = 20, 0.25


class Model(NamedTuple):
    projects: list[str]  # that it has seen
    change: dict[str, float]  # the weight of each count's log(1 + x) in the score
    risk: dict[str, float]  # the weight of each of `risk_terms` in the log odds

    def terms(self, features: Mapping[str, int]) -> dict[str, float]:
        """What each count adds to the score."""
        return {name: weight * log1p(features[name]) for name, weight in self.change.items()}

    def score(self, features: Mapping[str, int]) -> float:
        return sum(self.terms(features).values())

    def probability(self, terms: Mapping[str, float]) -> float:
        odds = sum(weight * terms[name] for name, weight in self.risk.items())
        return (1 + tanh(odds / 2)) / 2

    def to_json(self) -> str:
        return json.dumps(self._asdict(), indent=2)


def risk_terms(score: float, fixes: int, changes: int) -> dict[str, float]:
    """A change's score, and what sets the project's own intercept: the share of fixes among its
    recent changes. Every bug that is fixed was brought by some change."""
    share = (fixes + _PRIOR_CHANGES * _PRIOR_SHARE) / (changes + _PRIOR_CHANGES)
    return {"intercept": 1.0, "score": score, "log_share_of_fixes": log(share)}


def percentile(score: float, recent: NDArray[np.float64]) -> float:
    """The share of these scores and its own that are lower. Ties count half, so it is never 0."""
    lower = np.count_nonzero(recent < score) + (np.count_nonzero(recent == score) + 1) / 2
    return float(100 * lower / (len(recent) + 1))


@cache
def shipped() -> Model:
    return Model(**json.loads(files(__package__).joinpath("weights.json").read_text("utf-8")))
