import pytest

import labeling
from labeling.datasets.history import HISTORY_METRICS

EVENING = 0.5  # a story's commits are made at noon, and metrics are taken at midnight


def faded(half_life, *ages):
    return pytest.approx(sum(0.5 ** ((age + EVENING) / half_life) for age in ages), abs=1e-4)


def test_planted_history_is_followed_through_a_rename(story):
    story.commit("Start", add=["a/Cart.java", "a/Idle.java", "b/Far.java"], day=0)
    story.issue(1)
    story.issue(2, kind="Task")
    story.issue(3)
    story.commit("P-1", edit=["a/Cart.java"], day=100)
    story.commit("P-1 again", edit=["a/Cart.java"], day=110)
    story.commit("Rename", rename={"a/Cart.java": "a/Basket.java"}, day=150)
    story.commit("Fix P-2", edit=["a/Basket.java"], day=200)
    story.commit("P-3", edit=["a/Basket.java", "a/Idle.java"], add=["b/New.java"], day=300)
    story.release("1.0")
    story.commit("P-3, later", edit=["b/Far.java"])
    story.fetch()
    files = story.metrics("1.0")[list(HISTORY_METRICS)]
    assert files.loc["a/Basket.java"].to_dict() == {
        "age": pytest.approx(300 + EVENING, abs=1e-3),
        "past_changes": 5,
        "changes_90": faded(90, 300, 200, 190, 100, 0),
        "changes_365": faded(365, 300, 200, 190, 100, 0),
        "past_fixes": 2,
        "fixes_90": faded(90, 190, 0),
        "fixes_365": faded(365, 190, 0),
        "folder_fixes": faded(365, 190, 0),
    }
    assert files.loc["a/Idle.java", "folder_fixes"] == faded(365, 190, 0)
    assert not files.loc[["b/Far.java", "b/New.java"], ["past_fixes", "folder_fixes"]].any(
        axis=None
    )


def test_large_commit_counts_less(story):
    story.issue(1)
    story.commit("P-1", add=[f"F{number}.java" for number in range(40)])
    story.release("1.0")
    story.fetch()
    file = story.metrics("1.0").loc["F0.java"]
    assert (file["past_changes"], 2 * file["changes_365"]) == (1, faded(365, 0))


def test_what_is_learnt_later_changes_nothing(story):
    story.issue(1)
    story.commit("Start", add=["old/x/Cart.java", "Till.java"])
    story.commit("P-1", edit=["old/x/Cart.java"])
    story.commit("P-2", edit=["Till.java"])
    story.commit("Copy", {"new/x/Cart.java": story.text("old/x/Cart.java")})
    story.release("1.0")
    story.fetch()
    before = story.metrics("1.0")[list(HISTORY_METRICS)]
    story.commit("Finish the move", delete=["old/x/Cart.java"])
    story.issue(2)
    story.commit("P-1", edit=["Till.java"])
    story.fetch()
    assert story.metrics("1.0")[list(HISTORY_METRICS)].equals(before)
    assert before["past_fixes"].tolist() == [0, 0, 1]


def test_published_layout_has_none(every_cause):
    assert set(labeling.export(every_cause.db, layout="yatish")).isdisjoint(HISTORY_METRICS)


def test_git_alone_counts_fixes_by_their_messages(story):
    story.issue(1)
    story.commit("Start", {"Short.java": "a = 1;\nb = 2;"}, add=["Cart.java"])
    story.commit("Fix the total", edit=["Cart.java"])
    story.commit("Add a discount", edit=["Cart.java"])
    story.release("1.0")
    story.fetch(issues="none")
    files = story.metrics("1.0")
    assert files[["lines", "past_fixes"]].to_numpy().tolist() == [[12, 1], [2, 0]]
