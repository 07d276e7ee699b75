"""Reaching a bug through its sub-tasks and duplicates, and knowing that it was fixed."""

import pytest

import labeling
import miner
from fixtures.standin import StandIn, issue, pull
from labeling import Cause, Labeling, Rules


def lost_without(story, **rule):
    """The cause of each label that switching a rule loses."""
    files = labeling.compare_files(
        Labeling("affected"), Labeling("affected", Rules(**rule)), story.db
    )
    return {path: Cause(cause) for path, cause in zip(files["path"], files["cause"], strict=True)}


def test_subtasks_of_a_bug_are_one_bug(released):
    released.issue(1, "1.0")
    released.issue(2, kind="Sub-task", parent=1)
    released.issue(3, kind="Sub-task", parent=1)
    released.issue(4, kind="Sub-task", parent=1, resolution="Won't Fix")
    released.issue(5, "1.0", kind="New Feature")
    released.issue(6, "1.0", kind="Sub-task", parent=5)
    for number, path in ((2, "A"), (3, "A"), (4, "B"), (6, "C")):
        released.commit(f"Fix P-{number}", edit=[f"{path}.java"])
    released.fetch()
    assert released.defective("1.0") == {"A.java": 1}
    assert released.defective("1.0", "heuristic") == {"A.java": 2, "B.java": 1, "C.java": 1}
    assert lost_without(released, follow_subtasks=False) == {"A.java": Cause.ONLY_SUBTASK}


def test_subtask_that_an_export_of_bugs_lacks(released):
    released.issue(1, "1.0")
    released.issues[-1]["fields"]["subtasks"] = [{"key": "P-2"}]
    released.commit("P-2", edit=["A.java"])
    released.commit("P-1: notes", {"NOTES": "Fixed.\n"})
    released.fetch()
    assert released.defective("1.0") == {"A.java": 1}


@pytest.mark.parametrize(
    "links", [{2: [1], 3: [1]}, {2: [1], 3: [2]}, {1: [3]}, {2: [1, 3], 3: [2]}], ids=str
)
def test_version_listed_only_on_a_duplicate(released, links):
    released.issue(1, duplicates=links.get(1, ()))
    released.issue(2, resolution="Duplicate", duplicates=links.get(2, ()))
    released.issue(3, "1.0", resolution="Duplicate", duplicates=links.get(3, ()))
    released.commit("P-1", edit=["A.java"])
    released.fetch()
    assert released.defective("1.0") == {"A.java": 1}
    assert lost_without(released, follow_duplicates=False) == {"A.java": Cause.ONLY_DUPLICATE}
    chain = labeling.explain("A.java", "1.0", released.db, labels="affected")
    assert chain["affects"].tolist() == ["1.0 (by P-3)"]


def test_commit_that_cites_only_the_duplicate(released):
    released.issue(1, "1.0")
    released.issue(2, resolution="Duplicate", duplicates=[1])
    released.commit("P-2", edit=["A.java", "B.java"])
    released.commit("P-1", edit=["B.java"])
    released.fetch()
    assert released.defective("1.0") == {"A.java": 1, "B.java": 1}


def test_duplicate_reported_after_the_cut_off_is_not_known(released):
    released.issue(1)
    released.commit("P-1", edit=["A.java"])
    released.today = 100
    released.issue(2, "1.0", resolution="Duplicate", duplicates=[1])
    released.fetch()
    assert released.defective("1.0", rules=Rules(known_by="2020-02-01")) == {}


def test_done_without_a_resolution(released):
    released.issue(1, "1.0", resolution=None, done=True)
    released.issue(2, "1.0", resolution="Won't Do", done=True)
    released.issue(3, "1.0", resolution=None)
    for number, path in enumerate("ABC", start=1):
        released.commit(f"P-{number}", edit=[f"{path}.java"])
    released.fetch()
    assert lost_without(released, count_done=False) == {"A.java": Cause.NO_RESOLUTION}
    assert released.defective("1.0") == {"A.java": 1}


def test_mention_is_stored_and_labels_only_by_the_heuristic(released, rows):
    released.issue(1, "1.0")
    released.issue(2, kind="Task")
    released.commit("P-2: fix the layout\n\nTotals are still wrong, see P-1.", edit=["B.java"])
    released.commit("P-1", edit=["A.java"])
    released.fetch()
    assert released.defective("1.0") == {"A.java": 1}
    assert released.defective("1.0", "heuristic") == {"B.java": 2}
    assert lost_without(released, count_mentions=True) == {"B.java": Cause.MENTION}
    assert rows(released.db, "select issue_key from links where role = 'mention'") == [("P-1",)]


def test_fixes_that_cite_only_a_pull_request(story, monkeypatch):
    story.commit("Start", add=[f"{name}.java" for name in "ABCDE"])
    story.tag("1.0")
    story.commit("Round totals (#2)", edit=["A.java"])
    story.commit("Guard against null (#3)", edit=["B.java"])
    story.branch("topic")
    story.commit("Count again", edit=["C.java"], on="topic")
    story.commit("Tidy, for #4", edit=["D.java"], on="topic")
    merged = {path: story.text(path, "topic") for path in ("C.java", "D.java")}
    story.commit("Merge pull request #5 from ann/topic", merged, merge="topic")
    story.commit("Build on #2 (#6)", edit=["E.java"])
    story.write()
    day = dict.fromkeys(("created", "updated", "resolutiondate"), "2020-01-05T00:00:00.000+0000")
    records = [
        *(issue(key, **day) for key in ("P-1", "P-4")),
        pull("P-2", "Fixes #1", **day),
        pull("P-3", label="Bug", affects=["1.0"], **day),
        pull("P-5", "Closes #4", **day),
        pull("P-6", **day),
    ]
    with StandIn(records, kind="github") as hub:
        monkeypatch.setenv("GITHUB_API_URL", hub.url)
        miner.fetch("P", story.db, repo=story.repo, github="o/p", metrics="process")
    assert story.defective("1.0") == {f"{name}.java": 1 for name in "ABCD"}
    lost = lost_without(story, follow_pulls=False)
    assert lost == dict.fromkeys(["A.java", "C.java"], Cause.ONLY_PULL)


def test_predicted_types_yield_to_the_oracle(released):
    released.issue(1, "1.0", summary="NullPointerException when the cart is empty")
    released.commit("Fix P-1: NPE on an empty cart", edit=["A.java"])
    released.fetch()
    assert released.defective("1.0", rules=Rules(types="predicted")) == {"A.java": 1}
    (released.folder / "types.csv").write_text("ID,CLASSIFIED\nP-1,RFE\n")
    labeling.import_oracle(released.folder / "types.csv", released.db)
    assert released.defective("1.0", rules=Rules(types="predicted")) == {}
