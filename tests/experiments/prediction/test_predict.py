import io
import re

import pandas as pd
import pytest

import experiments
from labeling import Rules
from miner.common.errors import GitError, InputError


def printed(done):
    assert done.exit_code == 0, done.stderr
    return pd.read_csv(io.StringIO(done.stdout))


def test_fragile_files_come_first_with_their_reasons(lived, fragile, cli):
    done = cli("experiments", "predict", "--db", lived.db, "--format", "csv")
    files = printed(done)
    assert list(files) == ["project", "path", "risk", "lines", "reasons"]
    assert (len(files), set(files["path"][:3])) == (30, fragile)
    assert files["risk"].is_monotonic_decreasing
    assert files["risk"].between(0, 1, inclusive="neither").all()
    assert "list one of the last 4 releases" in done.stderr
    assert re.search(r"the top 10% held \d+% of the files later found defective", done.stderr)
    first, since = files.iloc[0], f"--since={lived.time(lived.today - 365)}"
    fixes = lived.git("log", "--oneline", since, "--grep=Fix", "main", "--", first["path"])
    assert first["reasons"].startswith(f"{len(fixes.splitlines())} fixes in the last year")
    assert first["lines"] == lived.text(first["path"]).count("\n")


@pytest.mark.parametrize("issues", ["tracker", "none"])
def test_nothing_later_changes_an_earlier_prediction(story, tell, fragile, issues):
    options = {"issues": "none"} if issues == "none" else {}
    tell(story, 8)
    wrong = story.commit("Fix P-1 again", edit=["src/util/util1.java"], day=story.today + 1)
    story.commit("P-900: guard", edit=["src/util/util2.java"])
    story.commit("P-901: guard", edit=["src/util/util3.java"])
    story.commit("Copy", {"new/core/core0.java": story.text("src/core/core0.java")})
    at = story.commit("Fix P-2 in the copy", edit=["new/core/core0.java"])
    story.branch("stable", at - 30)
    story.fetch(**options)
    before = experiments.predict(story.db), experiments.prediction_record(story.db)

    story.commit("Finish the move", delete=["src/core/core0.java"])
    story.commit("Begin again", add=["src/core/core0.java"])
    story.issue(900, "1.3")
    story.issue(901, "1.4", resolution="Duplicate", duplicates=[3])
    story.revert(wrong)
    story.pick(wrong - 1, on="stable")
    story.release("1.5.1", on="stable")
    story.commit("Rename", rename={"src/util/util9.java": "lib/Other.java"})
    story.commit("Rename back", rename={"lib/Other.java": "src/util/util9.java"})
    tell(story, 3, first=9)
    story.fetch(**options)
    pd.testing.assert_frame_equal(experiments.predict(story.db, at=story.hash(at)), before[0])
    then = experiments.prediction_record(story.db, at=story.hash(at)[:9])
    pd.testing.assert_frame_equal(then, before[1])
    assert len(then)
    assert not experiments.predict(story.db).equals(before[0])


def test_record_is_the_same_procedure_scored_on_later_bugs(lived):
    record = experiments.prediction_record(lived.db).set_index(["release", "ranking"])
    files = experiments.predict(lived.db, at="1.7")
    defective = files["path"].isin(lived.defective("1.7"))
    row = record.loc["1.7", "risk"]
    assert (row["labels"], row["trained_on"]) == ("affected", "affected")
    assert row["defective"] == defective.sum()
    assert row["top_10"] == pytest.approx(defective[:3].sum() / defective.sum())
    assert row["expected"] == round(files["risk"].sum(), 1)
    assert record.loc[("1.0", "risk"), "trained_on"] == "simple rule"
    assert record.loc[("1.0", "size"), "top_10"] == pytest.approx(0.1)  # every size ties
    assert "1.9" not in record.index


def test_record_is_scored_on_the_labels_of_an_export(story, tell):
    tell(story, 8)
    paths = [f"src/util/util{number}.java" for number in range(10, 15)]
    for number in (901, 902, 903, 904):
        story.issue(number, "1.1")
    story.commit("Fix P-901's comment", {paths[0]: f"// Note\n{story.text(paths[0])}"})
    story.revert(story.commit("Fix P-902", edit=[paths[1]]))
    story.branch("stable")
    story.commit("Fix P-903 on a branch alone", edit=[paths[2]], on="stable")
    story.release("1.7.1", on="stable")
    story.commit("Fix P-904", edit=[paths[3]])
    story.fetch()
    exported = story.defective("1.1")
    assert [path in exported for path in paths[:4]] == [False, False, True, True]
    record = experiments.prediction_record(story.db)
    assert set(record.loc[record["release"] == "1.1", "defective"]) == {len(exported)}

    story.fetch(releases="1.7")  # the others are no longer studied, and have no stored files
    pd.testing.assert_frame_equal(experiments.prediction_record(story.db), record)


def test_known_by_ranks_the_tip_of_that_day(lived):
    day = str(lived.time(91 * 8).date())
    tip = lived.git("rev-list", "-1", f"--before={day}T00:00Z", "main").strip()
    ranked = experiments.predict(lived.db, rules=Rules(known_by=day))
    assert ranked.equals(experiments.predict(lived.db, at=tip))
    with pytest.raises(InputError, match="is not before"):
        experiments.predict(lived.db, at="1.9", rules=Rules(known_by=day))


def test_a_commit_dated_1970_does_not_stop_learning(story, tell, cli):
    tell(story, 6)
    story.commit("Note", {"NOTES": "."}, day=-18262)
    tell(story, 1, first=6)
    story.fetch(issues="none")
    assert "It is learnt from" in cli("experiments", "predict", "--db", story.db).stderr


