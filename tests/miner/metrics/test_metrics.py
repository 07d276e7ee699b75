"""Every metric, on a history small enough to work out by eye."""

from math import log2, sqrt

import pytest

import miner
from fixtures.story import ANN, Story, source
from miner.code import COLUMNS, MAX_BYTES
from miner.metrics.blobs import measuring

BOB = "Bob Ray <bob@example.org>"
CAT = "Cat Fox <cat@example.org>"
BOT = "renovate[bot] <bot@example.org>"


@pytest.fixture(scope="module")
def story(tmp_path_factory):
    """Lines up to 1.1: Ann 30 + 2, Cat 10, Bob 8, a bot 1. During 1.1: 9 added, 2 deleted."""
    story = Story(tmp_path_factory.mktemp("story"))
    story.issue(1, "1.0")
    story.commit("Start", add=["A.java", "B.java", "Idle.java"], write={"README": "x\n" * 99})
    story.commit("More", {"A.java": source("A.java", 20)}, by=CAT)
    story.release("1.0")
    story.commit("P-1", {"A.java": source("A.java", 18) + source("new", 6)}, by=BOB)
    story.commit("Tweak", edit=["A.java"], by=ANN)
    story.commit("Tweak", edit=["A.java"], by="Ann Lee <ann@home.example.org>")
    story.commit("Bump", edit=["B.java"], by=BOT)
    story.release("1.1")
    story.commit("After the release", edit=["A.java", "Idle.java"], by="Dan Poe <dan@example.org>")
    story.fetch(metrics=["process", "blame"], releases=["1.1"])
    return story


def test_file_changed_by_two_people(story):
    assert story.metrics("1.1").loc[
        "A.java", "commits":"major_line_authors"
    ].to_dict() == pytest.approx(
        {
            "commits": 3,
            "lines_added": 8 / 9,
            "lines_deleted": 2 / 2,
            "churn": 10,
            "active_developers": 2,
            "distinct_developers": 3,
            "minor_contributors": 0,
            "ownership_ratio": 8 / 10,
            "owner_experience": 8 / 51,
            "committer_experience": sqrt(8 / 51 * 32 / 51),
            "major_contributors": 2,
            "commit_ownership": 2 / 3,
            "line_ownership": 12 / 26,
            "minor_line_authors": 0,
            "major_line_authors": 3,
        }
    )


def test_untouched_file_keeps_only_its_past_developers(story):
    idle = story.metrics("1.1").loc["Idle.java", list(miner.FILE_METRICS)]
    assert idle.to_dict() == dict.fromkeys(miner.FILE_METRICS, 0) | {"distinct_developers": 1}


def test_bot_changes_files_but_is_no_developer(story):
    columns = ["commits", "churn", "active_developers", "distinct_developers", "ownership_ratio"]
    assert story.metrics("1.1").loc["B.java", columns].tolist() == [1, 1, 0, 1, 0]


def test_minor_is_under_five_percent(tmp_path):
    story = Story(tmp_path)
    story.issue(1)
    story.commit("P-1", {"A.java": "", "B.java": ""})
    story.commit("Once", edit=["A.java", "B.java"], by=BOB)
    for _ in range(18):
        story.commit("Again", edit=["A.java", "B.java"])
    story.commit("Twice more", {"B.java": story.text("B.java") + "x\ny\n"})
    story.release("1.0")
    story.fetch(metrics=["blame"])
    columns = ["commits", "minor_contributors", "major_contributors", "minor_line_authors"]
    assert story.metrics("1.0")[columns].to_numpy().tolist() == [[20, 0, 2, 0], [21, 1, 1, 1]]


@pytest.mark.parametrize(
    ("other", "extra", "settings", "developers"),
    [
        ("Ann Lee <ann@home.example.org>", {}, "", 1),
        ("alee <ANN@example.org>", {}, "", 1),
        ("alee <al@example.org>", {}, "", 2),
        ("alee <al@example.org>", {".mailmap": f"{ANN} <al@example.org>\n"}, "", 1),
        ("alee <al@example.org>", {}, 'aliases = { alee = "Ann Lee" }', 1),
        ("Build Robot <ci@example.org>", {}, 'bots = ["ci@*"]', 1),
    ],
)
def test_one_person_is_one_developer(tmp_path, other, extra, settings, developers):
    story = Story(tmp_path)
    story.issue(1)
    story.commit("P-1", extra, add=["A.java"])
    story.commit("Again", edit=["A.java"], by=other)
    story.release("1.0")
    story.fetch(settings)
    assert story.metrics("1.0").loc["A.java", "distinct_developers"] == developers


