import pytest

import labeling
from fixtures.story import Story
from labeling import Rules


@pytest.fixture
def story(tmp_path):
    """Five bugs came in three releases before their fix. P-6 lists none: its line came in 1.2."""
    story = Story(tmp_path)
    story.commit("Start", {"A.java": "int a = 1;\n", "B.java": ""})
    for minor in range(7):
        if minor == 2:
            story.commit("Write the faulty line", {"A.java": "int a = 1;\nint b = 0;\n"})
        if minor == 3:
            for number in range(1, 6):
                story.issue(number, "1.0")
                story.commit(f"P-{number}", edit=["B.java"])
        if minor == 6:
            story.issue(6)
            story.commit("P-6", {"A.java": "int a = 1;\nint b = 1;\n"})
        story.commit("Prepare", {"VERSION": f"1.{minor}"})
        story.release(f"1.{minor}")
        story.today += 1
    story.follow_up()
    story.issues.pop()
    story.issue(99, kind="Task")
    story.fetch()
    return story


@pytest.mark.parametrize(
    ("method", "releases"),
    [
        ("newest", ["1.5"]),
        ("proportion", ["1.3", "1.4", "1.5"]),
        ("szz", ["1.2", "1.3", "1.4", "1.5"]),
    ],
)
def test_estimates_are_stored_marked_and_off_by_default(story, rows, method, releases):
    assert labeling.estimate(story.db, method=method)["release"].tolist() == releases
    assert "A.java" not in story.defective("1.5")
    assert story.defective("1.5", rules=Rules(estimate=method)) == {"A.java": 1}
    labeling.build(story.db, rules=Rules(estimate=method))
    assert rows(story.db, "select release from labels where estimated") == [(r,) for r in releases]


def test_szz_needs_neither_git_nor_an_earlier_command(story):
    story.repo.rename(story.folder / "gone")
    assert story.defective("1.5", rules=Rules(estimate="szz")) == {"A.java": 1}


def test_score_hides_the_known_versions(story):
    scores = labeling.score_estimates(story.db, methods=["newest", "proportion"])
    # Each bug affected 1.0 to 1.2. With no earlier bug to learn from, both guess 1.2 alone.
    assert (
        scores[["bugs", "precision", "recall", "f1"]].to_numpy().tolist()
        == [[5, 1, 1 / 3, 0.5]] * 2
    )


def test_sweep_moves_one_rule_at_a_time(every_cause, cli, tmp_path):
    table = labeling.sweep(every_cause.db).set_index(["setting", "value"])
    assert table.loc[table["baseline"], "moved"].eq(0).all()
    assert table.loc[("window", "12"), ["heuristic", "moved"]].tolist() == [10, 1]
    assert table.loc[("affected", "line"), ["affected", "moved"]].tolist() == [6, 2]
    assert table.loc[("tests", "kept"), ["files", "moved"]].tolist() == [16, 2]
    cli("labeling", "sweep", "--db", every_cause.db, "--figure", tmp_path / "sweep.pdf")
    assert (tmp_path / "sweep.pdf").read_bytes().startswith(b"%PDF")


def test_issues_are_tied_to_the_release_after_which_their_fix_landed(story):
    landed = labeling.landed_fixes(story.db)
    assert set(landed[["release", "path"]].itertuples(index=False, name=None)) == {
        ("1.2", "B.java"),
        ("1.5", "A.java"),
    }
