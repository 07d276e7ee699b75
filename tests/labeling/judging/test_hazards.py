"""Histories that have made other tools label wrongly, each with its right answer."""

from dataclasses import replace

import pytest

import labeling
from fixtures.story import Story, source
from labeling import Rules

YATISH = Rules.preset("yatish")


def both(story, release="1.0", rules=None):
    """The defective files, which the two labelings must agree on."""
    affected = story.defective(release, "affected", rules)
    assert story.defective(release, "heuristic", rules) == affected
    return affected


def test_release_tag_off_trunk(story):
    story.commit("Start", add=["A.java", "B.java"])
    story.branch("stable")
    story.commit("Start 1.1", add=["Later.java"])
    story.commit("Prepare", add=["Shipped.java"], on="stable")
    story.release("1.0", on="stable")
    story.issue(1, "1.0")
    story.commit("Fix P-1", edit=["A.java", "Later.java"])
    story.fetch()
    assert list(story.metrics("1.0").index) == ["A.java", "B.java", "Shipped.java"]
    assert both(story) == {"A.java": 1}


def test_branch_and_tag_of_one_name(released):
    released.branch("1.0")
    released.issue(1, "1.0")
    released.commit("Work on the branch", add=["Unshipped.java"], on="1.0")
    released.commit("Fix P-1", edit=["A.java"])
    released.fetch()
    assert "Unshipped.java" not in released.metrics("1.0").index
    assert both(released) == {"A.java": 1}


def test_stray_commit_on_a_tag_is_not_part_of_the_release(released):
    released.branch("tagged")
    released.issue(1, "1.0")
    released.commit("Fix P-1", edit=["A.java"], add=["Stray.java"], on="tagged", day=60)
    released.tag("1.0", on="tagged")
    released.fetch()
    assert released.metrics("1.0")["commits"].to_dict() == {"A.java": 1, "B.java": 1, "C.java": 1}
    assert both(released) == {"A.java": 1}


def test_commit_dates_out_of_order(story):
    story.commit("Start", add=["A.java", "B.java", "C.java"], day=100)
    story.issue(1, "1.0")
    story.issue(2, "1.0")
    story.commit("Fix P-1 with a fast clock", edit=["A.java"], day=130)
    story.commit("Prepare", edit=["C.java"], day=110)
    story.release("1.0")
    story.commit("Fix P-2 with a slow clock", edit=["B.java"], day=1)
    story.fetch()
    assert story.defective("1.0") == {"B.java": 1}
    assert story.defective("1.0", "heuristic") == {"B.java": 1}
    assert story.metrics("1.0")["commits"].to_dict() == {"A.java": 2, "B.java": 1, "C.java": 2}


def test_file_renamed_between_release_and_fix(released):
    released.commit("Move", rename={"A.java": "core/Moved.java"})
    released.commit("Reuse the name", {"A.java": source("unrelated")})
    released.issue(1, "1.0")
    released.issue(2, "1.0")
    released.commit("Fix P-1", edit=["core/Moved.java"])
    released.commit("Fix P-2", edit=["A.java"])
    released.fetch()
    assert both(released) == {"A.java": 1}
    explained = labeling.explain("A.java", "1.0", released.db)
    assert set(explained["issue"]) == {"P-1"}


def test_rename_beside_an_edit_on_another_branch(released):
    released.branch("topic")
    released.issue(1, "1.0", "1.1")
    released.commit("Move", rename={"A.java": "Moved.java"})
    released.release("1.1")
    released.commit("Fix P-1", edit=["A.java"], on="topic")
    released.commit("Merge topic", {"Moved.java": released.text("A.java", "topic")}, merge="topic")
    released.release("1.2")
    released.fetch()
    assert both(released, "1.0") == {"A.java": 1}
    assert both(released, "1.1") == {"Moved.java": 1}
    assert released.metrics("1.2").loc["Moved.java", ["commits", "churn"]].tolist() == [1, 1]