def test_shared_first_name_or_placeholder_address_joins_nobody(tmp_path):
    story = Story(tmp_path)
    story.issue(1)
    story.commit("P-1", add=["A.java"], by="john <j@a.example.org>")
    for who in ("john <j@b.example.org>", "Ann Lee <none@none>", "Bob Ray <none@none>"):
        story.commit("Again", edit=["A.java"], by=who)
    story.release("1.0")
    story.fetch()
    assert story.metrics("1.0").loc["A.java", "distinct_developers"] == 4


def test_issue_metrics(tmp_path):
    root = "src/java/org/acme/shop"
    paths = [f"{root}/cart/A.java", f"{root}/cart/tax/B.java", f"{root}/pay/C.java"]
    story = Story(tmp_path)
    story.commit("Start", add=paths)
    story.release("1.0")
    story.branch("stable")
    story.issue(1, commenters=["rita", "jira-bot", "ann"])
    story.issue(2)
    story.commit("P-1", edit=paths)
    story.commit("P-1", {path: story.text(path) for path in paths}, on="stable")
    story.release("1.0.1", on="stable")
    story.commit("P-1, more", {"docs/notes.txt": "x\n" * 9}, edit=paths[:1])
    story.fetch()
    [found] = miner.issue_metrics(story.db).loc[:, "is_bug":].to_dict("records")
    entropy = -(0.5 * log2(0.5) + 2 * 0.25 * log2(0.25))
    assert found == {
        "is_bug": True,
        "files": 4,
        "components": 4,
        "subsystems": 3,
        "entropy": entropy,
        "commits": 2,
        "churn": 4,
        "discussion": 2,
    }
    assert set(miner.issue_files(story.db)["path"]) == {*paths, "docs/notes.txt"}


def test_files_that_cannot_be_measured_keep_their_rows(tmp_path, caplog):
    story = Story(tmp_path)
    story.issue(1)
    good = "class A {\n  int f(int x) { return x > 0 ? 1 : 0; }\n}\n"
    story.commit(
        "P-1", {"A.java": good, "Bad.java": "class { ) (\n", "Big.java": "x" * (MAX_BYTES + 1)}
    )
    story.release("1.0")
    story.fetch(metrics=["code"])
    files = story.metrics("1.0")
    assert set(COLUMNS) < set(files)
    assert files["MaxCyclomatic"].fillna(-1).to_dict() == {
        "A.java": 2,
        "Bad.java": -1,
        "Big.java": -1,
    }
    assert "2 of 3 (67%) of the product's files lack some code metrics" in caplog.text


def test_unchanged_files_are_measured_once(tmp_path, monkeypatch, rows):
    story = Story(tmp_path)
    story.issue(1)
    story.commit("P-1", add=["A.java", "B.java"])
    story.release("1.0")
    story.commit("Edit", edit=["A.java"])
    story.release("1.1")
    story.fetch(metrics=["code", "blame"])
    story.commit("Later", edit=["B.java"])
    story.release("1.2")
    asked = []
    monkeypatch.setattr(
        "miner.metrics.files.measuring", lambda r, b: asked.extend(b) or measuring(r, b)
    )
    story.fetch(metrics=["code", "blame"])
    assert len(asked) == 1
    assert rows(story.db, "select count(*) from code_metrics") == [(4,)]


def test_blame_passes_over_ignored_revisions(tmp_path):
    story = Story(tmp_path)
    story.issue(1)
    story.commit("P-1", {"A.java": "int a = 1;\nint b = 2;\nint c = 3;\n"})
    tidy = story.commit(
        "Tidy", {"A.java": "int a=1;\nint b = (2);\nint c = 3;\n"}, by="Bo Ng <b@x.org>"
    )
    story.release("1.0")
    story.fetch(metrics="blame")
    assert story.metrics("1.0")["line_ownership"].item() == pytest.approx(2 / 3)
    story.commit("Ignore", {".git-blame-ignore-revs": f"# Tidy\n{story.hash(tidy)}\n"})
    story.fetch(metrics="blame")
    assert story.metrics("1.0")["line_ownership"].item() == 1
