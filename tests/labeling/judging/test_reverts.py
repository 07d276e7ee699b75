"""A fix that was taken back is in no release, and an attempt that was taken back is no fix."""

import pytest

from labeling import Rules

SVN = "\n\ngit-svn-id: https://svn.example.org/p@{} 0"
BLIND = Rules(count_reverted=True, count_mentions=True)


@pytest.fixture
def reported(released):
    released.issue(1, "1.0")
    return released


@pytest.mark.parametrize(
    "message",
    [
        None,
        'Revert "Fix P-1"',
        "Revert P-1",
        "P-1: back out, as it broke the build",
        "Undo r10001" + SVN.format(10002),
        "Restore the old rounding",
    ],
)
def test_reverted_attempt_labels_nothing(reported, message):
    attempt = reported.commit("Fix P-1" + SVN.format(10001), edit=["B.java"])
    reported.commit("Other work", edit=["B.java"])
    reported.revert(attempt, message)
    reported.commit("Fix P-1 in the right place", edit=["A.java"])
    reported.fetch()
    assert reported.defective("1.0") == {"A.java": 1}
    assert reported.defective("1.0", rules=BLIND) == {"A.java": 1, "B.java": 1}
    assert reported.defective("1.0", "heuristic") == {"A.java": 1, "B.java": 1}


@pytest.mark.parametrize(("reverts", "expected"), [(2, {"A.java": 1}), (3, {}), (4, {"A.java": 1})])
def test_revert_of_a_revert(reported, reverts, expected):
    last = reported.commit("Fix P-1", edit=["A.java"])
    for _ in range(reverts):
        last = reported.revert(last)
    reported.fetch()
    assert reported.defective("1.0") == expected


def test_release_between_a_fix_its_revert_and_its_return(released):
    released.issue(1, "1.1", "1.2", "1.3")
    last = released.commit("Fix P-1", edit=["A.java"])
    for version in ("1.1", "1.2"):
        released.release(version)
        last = released.revert(last)
    released.release("1.3")
    released.fetch()
    assert [released.defective(v) for v in ("1.1", "1.2", "1.3")] == [{}, {"A.java": 1}, {}]


def test_revert_of_some_files(reported):
    fix = reported.commit("Fix P-1", edit=["A.java", "B.java"])
    reported.revert(fix, only=["B.java"])
    reported.fetch()
    assert reported.defective("1.0") == {"A.java": 1}


def test_revert_of_some_lines(reported):
    text = reported.text("A.java")
    fix = reported.commit("Fix P-1", {"A.java": f"needed();\n{text}needless();\n"})
    reported.commit(f"This reverts commit {reported.hash(fix)}", {"A.java": f"needed();\n{text}"})
    reported.fetch()
    assert reported.defective("1.0") == {"A.java": 1}


def test_one_revert_of_several_commits(reported):
    text = reported.text("B.java")
    reported.commit("P-1: try", {"B.java": f"{text}first();\n"})
    reported.commit("P-1: try again", {"B.java": f"{text}second();\n"})
    reported.commit("Revert P-1", {"B.java": text})
    reported.fetch()
    assert reported.defective("1.0") == {}


@pytest.mark.parametrize("path", ["A.java", "B.java"])
def test_commit_that_reverts_an_attempt_and_fixes(reported, path):
    text = reported.text("B.java")
    reported.commit("P-1: try", edit=["B.java"])
    reported.commit("P-1: revert that, and do it properly", {"B.java": text}, edit=[path])
    reported.fetch()
    assert reported.defective("1.0") == {path: 1}


def test_reverted_merge(reported):
    reported.branch("topic")
    reported.commit("Fix P-1", edit=["B.java"], on="topic")
    merge = reported.commit("Merge it", {"B.java": reported.text("B.java", "topic")}, merge="topic")
    reported.today += 90
    reported.revert(merge)
    reported.fetch()
    assert reported.defective("1.0") == {}


@pytest.mark.parametrize("how", ["picked", "inherited"])
def test_fix_backed_out_of_the_release_branch(story, how):
    story.commit("Start", add=["A.java", "B.java"])
    story.issue(1, "1.0")
    story.branch("stable")
    fix = story.commit("Fix P-1", edit=["A.java", "B.java"])
    if how == "picked":
        story.pick(fix, on="stable")
    else:
        story.branch("stable")
    story.revert(fix, on="stable", only=["A.java"])
    story.release("1.0", on="stable")
    story.fetch()
    assert story.defective("1.0") == {"A.java": 1}


def test_regression_fixed_by_a_revert_is_in_the_releases_that_had_it(released):
    released.issue(1, "1.0", "1.1")
    released.issue(2, kind="Improvement")
    cause = released.commit("P-2: faster", edit=["A.java"])
    released.release("1.1")
    released.revert(cause, 'Revert "P-2: faster"\n\nFixes P-1.')
    released.fetch()
    assert (released.defective("1.0"), released.defective("1.1")) == ({}, {"A.java": 1})


def test_later_work_that_removes_a_fixs_line_is_no_revert(reported):
    fix = reported.commit("Fix P-1", edit=["A.java"])
    reported.today += 400
    reported.revert(fix, "Drop the check, which the new parser makes")
    reported.fetch()
    assert reported.defective("1.0") == {"A.java": 1}


def test_a_file_under_two_paths_is_reverted_once(story, rows):
    story.issue(1, "1.0")
    story.commit("Start", add=["A.java"])
    story.release("1.0")
    story.branch("side")
    story.commit("Move", rename={"A.java": "B.java"}, on="side")
    text = story.text("A.java")
    story.commit("Merge, and keep both", {"B.java": text}, merge="side")
    story.commit("Fix P-1", edit=["A.java", "B.java"])
    story.commit('Revert "Fix P-1"', {"A.java": text, "B.java": f"{text}more();\nand_more();\n"})
    story.fetch()
    assert rows(story.db, "select is_pure from reverts") == [(0,)]
