"""A view of an earlier time gives the labels that a fetch at that time gave."""

import inspect
from functools import cached_property

import pytest

import labeling
from labeling import Cause, Rules
from labeling.facts import Facts
from labeling.judging.as_of import FactsAsOf
from labeling.judging.judge import Judge
from labeling.selection import selection

KINDS = ("heuristic", "affected", "traced")


def labels(judge):
    return {
        (kind, release.name): {path: sorted(map(judge.bug, why)) for path, why in found.items()}
        for release in judge.facts.releases
        for kind in KINDS
        for found in [judge.labels(kind, release)]
    }


@pytest.fixture
def twice(story):
    """The labels of a first fetch, and its last commit. Then everything about them changes."""
    story.commit("Start", add=[f"{name}.java" for name in [*"ABCD", "x/E"]])
    story.release("1.0")
    story.branch("stable")
    story.issue(1, "1.0")
    undone = story.commit("Fix P-1", edit=["A.java"])
    story.issue(2, "1.0")
    ported = story.commit("Fix P-2", edit=["B.java"])
    story.commit("P-3: guard", edit=["C.java"])
    story.commit("P-4: guard", edit=["D.java"])
    story.commit("Copy", {"new/x/E.java": story.text("x/E.java")})
    story.issue(5, "1.0")
    story.commit("Fix P-5 in the copy", edit=["new/x/E.java"])
    last = story.commit("Wait", {"NOTES": "."})
    cut = story.today + 2
    story.fetch(releases="all")
    with selection(story.db, None) as [(facts, _)]:
        first = labels(Judge(facts, Rules()))

    story.commit("Finish the move", delete=["x/E.java"], day=story.today + 3)
    story.revert(undone)
    story.issue(3, "1.0")
    story.issue(4, "1.0", resolution="Duplicate", duplicates=[2])
    story.pick(ported, on="stable")
    story.release("1.0.1", on="stable")
    story.commit("Fix P-2 further", edit=["C.java"])
    story.release("1.1")
    story.fetch(releases="all")
    return first, story.hash(last), str(story.time(cut).date())


def test_later_events_change_no_label_of_a_view(story, twice):
    first, last, day = twice
    assert set(first["affected", "1.0"]) == {"A.java", "B.java"}
    with selection(story.db, None) as [(facts, _)]:
        today = Judge(facts, Rules())
        assert set(labels(today)["affected", "1.0"]) == {"B.java", "C.java", "D.java", "x/E.java"}
        assert labels(today.at(facts.graph.position[last])) == first
        assert labels(Judge(facts, Rules(known_by=day))) == first
        assert labels(Judge(facts, Rules(known_by="2099-01-01"))) == labels(today)


def test_what_a_view_lacks_is_said_to_be_not_known_yet(story, twice):
    early = labeling.Labeling("affected", Rules(known_by=twice[2]))
    files = labeling.compare_files(early, labeling.Labeling("affected"), story.db, releases=["1.0"])
    causes = files.set_index("path")["cause"]
    assert causes["C.java"] == causes["D.java"] == Cause.NOT_KNOWN_YET.value


def test_szz_estimate_starts_at_the_commit_that_trace_names(story):
    story.commit("Start", add=["A.java", "B.java"])
    story.release("1.0")
    story.commit("Extend", {"B.java": "class B {\nint b = 1;\n}\n"})
    story.release("1.1")
    story.issue(1)
    attempt = story.commit("Fix P-1", {"A.java": "class A {}\n"})
    story.revert(attempt)
    fix = story.commit("Fix P-1", {"B.java": "class B {\nint b = 2;\n}\n"})
    story.release("1.2")
    story.fetch()
    assert list(labeling.trace(story.db)["fix_commit"]) == [story.hash(fix)]
    assert list(labeling.estimate(story.db, method="szz")["release"]) == ["1.1"]


def test_a_view_says_of_each_stored_part_of_the_facts_whether_time_changes_it():
    parts = {name: part for name, part in vars(Facts).items() if isinstance(part, cached_property)}
    stored = [
        name
        for name, part in parts.items()
        if any(word in inspect.getsource(part.func) for word in ("self.rows(", "self.db"))
    ]
    assert "links" in stored
    assert [name for name in stored if name[0] != "_" and name not in vars(FactsAsOf)] == []
