import numpy as np
import pandas as pd
from hypothesis import given
from hypothesis import strategies as st

from experiments.studies.mislabelling.tendencies import Tendency

ISSUE = st.tuples(st.integers(0, 5), st.sets(st.sampled_from("abc")), st.booleans())


def shares(issues):
    entries = [(i, group, time) for i, (time, groups, _) in enumerate(issues) for group in groups]
    frame = pd.DataFrame(entries, columns=["issue", "group", "created"])
    return Tendency.of(frame).shares(np.array([wrong for *_, wrong in issues])).tolist()


def test_an_issue_never_sees_its_own_label_or_a_simultaneous_one():
    assert shares([(1, "a", True), (1, "a", False), (2, "a", True), (0, "b", True)]) == [
        0,
        0,
        0.5,
        0,
    ]


def test_issues_without_a_reporter_are_not_one_person():
    assert shares([(1, [None], True), (2, [None], True)]) == [0, 0]


@given(st.lists(ISSUE, min_size=1, max_size=15))
def test_equals_the_definition(issues):
    def share(group, time):
        return np.mean(
            [wrong for t, groups, wrong in issues if group in groups and t < time] or [0]
        )

    expected = [max((share(g, time) for g in groups), default=0) for time, groups, _ in issues]
    assert shares(issues) == expected
