"""A release has a fix if it has its code, under whatever commit."""

import pytest

import labeling
from fixtures.story import source


def fixed(text):
    return "total = round(price * count, 2);\n" + text.partition("\n")[2]


def traced(story):
    rows = labeling.export(story.db, labels="traced").query("traced_bugs > 0")
    return sorted(zip(rows["release"], rows["path"], rows["traced_bugs"], strict=True))


@pytest.fixture
def begun(story):
    story.commit("Start", add=["A.java", "B.java", "C.java"])
    story.release("1.0.0")
    return story


@pytest.mark.parametrize(
    ("subject", "evidence"),
    [
        ("fix: backport #20, guard it (#21)", "pull request"),
        ("[1.0] Round it (#20) (#22)", "pull request"),
        ("[1.0.x] fix: round the cart's total", "subject"),
    ],
)
def test_an_adapted_backport_ends_the_bug_and_counts_once(begun, rows, subject, evidence):
    begun.branch("1.0.x")
    begun.commit("fix: round the cart's total (#20)", edit=["A.java"])
    begun.commit(subject, edit=["A.java"], add=["Rounding.java"], on="1.0.x")
    begun.tag("1.0.1", on="1.0.x")
    begun.fetch(issues="none", releases="all")
    assert rows(begun.db, "select evidence from backports") == [(evidence,)]
    assert traced(begun) == [("1.0.0", "A.java", 1)]


def test_a_backport_that_says_nothing_is_known_by_its_lines(begun, rows):
    begun.branch("1.0.x")
    begun.commit("feat: offers", edit=["A.java", "B.java"])
    begun.commit("fix: totals", {"A.java": fixed(begun.text("A.java"))})
    write = {"A.java": fixed(source("A.java"))}
    begun.commit("Take it from main", write, add=["Rounding.java"], on="1.0.x")
    begun.tag("1.0.1", on="1.0.x")
    begun.fetch(issues="none", releases="all")
    assert rows(begun.db, "select evidence from backports") == [("lines",)]
    assert traced(begun) == [("1.0.0", "A.java", 1)]


def test_another_fix_of_the_same_file_is_no_backport(begun):
    begun.branch("1.0.x")
    begun.commit("fix: round totals (#20)", edit=["A.java"])
    begun.commit("fix: guard totals, unlike #20 (#21)", edit=["A.java"], on="1.0.x")
    begun.tag("1.0.1", on="1.0.x")
    begun.fetch(issues="none", releases="all")
    assert traced(begun) == [("1.0.0", "A.java", 2), ("1.0.1", "A.java", 1)]


@pytest.mark.parametrize("source_of_fixes", [{}, {"issues": "none"}])
@pytest.mark.parametrize("at_once", [True, False])
def test_releases_that_are_develop_squashed(begun, source_of_fixes, at_once):
    def squash(version, listed):
        texts = {path: begun.text(path, "develop") for path in ("A.java", "B.java", "C.java")}
        begun.commit(f"Fixes of the sprint\n\n* {listed}", texts)
        begun.release(version)

    begun.branch("develop")
    for number in (1, 2):
        begun.issue(number)
    begun.commit("Fix P-1", edit=["A.java"], on="develop")
    begun.commit("Add offers", edit=["A.java", "B.java"], on="develop")
    squash("1.1.0", "Fix P-1")
    if not at_once:
        begun.fetch(**source_of_fixes)
    begun.commit("Fix P-2", {"C.java": fixed(source("C.java"))}, on="develop")
    begun.commit("Add limits", edit=["B.java"], on="develop")
    squash("1.2.0", "Fix P-2")
    begun.fetch(**source_of_fixes)
    assert traced(begun) == [("1.0.0", "A.java", 1), ("1.0.0", "C.java", 1), ("1.1.0", "C.java", 1)]


def test_a_squashed_topic_is_itself_the_fix(begun):
    begun.branch("topic")
    begun.commit("fix: totals", edit=["A.java"], on="topic")
    begun.commit("fix: totals again", edit=["A.java"], on="topic")
    begun.commit("fix: round totals (#3)", {"A.java": begun.text("A.java", "topic")})
    begun.release("1.1.0")
    begun.fetch(issues="none")
    assert traced(begun) == [("1.0.0", "A.java", 1)]


def test_a_fix_that_reached_its_branches_first_does_not_squash_its_backports(begun, rows):
    for day, branch in ((20, "1.0.x"), (21, "0.9.x"), (22, "0.8.x")):
        begun.branch(branch)
        begun.commit("fix: totals", {"A.java": fixed(source("A.java"))}, on=branch, day=day)
    begun.commit("fix: totals", {"A.java": fixed(source("A.java"))}, day=60)
    begun.fetch(issues="none")
    assert rows(begun.db, "select * from backports where evidence = 'squash'") == []
    assert labeling.fixes(begun.db)["is_fix"].tolist() == [False, True, True, True, True]


def test_a_squash_is_the_fix_if_none_of_its_commits_reads_as_one(begun):
    begun.branch("develop")
    begun.commit("wip", edit=["A.java"], on="develop")
    begun.commit("wip, again", edit=["A.java"], on="develop")
    begun.commit("fix: round totals (#3)", {"A.java": begun.text("A.java", "develop")})
    begun.fetch(issues="none")
    assert traced(begun) == [("1.0.0", "A.java", 1)]
