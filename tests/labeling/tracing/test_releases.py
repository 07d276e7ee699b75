"""Which releases hold a bug, how likely that is, and how it is scored."""

import pandas as pd
import pytest
from sklearn.metrics import matthews_corrcoef

import labeling
from experiments.datasets.files import read_datasets
from labeling import Rules
from labeling.tracing.ranking import Candidate
from labeling.tracing.tracer import Trace
from miner.common.errors import InputError

FAULT = "total = sum - tax;\n"


@pytest.fixture
def branched(story):
    """The bug comes in 1.1. Its fix is backported to 1.1.2, but not to the line of 1.2."""
    story.commit("Start", add=["A.java", "B.java"])
    story.release("1.0")
    story.cause = story.commit("Add totals", {"A.java": story.text("A.java") + FAULT})
    story.release("1.1")
    story.branch("1.1.x")
    story.commit("Work", edit=["B.java"], on="1.1.x")
    story.release("1.1.1", on="1.1.x")
    story.commit("More work", {"C.java": "class C {}\n"})
    story.release("1.2")
    story.issue(1)
    fixed = story.text("A.java").replace("sum - tax", "sum + tax")
    story.fix = story.commit("P-1 Add the tax", {"A.java": fixed})
    story.pick(story.fix, on="1.1.x")
    story.release("1.1.2", on="1.1.x")
    story.release("1.3")
    story.fetch()
    return story


def with_suspects(monkeypatch, story, first, cause):
    suspects = [Candidate(0, first, (), False), Candidate(story.cause - 1, cause, (), True)]
    monkeypatch.setattr(Trace, "candidates", suspects)


def test_every_release_without_the_fix_patches_too(branched, cli):
    found = labeling.trace_releases(branched.db)
    assert set(found.query("holds")["release"]) == {"1.1", "1.1.1", "1.2"}
    assert set(found["release"]) <= {"1.0", "1.1", "1.1.1", "1.2"}
    assert set(found["fix_commit"]) == {branched.hash(branched.fix)}
    printed = cli("labeling", "trace", "--releases", "--db", branched.db).stdout.splitlines()
    assert printed[0] == "project,issue,fix_commit,release,tag,probability,holds"
    assert len(printed) == len(found) + 1


def test_a_given_fix_knows_its_backport(branched, tmp_path):
    (tmp_path / "fixes.csv").write_text(f"fix_commit\n{branched.hash(branched.fix)[:9]}\n")
    found = labeling.trace_releases(branched.db, fixes=tmp_path / "fixes.csv")
    assert set(found.query("holds")["release"]) == {"1.1", "1.1.1", "1.2"}


@pytest.mark.parametrize(("confidence", "holds"), [(50, False), (40, True), (0, True)])
def test_a_release_has_the_sum_of_its_suspects(branched, monkeypatch, confidence, holds):
    with_suspects(monkeypatch, branched, 0.36, 0.54)
    rules = Rules(confidence=confidence)
    found = labeling.trace_releases(branched.db, rules=rules).set_index("release")
    assert found["probability"].to_dict() == {"1.0": 0.4, "1.1": 1, "1.1.1": 1, "1.2": 1}
    assert found.loc["1.0", "holds"] == holds
    assert bool(branched.defective("1.0", "traced", rules)) == holds


def test_a_labels_probability_is_the_product_of_three(story, monkeypatch, tmp_path):
    story.commit("Start", add=["A.java", "B.java", "C.java"])
    story.release("1.0")
    story.cause = story.commit("Work", edit=["A.java", "B.java"])
    story.release("1.1")
    for number in (1, 2):
        story.issue(number)
        added = {"A.java": 4 * f"first({number});\n", "B.java": f"second({number});\n"}
        story.commit(f"P-{number}", {path: story.text(path) + new for path, new in added.items()})
    story.fetch()
    (tmp_path / "types.csv").write_text("issue,is_bug\nP-1,1\nP-2,1\n")
    labeling.import_oracle(tmp_path / "types.csv", story.db)
    with_suspects(monkeypatch, story, 0.2, 0.8)

    files = labeling.export(story.db, probability=True).set_index(["release", "path"])
    assert files["traced_probability"].to_dict() == {
        ("1.0", "A.java"): pytest.approx(1 - 0.8**2),
        ("1.0", "B.java"): pytest.approx(1 - 0.9**2),
        ("1.0", "C.java"): 0,
        ("1.1", "A.java"): 1,
        ("1.1", "B.java"): 1 - 0.5**2,
        ("1.1", "C.java"): 0,
    }
    assert "traced_probability" not in labeling.export(story.db)
    steps = labeling.explain("B.java", "1.0", story.db, labels="traced").dropna(subset="issue")
    assert steps[["p_bug", "p_file", "p_release"]].to_numpy().tolist() == [[1, 0.5, 0.2]] * 2
    with pytest.raises(InputError, match="for files"):
        labeling.export(story.db, level="line", probability=True)


def test_explain_says_the_three_parts(branched, cli):
    options = "--release", "1.1", "--labels", "traced", "--db", branched.db
    said = cli("labeling", "explain", "A.java", *options).stdout
    assert "× this file at fault 100% × in this release 100%" in said


def test_a_study_takes_no_probability_for_a_metric(branched, tmp_path):
    rows = labeling.export(branched.db, probability=True, follow_up=True)
    rows.assign(incomplete=False).to_csv(tmp_path / "files.csv", index=False)
    datasets, _ = read_datasets([tmp_path / "files.csv"])
    metrics = {name for dataset in datasets for name in dataset.columns}
    assert "commits" in metrics
    assert not {"traced_probability", "bugs_shown"} & metrics


def test_validating_releases_by_their_fix(branched, tmp_path):
    fix = branched.hash(branched.fix)
    truth = {"1.0": 0, "1.1": 0, "1.1.1": 1, "1.2": 1, "1.3": 0}
    table = pd.DataFrame({"fix_commit": fix, "release": list(truth), "affected": truth.values()})
    table.to_csv(tmp_path / "ran.csv", index=False)
    scores = labeling.validate(tmp_path / "ran.csv", branched.db).set_index("method")
    for method, guessed in {
        "traced": [0, 1, 1, 1, 0],
        "newest blamed": [0, 1, 1, 1, 0],
        "every earlier release": [1, 1, 1, 1, 0],
    }.items():
        expected = matthews_corrcoef(list(truth.values()), guessed)
        assert scores.loc[method, "mcc"] == pytest.approx(expected)
        assert scores.loc[method, "first_right"] == 0

    table.assign(affected=[0, 1, 1, 1, 0]).to_csv(tmp_path / "ran.csv", index=False)
    scores = labeling.validate(tmp_path / "ran.csv", branched.db).set_index("method")
    assert scores["first_right"][["traced", "every earlier release"]].tolist() == [1, 0]
