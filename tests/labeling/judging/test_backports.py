"""Whether a release holds a fix that was made on more than one branch."""

import pytest

import labeling
from labeling import Labeling, Rules


def _backported(story, evidence):
    """A fix on trunk that 1.0's branch repeats before 1.0 is released."""
    trailer = "\n\ngit-svn-id: https://svn.example.org/p@{} 0"
    story.commit("Start", add=["A.java"])
    story.branch("stable")
    story.issue(1, "1.0")
    fix = story.commit("Fix P-1" + trailer.format(41), edit=["A.java"])
    story.write()
    message, write = {
        "cherry-pick": (f"Port\n\n(cherry picked from commit {story.hash(fix)})", None),
        "merged revision": ("1.0: Merged revision 41" + trailer.format(42), None),
        "both": (f"Merged r41, cherry picked from {story.hash(fix)}" + trailer.format(42), None),
        "patch": ("Port", {"A.java": story.text("A.java")}),
        "subject and paths": ("Fix P-1", None),
        "key alone": ("P-1: work around it", None),
    }[evidence]
    story.commit(message, write, edit=[] if write else ["A.java"], on="stable")
    story.release("1.0", on="stable")
    story.fetch()
    return fix


@pytest.mark.parametrize(
    "evidence", ["cherry-pick", "merged revision", "patch", "subject and paths"]
)
def test_fix_that_the_release_holds_as_a_backport(story, rows, evidence):
    _backported(story, evidence)
    assert rows(story.db, "select evidence from backports") == [(evidence,)]
    assert story.defective("1.0") == {}


def test_fix_that_the_release_holds_in_its_own_version(story):
    _backported(story, "key alone")
    assert story.defective("1.0") == {}
    assert story.defective("1.0", rules=Rules(count_redone=True)) == {"A.java": 1}


def test_follow_up_with_the_same_subject_is_no_backport(story):
    story.commit("Start", add=["A.java"])
    story.issue(1, "1.0")
    story.commit("Fix P-1", edit=["A.java"])
    story.release("1.0")
    story.commit("Fix P-1", edit=["A.java"])
    story.fetch()
    assert story.defective("1.0") == {"A.java": 1}


@pytest.mark.parametrize("message", ["Fix P-1", "Fix it"])
def test_backport_counts_once(released, message):
    released.branch("stable")
    released.issue(1, "1.0")
    released.commit("P-1 notes", {"NOTES": "P-1"})
    released.commit(message, edit=["A.java"])
    released.commit(message, {"A.java": released.text("A.java")}, on="stable")
    released.release("1.0.1", on="stable")
    released.fetch()
    assert released.defective("1.0", "heuristic", Rules(require_key=False)) == {"A.java": 1}


def test_backport_of_two_fixes_keeps_their_files_apart(released):
    trailer = "\n\ngit-svn-id: https://svn.example.org/p@{} 0"
    released.branch("stable")
    released.issue(1, "1.0")
    released.issue(2, "0.9")
    released.commit("P-1" + trailer.format(10001), edit=["A.java"])
    released.commit("P-2" + trailer.format(10002), edit=["B.java"])
    message = "Merged revisions 10001 and 10002 (P-1, P-2)" + trailer.format(10003)
    released.commit(message, edit=["A.java", "B.java"], on="stable")
    released.release("1.0.1", on="stable")
    released.fetch()
    assert released.defective("1.0") == {"A.java": 1}


@pytest.fixture
def branched(story):
    """P-1 lists 1.0, which is to come from `stable`, and 2.0, which is to come from `main`."""
    story.commit("Start", add=["A.java", "B.java", "C.java", "test/ATest.java"])
    story.branch("stable")
    story.commit("Start on 2.0", {"VERSION": "2"})
    story.issue(1, "1.0", "2.0")
    return story


@pytest.mark.parametrize("order", [1, -1])
@pytest.mark.parametrize("path", ["A.java", "B.java"])
def test_fix_redone_by_hand_in_either_direction_and_any_file(branched, order, path):
    for on, edited in [("main", "A.java"), ("stable", path)][::order]:
        branched.commit(f"P-1, as {on} needs it", edit=[edited], on=on)
    branched.release("1.0", on="stable")
    branched.release("2.0")
    branched.fetch()
    assert branched.defective("1.0") == branched.defective("2.0") == {}
    sides = Labeling("affected", Rules(count_redone=True)), Labeling("affected")
    causes = labeling.compare_files(*sides, branched.db)["cause"].tolist()
    assert causes == [labeling.Cause.REDONE.value] * 2


