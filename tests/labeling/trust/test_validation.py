"""Scores are checked against counts made from the story."""

from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import binomtest
from sklearn.metrics import precision_recall_fscore_support

import labeling
from fixtures.story import Story
from labeling.tracing.given import Row
from labeling.trust.validation.scores import Scored, summarised
from miner.common.errors import InputError

SCORES = ["precision", "recall", "f"]


@pytest.fixture(scope="module")
def told(tmp_path_factory):
    """P-1 came in 1.1, with a backport, and lists 1.2. It is fixed in 1.3, beside a comment."""
    story = Story(tmp_path_factory.mktemp("told"))
    text = "// one\nint a = 1;\nint b = 1;\n"
    start = story.commit("Start", {"A.java": text}, add=["B.java"])
    story.release("1.0")
    story.branch("1.0.x")
    inducing = story.commit("Divide", {"A.java": text.replace("b = 1", "b = 1 / zero")})
    copy = story.pick(inducing, on="1.0.x")
    story.release("1.0.1", on="1.0.x")
    story.release("1.1")
    other = story.commit("Go on", edit=["B.java"])
    story.release("1.2")
    story.today += 1
    story.issue(1, "1.2")
    fix = story.commit("P-1", {"A.java": text.replace("one", "two")})
    story.release("1.3")
    story.follow_up()
    story.fetch()
    numbers = {"start": start, "inducing": inducing, "copy": copy, "other": other, "fix": fix}
    story.hashes = {name: story.hash(number) for name, number in numbers.items()}
    return story


@pytest.fixture
def answers(told, tmp_path):
    def write(text):
        (path := tmp_path / "answers.csv").write_text(text.format(**told.hashes))
        return path

    return write


def scores(told, path, **options):
    table = labeling.validate(path, told.db, **{"pydriller": False} | options)
    return {(r.measure, r.method): (r.precision, r.recall) for r in table.itertuples()}


def test_a_commit_and_its_backport_count_as_one(told, answers):
    path = answers("fix_commit,inducing_commit,r_szz\n{fix},{inducing} {copy},{start} {copy}\n")
    found = scores(told, path, pydriller=True)
    for method in ("traced", "traced, messages hidden", "newest blamed", "PyDriller"):
        assert found["inducing commits", method] == (1, 1)
        assert found["listed hashes", method] == (1, 0.5)
    assert found["inducing commits", "r_szz (stored)"] == (0.5, 1)
    assert found["(bug, release) pairs", "traced"] == (1, 1)
    assert found["(bug, release) pairs", "listed versions"] == (1, 0.5)


def test_an_issue_stands_for_its_fix(told, answers):
    found = scores(told, answers("issue,inducing_commit\np-1,{other}\n"))
    assert found["inducing commits", "traced"] == (0, 0)


@pytest.mark.parametrize(
    "text",
    [
        "fix_commit,path,line,is_fix\n{fix},A.java,1,0\n{fix},A.java,3,1\n",
        "fix_commit,path,line\n{fix},A.java,3\n",
        "fix_commit,path,line\n{fix},A.java,3.0\n",
    ],
)
def test_lines(told, answers, text):
    found = scores(told, answers(text))
    assert found["fix lines", "traced"] == (1, 1)
    assert found["fix lines", "all deleted lines"] == (0.5, 1)


@pytest.mark.parametrize(
    "text",
    [
        "issue,release\nP-1,1.1\nP-1,1.2.0\n",
        "issue,release,affected\nP-1,1.0,no\nP-1,1.1,yes\nP-1,1.2,yes\n",
    ],
)
def test_releases_of_bugs(told, answers, text):
    found = scores(told, answers(text))
    assert found["(bug, release) pairs", "traced"] == (1, 1)
    assert found["(bug, release) pairs", "listed versions"] == (1, 0.5)


def test_files_and_the_rows_that_cannot_be_scored(told, answers, cli):
    path = answers(
        "project,release,path,defective\nP,1.1,A.java,1\nP,1.2,A.java,1\nP,1.2,B.java,0\n"
        "Q,1.2,A.java,1\nP,7.0,A.java,1\nP,1.2,Gone.java,1\n"
    )
    found = scores(told, path)
    assert found["defective files", "traced"] == (1, 1)
    assert found["defective files", "affected"] == (1, 0.5)
    assert labeling.unscored_answers(path, told.db)["line"].tolist() == [5, 6, 7]
    done = cli("labeling", "validate", path, "--db", told.db)
    assert "1 not scored: its release matches no tag" in done.stderr
    assert done.exit_code == 0
    early = scores(told, path, rules=labeling.Rules(known_by="2020-01-02"))
    assert early["defective files", "traced"][1] == 0


@pytest.mark.parametrize(
    ("path", "scored"),
    [("src/main/org/lang/a/A.java", True), ("lang/a/A.java", True), ("a/A.java", False),
     ("other/A.java", False)],
)  # fmt: skip
def test_a_path_is_matched_by_its_ending_if_that_fits_one_file(story, tmp_path, path, scored):
    story.issue(1)
    story.commit("P-1", add=["src/org/lang3/a/A.java", "src/org/text/a/A.java"])
    story.release("1.0")
    story.fetch()
    (tmp_path / "files.csv").write_text(f"release,path,defective\n1.0,{path},0\n")
    assert labeling.unscored_answers(tmp_path / "files.csv", story.db).empty is scored


def test_titles_need_no_database(answers, tmp_path):
    path = answers("title,is_bug\nNullPointerException when closing,1\nImprove the javadoc,0\n")
    table = labeling.validate(path, tmp_path / "none.db").set_index("method")
    assert table["precision"].to_dict() == {"predicted": 1, "reported": 0.5}


def test_pydriller_is_left_out_without_the_repository(told, answers, caplog):
    away = told.repo.rename(told.folder / "away")
    try:
        found = scores(told, answers("fix_commit,inducing_commit\n{fix},{copy}\n"), pydriller=True)
    finally:
        away.rename(told.repo)
    assert ("inducing commits", "PyDriller") not in found
    assert "PyDriller is left out" in caplog.text


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("a,b\n1,2\n", "one of these sets of columns"),
        ("fix_commit,inducing_commit\nabcdef0,{start}\n", "No row could be scored"),
        ("fix_commit,path,line\n{fix},A.java,three\n", "line 2: 'three'"),
        ("release,path,defective\n1.1,A.java,perhaps\n", "'perhaps' is not a label"),
        ("issue,release,release\nP-1,1.1,1.2\n", "two columns"),
    ],
)
def test_faulty_answers_are_refused(told, answers, text, message):
    with pytest.raises(InputError, match=message):
        scores(told, answers(text))


def summary(pairs):
    row = Row(Path("a.csv"), 1, {})
    outcomes = (
        Scored(row, "", at, {1} if true else set(), {"": {1} if guess else set()})
        for at, (true, guess) in enumerate(pairs)
    )
    return summarised(outcomes).iloc[0]


@given(st.lists(st.tuples(st.booleans(), st.booleans()), max_size=30))
def test_scores_are_those_of_scikit_learn(pairs):
    pairs = [*pairs, (True, True)]
    expected = precision_recall_fscore_support(*zip(*pairs, strict=True), average="binary")
    assert np.allclose(summary(pairs)[SCORES].astype(float), expected[:3])


def test_an_interval_is_near_the_binomial_one():
    found = summary([(True, True)] * 140 + [(True, False)] * 60)
    expected = binomtest(140, 200).proportion_ci(method="wilson")
    assert [found["recall_low"], found["recall_high"]] == pytest.approx(expected, abs=0.01)