@pytest.mark.parametrize("order", ["add first", "delete first"])
def test_move_made_in_two_commits(story, order):
    story.commit("Start", add=["old/io/A.java", "old/io/B.java"])
    story.release("1.0")
    copies = {"new/io/A.java": story.text("old/io/A.java"), "new/io/B.java": source("other")}
    steps = [{"write": copies}, {"delete": ["old/io/A.java", "old/io/B.java"]}]
    for step in steps if order == "add first" else reversed(steps):
        story.commit("Reorganise", **step)
    story.issue(1, "1.0")
    story.commit("Fix P-1", edit=list(copies))
    story.fetch()
    assert both(story) == {"old/io/A.java": 1}


def test_subtree_merge_keeps_identity(released):
    released.branch("other", 0)
    released.commit("Another project", add=["X.java"], on="other")
    released.release("0.9", on="other")
    released.commit("Merge it in", {"lib/X.java": released.text("X.java", "other")}, merge="other")
    released.issue(1, "0.9")
    released.commit("Fix P-1", edit=["lib/X.java"])
    released.fetch()
    assert both(released, "0.9") == {"X.java": 1}


def test_key_only_in_a_merge_message(released):
    released.branch("topic")
    released.issue(1, "1.0")
    released.commit("Unrelated", edit=["B.java"])
    released.commit("Guard against null", edit=["A.java"], on="topic")
    released.commit(
        "Merge the fix for P-1", {"A.java": released.text("A.java", "topic")}, merge="topic"
    )
    released.release("1.1")
    released.fetch()
    assert both(released) == {"A.java": 1}
    assert released.metrics("1.1")["churn"].to_dict() == {"A.java": 1, "B.java": 1, "C.java": 0}


@pytest.mark.parametrize("message", ["Merge branch 'main' into fix-P-1", "Fix P-1: catch up"])
def test_merging_trunk_into_a_fix_branch_labels_none_of_trunk(released, message):
    released.branch("topic")
    released.issue(1, "1.0")
    released.commit("Unrelated", edit=["B.java"])
    released.commit("Fix P-1", edit=["A.java"], on="topic")
    released.commit(message, {"B.java": released.text("B.java")}, on="topic", merge="main")
    released.commit("Merge topic", {"A.java": released.text("A.java", "topic")}, merge="topic")
    released.fetch()
    assert both(released) == {"A.java": 1}


def test_fix_made_before_the_release(story):
    story.commit("Start", add=["A.java"])
    story.issue(1, "1.0")
    story.commit("Fix P-1", edit=["A.java"])
    story.release("1.0")
    story.fetch()
    assert both(story) == {}
    assert story.defective("1.0", rules=YATISH) == {"A.java": 1}


def test_p1_against_p10(released):
    released.issue(1, "1.0")
    released.issue(10, "2.0")
    released.commit("Fix P-10", edit=["A.java"])
    released.commit("Fix P-1.", edit=["B.java"])
    released.fetch()
    assert released.defective("1.0") == {"B.java": 1}


def test_prefix_and_debug_are_no_keywords(released):
    released.issue(1)
    released.commit("P-1: prefix the debug output", edit=["A.java"])
    released.commit("P-1: FIXED", edit=["B.java"])
    released.commit("P-1\n\ngit-svn-id: https://svn.example.org/bugfix@7 0", edit=["C.java"])
    released.fetch()
    assert released.defective("1.0", "heuristic") == {"B.java": 1}
    assert "A.java" in released.defective("1.0", "heuristic", YATISH)


def test_fix_that_changes_only_a_mode_or_name(released):
    released.issue(1, "1.0")
    released.commit("fix P-1", executable=["A.java"], rename={"B.java": "Moved.java"})
    released.fetch()
    assert both(released) == {}
    assert both(released, rules=YATISH) == {"A.java": 1, "B.java": 1}