def test_one_backport_by_hand_of_several_commits(branched):
    branched.commit("P-1: first", edit=["A.java"])
    branched.commit("P-1: second", edit=["A.java", "B.java"])
    branched.commit("P-1 for 1.0", edit=["A.java", "B.java"], on="stable")
    branched.release("1.0", on="stable")
    branched.fetch()
    assert branched.defective("1.0") == {}


@pytest.mark.parametrize("path", ["A.java", "C.java"])
def test_further_fix_of_a_reopened_bug_counts(branched, path):
    branched.commit("P-1", edit=["A.java"])
    branched.commit("P-1 for 1.0", edit=["A.java"], on="stable")
    branched.release("1.0", on="stable")
    branched.release("2.0")
    branched.commit("P-1, reopened", edit=[path], day=60)
    branched.fetch()
    assert branched.defective("1.0") == branched.defective("2.0") == {path: 1}


@pytest.mark.parametrize("by_hand", [False, True])
def test_part_of_a_fix_that_was_never_backported(branched, by_hand):
    first = branched.commit("P-1: first", edit=["A.java"])
    branched.commit("P-1: second", edit=["B.java"])
    if by_hand:
        branched.commit("P-1 for 1.0", edit=["A.java"], on="stable")
    else:
        branched.pick(first, on="stable")
    branched.release("1.0", on="stable")
    branched.fetch()
    assert branched.defective("1.0") == {"B.java": 1}


@pytest.mark.parametrize("held", ["test", "comment", "mention", "reverted"])
def test_what_the_release_holds_must_be_a_fix(branched, held):
    branched.commit("P-1", edit=["A.java"])
    message, write = {
        "test": ("P-1: ignore the test", {"test/ATest.java": "ignored();\n"}),
        "comment": ("P-1: warn", {"A.java": branched.text("A.java", "stable") + "// Mind.\n"}),
        "mention": ("P-2: tidy, see P-1", {"A.java": "tidy();\n"}),
        "reverted": ("P-1 for 1.0", {"A.java": "tried();\n"}),
    }[held]
    made = branched.commit(message, write, on="stable")
    if held == "reverted":
        branched.revert(made, on="stable")
    branched.release("1.0", on="stable")
    branched.fetch()
    assert branched.defective("1.0") == {"A.java": 1}


def test_second_topic_branch_for_a_bug_is_a_further_fix(branched):
    branched.branch("topic")
    branched.commit("P-1: the rest", edit=["B.java"], on="topic")
    branched.commit("P-1: a start", edit=["A.java"])
    branched.release("2.0")
    branched.commit("Merge topic", {"B.java": branched.text("B.java", "topic")}, merge="topic")
    branched.fetch()
    assert branched.defective("2.0") == {"B.java": 1}


def test_hotfix_redone_on_a_branch_that_is_merged_later(branched):
    branched.branch("develop")
    branched.commit("P-1, as a hotfix", edit=["A.java"])
    branched.release("2.0")
    branched.commit("P-1, for the new design", edit=["A.java", "B.java"], on="develop")
    branched.commit(
        "Merge develop", {"B.java": branched.text("B.java", "develop")}, merge="develop"
    )
    branched.fetch()
    assert branched.defective("2.0") == {}


@pytest.mark.parametrize(
    ("first", "version", "expected"), [("stable", "1.0", {"A.java": 1}), ("main", "2.0", {})]
)
def test_months_later_a_backport_is_usual_but_a_forward_port_is_a_further_fix(
    branched, first, version, expected
):
    branched.commit("P-1", edit=["A.java"], on=first)
    branched.release(version, on=first)
    other = "main" if first == "stable" else "stable"
    branched.commit("P-1, again", edit=["A.java"], on=other, day=200)
    branched.release("3.0", on=other)
    branched.fetch()
    assert branched.defective(version) == expected


def test_a_source_named_by_hash_and_by_revision_is_one_backport(story, rows):
    fix = _backported(story, "both")
    assert rows(story.db, "select source_hash from backports") == [(story.hash(fix),)]