def test_git_alone_with_no_tag_is_enough(story, tell, fragile, cli):
    story.tag = lambda *_: None
    tell(story, 10)
    story.fetch(issues="none")
    done = cli("experiments", "predict", "--db", story.db, "--format", "csv", "--top", 3)
    assert set(printed(done)["path"]) == fragile
    assert "calls itself a fix" in done.stderr
    assert set(experiments.prediction_record(story.db)["labels"]) == {"predicted"}


def test_tracker_that_went_out_of_use_is_not_learnt_from(story, tell, cli):
    tell(story, 14)
    story.issues = story.issues[:20]
    story.fetch()
    assert "calls itself a fix" in cli("experiments", "predict", "--db", story.db).stderr


def test_short_history_says_so_and_uses_the_simple_rule(story, cli, tmp_path):
    story.issue(1)
    story.commit("Start", add=["Busy.java", "Idle.java", "Spelt.java"])
    story.commit("Fix P-1", edit=["Busy.java"])
    story.commit("Fix P-1's comment", {"Spelt.java": f"// Note\n{story.text('Spelt.java')}"})
    story.fetch(issues="none")
    page = tmp_path / "risk.html"
    done = cli("experiments", "predict", "--db", story.db, "--format", "csv", "--html", page)
    files = printed(done).set_index("path")
    assert "too little history" in done.stderr
    assert "too little history" in page.read_text()
    assert files.index[0] == "Busy.java"
    assert files.loc["Idle.java", "risk"] == files.loc["Spelt.java", "risk"]
    assert experiments.prediction_record(story.db).empty


def test_per_line_changes_the_order_alone(lived):
    files = experiments.predict(lived.db, per_line=True)
    assert (files["risk"] / files["lines"]).is_monotonic_decreasing
    usual = experiments.predict(lived.db)
    assert files.set_index("path").sort_index().equals(usual.set_index("path").sort_index())


def test_branch_keeps_to_its_own_files(lived):
    usual = experiments.predict(lived.db).set_index("path")["risk"]
    files = experiments.predict(lived.db, changed_by="topic").set_index("path")
    assert files.loc["src/core/New.java", "reasons"] == "new on the branch"
    assert files["risk"].drop("src/core/New.java").to_dict() == {
        "src/core/Moved.java": usual["src/core/core0.java"],
        "src/util/util5.java": usual["src/util/util5.java"],
    }
    assert experiments.predict(lived.db, changed_by="main~1").empty


@pytest.mark.parametrize("line", ["main", "develop"])
def test_branch_has_its_own_files_alone_after_its_base_moved_on(story, line):
    story.commit("Start", add=["A.java", "B.java"])
    story.release("1.0")
    story.fetch(issues="none")
    story.branch("develop")
    story.commit("Meanwhile", add=["C.java", "D.java"], edit=["B.java"], on=line)
    story.branch("topic", line)
    story.commit("Work", edit=["A.java", "C.java"], on="topic")
    story.commit("Later", edit=["D.java"], on=line)

    def listed():
        story.write()
        return experiments.predict(story.db, changed_by="topic").set_index("path")["reasons"]

    assert sorted(listed().index) == ["A.java", "C.java"]
    assert listed()["C.java"].startswith("new since")
    story.commit("Merge", merge="topic", on=line)
    assert sorted(listed().index) == ["A.java", "C.java"]


def test_a_commit_may_be_named_in_any_way(lived):
    ways = [{"at": "1.8"}, {"at": "1.8.0"}, {"at": "1.8^{}"}, {"releases": ["1.8"]}]
    first, *others = (experiments.predict(lived.db, **way) for way in ways)
    assert all(first.equals(other) for other in others)


@pytest.mark.parametrize(
    ("options", "said"),
    [
        ({"at": "nowhere"}, "no mined commit"),
        ({"at": "feature-1"}, "no mined commit"),
        ({"at": "--all"}, "no mined commit"),
        ({"at": ""}, "no mined commit"),
        ({"at": "topic"}, "--changed-by"),
        ({"at": "1.0", "releases": ["1.0"]}, "not both"),
        ({"changed_by": ""}, "no branch or commit"),
        ({"changed_by": "nowhere"}, "no branch or commit"),
    ],
)
def test_unusable_names_are_refused(lived, options, said):
    with pytest.raises(InputError, match=said):
        experiments.predict(lived.db, **options)


def test_page_is_self_contained_and_keeps_text_as_text(story, tell, tmp_path):
    tell(story, 6)
    story.commit("Add", add=["src/<script>alert(1)/a&b.java"])
    story.fetch()
    experiments.predict(story.db, html=tmp_path / "risk.html")
    page = (tmp_path / "risk.html").read_text("utf-8")
    assert "alert(1)/a" in page and "<script>alert" not in page
    assert not re.search(r"https?:|src=", page)
    with pytest.raises(InputError, match="database"):
        experiments.predict(story.db, html=story.db)


def test_what_cannot_be_ranked_is_named(story):
    story.commit("Start", add=["A.java"])
    story.release("1.0")
    story.commit("Move away", {"README": "Gone."}, delete=["A.java"])
    story.fetch(issues="none")
    with pytest.raises(InputError, match="no file to rank in P at"):
        experiments.predict(story.db)
    assert experiments.predict(story.db, at="1.0")["path"].tolist() == ["A.java"]
    story.repo.rename(story.folder / "elsewhere")
    with pytest.raises(GitError, match="miner fetch"):
        experiments.predict(story.db)
