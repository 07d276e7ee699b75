"""The learner against planted weights."""

from random import Random

import numpy as np
import pytest

from labeling.tracing.clues import no_clues
from labeling.tracing.ranking import NO_SUSPECT, rank
from labeling.tracing.suspects import Suspects
from labeling.tracing.training import Example, learn

PLANTED = {"deleted_first": 2.0, "function": 1.0, "is_tidying": -1.0, "same_author": 0.0}


def simulated(count, weights, source="simulated", *, knows_cause=True):
    """Fixes whose causes are drawn by the planted weights. Each suspect is in its own release."""
    random = Random(source)
    for _ in range(count):
        clues, commits = no_clues(), list(range(6))
        for clue in PLANTED:
            clues[clue].update((commit, 1.0) for commit in commits if random.random() < 0.3)
        suspects = Suspects(commits, clues, dict.fromkeys(commits), is_certain=False)
        chances = {c.commit: c.probability for c in rank(suspects, weights)}
        chances[None] = 1 - sum(chances.values())
        [cause] = random.choices(list(chances), list(chances.values()))
        causes = {cause} - {None}
        yield Example(source, suspects, causes if knows_cause else None, causes or set(commits))


@pytest.mark.parametrize("knows_cause", [True, False], ids=["from causes", "from releases"])
def test_planted_weights_are_found(knows_cause):
    planted = PLANTED | {NO_SUSPECT: 1.0 if knows_cause else -30.0}
    learnt = learn(list(simulated(3000, planted, knows_cause=knows_cause)))
    for clue in planted if knows_cause else PLANTED:
        assert learnt.get(clue, 0) == pytest.approx(planted[clue], abs=0.2)


def test_a_source_weighs_the_root_of_its_size():
    """Sixteen times the fixes count four times as much: about 4 to 1 between +1 and −1."""
    large = simulated(3200, {"function": 1.0, NO_SUSPECT: -30}, "large")
    small = simulated(200, {"function": -1.0, NO_SUSPECT: -30}, "small")
    assert learn([*large, *small])["function"] == pytest.approx(0.63, abs=0.12)


def test_probabilities_leave_room_for_other_commits():
    for example in simulated(20, PLANTED | {NO_SUSPECT: 1.0}):
        open_ended = rank(example.suspects, PLANTED | {NO_SUSPECT: 1.0})
        certain = rank(example.suspects._replace(is_certain=True), PLANTED | {NO_SUSPECT: 1.0})
        chances = [candidate.probability for candidate in open_ended]
        assert chances == sorted(chances, reverse=True) and sum(chances) < 1
        assert np.isclose(sum(candidate.probability for candidate in certain), 1)
