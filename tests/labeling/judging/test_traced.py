"""A release holds a bug from the commit that brought it until its fix."""

import pytest

import labeling
from labeling import Cause, Rules
from labeling.tracing.ranking import Candidate
from labeling.tracing.tracer import Trace
from miner.common.errors import InputError

VERSIONS = ("1.0", "1.1", "1.2", "1.3")


def holders(story, rules=None, path="A.java"):
    files = labeling.export(story.db, rules=rules, labels="traced")
    return files.query("traced_bugs > 0 and path == @path")["release"].tolist()


@pytest.fixture
def buggy(released):
    """The second commit writes the bug, which 1.1 is the first to hold."""
    released.commit("Add totals", {"A.java": released.text("A.java") + "total = sum - tax;\n"})
    for version in VERSIONS[1:3]:
        released.commit("Work", edit=["B.java"])
        released.release(version)
    return released


def fix(story, message="Fix P-1", on="main", **how):
    text = story.text("A.java", on).replace("sum - tax", "sum + tax")
    return story.commit(message, {"A.java": text}, on=on, **how)


@pytest.mark.parametrize(
    ("listed", "expected"),
    [((), VERSIONS[1:3]), (["1.2.1"], VERSIONS[1:3]), (["1.0"], VERSIONS[:3])],
)
def test_from_the_inducing_commit_or_the_earliest_version_until_the_fix(buggy, listed, expected):
    buggy.issue(1, *listed)
    fix(buggy)
    buggy.release("1.3")
    buggy.fetch()
    assert holders(buggy) == list(expected)


def test_inducing_commit_that_a_release_branch_reverted(buggy):
    buggy.branch("stable")
    buggy.revert(2, on="stable")
    buggy.release("1.3", on="stable")
    buggy.issue(1)
    fix(buggy)
    buggy.fetch()
    assert holders(buggy) == ["1.1", "1.2"]


def test_fix_on_a_maintenance_branch_alone_ends_the_bug_by_its_date(buggy):
    buggy.branch("stable")
    buggy.issue(1)
    fix(buggy, on="stable")
    buggy.release("1.2.1", on="stable")
    buggy.commit("Work", edit=["B.java"])
    buggy.release("1.3")
    buggy.fetch()
    assert holders(buggy) == ["1.1", "1.2"]


def test_code_that_moved_to_another_file_before_the_fix(buggy):
    kept, _, moved = buggy.text("A.java").partition("A_java_7")
    texts = {"A.java": kept, "C.java": f"{buggy.text('C.java')}A_java_7{moved}"}
    buggy.commit("Move totals", texts)
    buggy.release("1.3")
    buggy.issue(1, "1.2")
    buggy.commit("Fix P-1", {"C.java": texts["C.java"].replace("sum - tax", "sum + tax")})
    buggy.fetch()
    assert (holders(buggy), holders(buggy, path="C.java")) == (["1.1", "1.2"], ["1.3"])
    files = labeling.diff_files(buggy.db, releases=["1.2"], labels="affected,traced")
    assert files["cause"].tolist() == [Cause.MOVED.value] * 2
    chain = labeling.explain("A.java", "1.1", buggy.db, labels="traced")
    assert chain["lines"].tolist() == ["11: total = sum - tax;"]


@pytest.mark.parametrize(("confidence", "expected"), [(80, ["1.2"]), (0, ["1.0", "1.1", "1.2"])])
def test_release_must_hold_the_likely_suspects(buggy, monkeypatch, confidence, expected):
    buggy.issue(1)
    fix(buggy)
    buggy.fetch()
    first, last = Candidate(0, 0.5, (), True), Candidate(3, 0.4, (), False)
    monkeypatch.setattr(Trace, "candidates", [first, last])
    monkeypatch.setattr(Trace, "inducing", (first.commit,))
    assert holders(buggy, Rules(confidence=confidence)) == expected


def test_minor_parts_of_a_fix_of_many_files(story):
    callers = [f"Caller{n}.java" for n in range(4)]
    story.commit("Start", add=["A.java", *callers])
    story.release("1.0")
    story.issue(1, "1.0")
    story.commit("P-1", {"A.java": story.text("A.java").replace("(", "(0, ", 5)}, edit=callers)
    story.fetch()
    files = labeling.diff_files(story.db, labels="affected,traced")
    assert dict(files[["path", "cause"]].values) == dict.fromkeys(callers, Cause.MINOR.value)
    assert holders(story, Rules(count_minor=True), callers[0]) == ["1.0"]


def test_explanation_shows_the_inducing_commit_and_the_lines(buggy, cli):
    buggy.commit("Add a header", {"A.java": "header();\n" + buggy.text("A.java")})
    buggy.issue(1)
    fix(buggy)
    buggy.fetch()
    [step] = labeling.explain("A.java", "1.1", buggy.db, labels="traced").itertuples()
    assert (step.inducing_commit, step.lines) == (buggy.hash(2), "11: total = sum - tax;")
    options = "--labels", "traced", "--db", buggy.db
    said = cli("labeling", "explain", "A.java", "--release", "1.0", *options).stdout
    assert "Near miss: the bug came after the release" in said
    assert f"induced  {buggy.hash(2)[:10]} 2020-01-03 Add totals" in said


def test_every_command_takes_the_labeling(buggy, cli, rows):
    buggy.issue(1, "1.2")
    fix(buggy, "P-1")
    buggy.follow_up()
    buggy.fetch()
    assert labeling.build(buggy.db, labels="traced")["traced"].tolist() == [0, 1, 1]
    counts = "select release, affected_bugs, traced_bugs from label_counts"
    assert rows(buggy.db, counts) == [("1.1", None, 1), ("1.2", None, 1)]
    labeling.build(buggy.db)
    assert rows(buggy.db, counts) == [("1.1", 0, 1), ("1.2", 1, 1)]

    assert labeling.diff(buggy.db, labels="affected,traced")["traced_only"].tolist() == [0, 1, 0]
    assert labeling.sweep(buggy.db, labels="traced").query("baseline")["traced"].eq(2).all()
    options = "--labels", "heuristic,affected,traced", "--db", buggy.db
    said = cli("labeling", "diff", *options, "--html", buggy.folder / "diff.html").stdout
    assert "affected against traced" in said
    assert cli("labeling", "sweep", *options, "--figure", buggy.folder / "s.svg").exit_code == 0
    assert "no 'true' labeling" in cli("labeling", "diff", "--labels", "true").output


@pytest.mark.parametrize("issues", [{"issues": "none"}, {}], ids=["git alone", "by the rule"])
def test_keyword_fixes_without_cosmetic_changes(buggy, issues):
    buggy.issue(1, "1.0")
    buggy.commit("P-1", edit=["B.java"])
    fix(buggy, "Fix the total")
    buggy.commit("Fix a comment", {"C.java": buggy.text("C.java") + "// A note.\n"})
    buggy.branch("topic")
    buggy.commit("Fix it, perhaps", {"C.java": "other();\n"}, on="topic")
    buggy.fetch(**issues)
    found = labeling.label_commits(buggy.db, rules=Rules(fixes_by="keywords"), labels="traced")
    assert found[["release", "path"]].values.tolist() == [["1.1", "A.java"], ["1.2", "A.java"]]


def test_what_needs_issues_says_so(buggy):
    buggy.issue(1)
    fix(buggy, "Fix the total")
    buggy.fetch(issues="none")
    assert labeling.build(buggy.db)["heuristic"].tolist() == [1, 1, 1]
    with pytest.raises(InputError, match=r"need issues.*--labels heuristic,traced"):
        labeling.diff(buggy.db, labels="affected")