def test_merged_tree_with_solr(tmp_path):
    story = Story(tmp_path, "LUCENE")
    paths = ["lucene/A.java", "lucene/solr/B.java", "solr/S.java", "lucene/src/test/T.java"]
    story.commit("Start", add=paths)
    story.release("4.0", tag="releases/lucene-solr/4.0.0")
    story.issue(1, "4.0")
    story.commit("fix LUCENE-1", edit=paths)
    story.fetch()
    assert both(story, "4.0.0") == {"lucene/A.java": 1, "lucene/solr/B.java": 1}
    assert story.metrics("4.0")["lines_added"].tolist() == [1 / 3, 1 / 3]
    assert set(both(story, "4.0", YATISH)) == set(paths)


def test_undecodable_bytes_in_a_message(released):
    released.issue(1, "1.0")
    released.commit(b"Fix P-1 for Ren\xe9 \xff\xfe", edit=["A.java"])
    released.fetch()
    assert both(released) == {"A.java": 1}


def test_paths_with_spaces_braces_and_accents(story):
    paths = ["my dir/{a => b}/Café.java", "-rf.java", ":(glob)*.java", "tab\there.java"]
    story.commit("Start", add=[*paths, "caf\udce9.java", "caf\udce8.java"])
    story.release("1.0")
    story.commit("Move", rename={paths[0]: "my dir/{c}/Naïve.java"})
    story.issue(1, "1.0")
    story.commit("Fix P-1", edit=["my dir/{c}/Naïve.java", *paths[1:], "caf\udce9.java"])
    story.fetch(metrics=["process", "code", "blame"])
    assert both(story) == dict.fromkeys([*paths, "caf\\xe9.java"], 1)
    assert story.metrics("1.0").loc[paths, "line_ownership"].tolist() == [1] * 4


def test_binary_files(story):
    story.commit("Start", {"A.java": source("A"), "Blob.java": b"\0\1", "logo.png": b"\0\2"})
    story.release("1.0")
    story.issue(1, "1.0")
    story.commit("Fix P-1", {"Blob.java": b"\0\3", "logo.png": b"\0\4"})
    story.fetch()
    assert story.metrics("1.0")["churn"].to_dict() == {"A.java": 10}
    assert both(story, rules=Rules(keep_auxiliary=True)) == {"Blob.java": 1}


def test_window_runs_six_calendar_months_from_the_release_day(released):
    released.issue(1)
    released.commit("Fix P-77, which was never mined", edit=["C.java"], day=1)
    released.commit("Fix P-1", edit=["A.java"], day=1 + 181)  # 1 July; the release was 2 January
    released.commit("Fix P-1", edit=["B.java"], day=1 + 182)
    released.fetch()
    assert released.defective("1.0", "heuristic") == {"A.java": 1, "C.java": 1}


@pytest.mark.parametrize(
    ("rule", "expected"),
    [
        ("listed", ["1.0", "1.2"]),
        ("earliest", ["1.0"]),
        ("line", ["1.0", "1.1", "1.2"]),
        ("range", ["1.0", "1.1", "1.2", "1.3"]),
    ],
)
def test_affected_version_rules(released, rule, expected):
    released.branch("stable")
    for version in ("1.1", "1.2", "1.3"):
        released.commit("Work", edit=["B.java"])
        released.release(version)
    released.issue(1, "1.0", "1.1.1", "1.2")
    released.commit("P-1", edit=["A.java"])
    released.release("1.4")
    released.commit("P-1, done another way", edit=["A.java"], on="stable")
    released.release("1.0.1", on="stable")
    released.fetch()
    for rules in (Rules(affected=rule), replace(YATISH, affected=rule)):
        counts = labeling.diff(released.db, rules=rules)
        assert list(counts.loc[counts["affected"] > 0, "release"]) == expected


def test_labels_known_by_a_date_use_no_later_fix(released):
    released.issue(1, "1.0")
    released.commit("Fix P-1", edit=["A.java"], day=10)
    released.commit("Fix P-1 again", edit=["B.java"], day=40)
    released.fetch()
    assert both(released, rules=Rules(known_by="2020-02-01")) == {"A.java": 1}
