"""Learning the clues' weights from fixes whose cause, or whose affected releases, are known.

It is a conditional logit. A fix's suspects, and one more choice that stands for all other commits,
divide the probability by their odds. The weights make the true choices as likely as they can be.
"""

from collections import Counter
from collections.abc import Sequence, Set
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize
from scipy.sparse import csr_matrix

from labeling.tracing.ranking import NO_SUSPECT, Weights, strengths
from labeling.tracing.suspects import Suspects

_PENALTY = 15.0
# Few fixes have these clues, so their weights are held back less.
_FREEDOM = {"named_commit": 8, "named_issue": 4, "after_listed": 3, "new_in_listed": 3}

Vector = NDArray[np.float64]


class Example(NamedTuple):
    source: str
    suspects: Suspects
    causes: Set[int] | None  # the suspects that brought the bug; None if only releases are known
    timely: Set[int]  # the suspects that are in the affected releases, and in no other, or nearest


def learn(examples: Sequence[Example]) -> Weights:
    """Each source weighs the root of its size, so that no one kind of bug decides."""
    examples = [example for example in examples if example.suspects.commits]
    sizes = Counter(example.source for example in examples)
    worth = np.array([sizes[example.source] ** -0.5 for example in examples])
    worth *= sum(sizes.values()) / 2 / worth.sum()  # each fix is read with and without its words

    names = sorted({clue for example in examples for clue in example.suspects.clues})
    table = np.vstack([_table(example.suspects, names) for example in examples])
    spread = np.where(table.max(axis=0) > 1.5, 2 * table.std(axis=0), 1)
    scale = np.array([_FREEDOM.get(name, 1) for name in [*names, NO_SUSPECT]]) / spread
    loss = _Loss(examples, csr_matrix(table * scale), worth)
    fitted = minimize(loss, np.zeros(len(scale)), jac=True, method="L-BFGS-B").x
    weights = zip([*names, NO_SUSPECT], np.round(fitted * scale, 3).tolist(), strict=True)
    return {name: weight for name, weight in weights if weight}


def _table(suspects: Suspects, names: Sequence[str]) -> Vector:
    """A row for each suspect, and a last one for all other commits."""
    table = np.zeros((len(suspects.commits) + 1, len(names) + 1))
    rows = {commit: row for row, commit in enumerate(suspects.commits)}
    for column, name in enumerate(names):
        for commit, strength in strengths(suspects, name):
            if commit in rows:
                table[rows[commit], column] = strength
    table[-1, -1] = 1
    return table


class _Loss:
    """Each fix is asked two questions: which commit was it, and which releases does that give?

    The second also learns from fixes whose cause is no suspect, or is not known at all.
    """

    def __init__(self, examples: Sequence[Example], table: csr_matrix, worth: Vector) -> None:
        self._table = table
        sizes = [len(example.suspects.commits) + 1 for example in examples]
        self._fix = np.repeat(np.arange(len(examples)), sizes)
        is_cause, is_timely, is_suspect = [], [], []
        for _, suspects, causes, timely in examples:
            is_cause += [*(commit in (causes or ()) for commit in suspects.commits), not causes]
            is_timely += [*(commit in timely for commit in suspects.commits), False]
            is_suspect += [*(True for _ in suspects.commits), False]
        knows_cause = np.array([example.causes is not None for example in examples])
        is_open = np.array([not example.suspects.is_certain for example in examples])
        self._questions = [
            (np.array(is_cause), np.ones(len(is_cause), bool), worth * (knows_cause & is_open)),
            (np.array(is_timely), np.array(is_suspect), worth * np.where(knows_cause, 1, 2)),
        ]

    def __call__(self, weights: Vector) -> tuple[float, Vector]:
        """The penalised negative log-likelihood, and its gradient."""
        odds = np.exp(np.clip(self._table @ weights, -100, 100))
        loss, errors = _PENALTY * weights @ weights / 2, np.zeros(len(odds))
        for is_right, is_choice, worth in self._questions:
            right, total = (np.bincount(self._fix, odds * kept) for kept in (is_right, is_choice))
            loss += worth @ np.log(total / right)
            errors += is_choice * (worth / total)[self._fix] - is_right * (worth / right)[self._fix]
        return float(loss), self._table.T @ (odds * errors) + _PENALTY * weights
