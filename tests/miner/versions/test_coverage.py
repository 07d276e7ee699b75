"""Whether the mined issues and commits cover a release."""

import pytest

import labeling


@pytest.fixture
def released(story):
    story.commit("Start", add=["A.java"])
    story.release("1.0")
    return story


def test_release_is_incomplete_until_issues_and_commits_outlast_its_window(released):
    released.issue(1, "1.0")
    released.commit("Fix P-1", edit=["A.java"], day=400)
    released.fetch()
    assert labeling.export(released.db)["incomplete"].all()
    released.follow_up()
    released.fetch()
    assert not labeling.export(released.db)["incomplete"].any()


@pytest.mark.parametrize(
    ("mined", "incomplete"),
    [
        (range(1, 61), []),
        (range(3, 61, 3), []),  # bugs alone
        (range(25, 61), ["1.0", "2.0"]),  # the newest
        ([2, *range(25, 61)], ["1.0", "2.0"]),  # the most recently updated
    ],
)
def test_release_is_incomplete_when_the_issues_start_too_late(released, mined, incomplete):
    for number in range(1, 61):
        if number in mined:
            released.issue(number)
        released.commit(f"P-{number}", edit=["A.java"])
        if number % 20 == 0:
            released.release(f"{number // 20 + 1}.0")
    released.follow_up()
    released.fetch()
    assert labeling.diff(released.db).query("incomplete")["release"].tolist() == incomplete
