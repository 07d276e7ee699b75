import sqlite3
from contextlib import closing
from dataclasses import fields

import pytest

import labeling
import miner
from fixtures.story import Story
from miner.project import Project
from miner.sharing import columns, public
from miner.sharing.copying import tables_of, unclassed
from miner.store.connection import connect

BOB = "Bob Raymond <braymond@corp.example>"
SETTINGS = """
bots = ["default", "Hal Robot"]
aliases = { "bobby@home.example" = "Bob Raymond" }
"""
SECRETS = [
    *("Ann Lee", "ann@example.org", "Raymond", "corp.example", "bobby", "Hal Robot", "Dee Fox"),
    *("dee@", "Carla Cruz", "rita", "ingrid", "raw record", "deleted secret", "own notes"),
]


@pytest.fixture(scope="module")
def mined(tmp_path_factory):
    story = Story(tmp_path_factory.mktemp("home"))
    story.commit("Start", add=["Cart.java", "Till.java"])
    story.commit("Discounts, with Ann Lee", edit=["Cart.java"], by=BOB)
    story.release("1.0")
    story.issue(1, "1.0", summary="Bob Raymond (bobby@home.example)", commenters=["Carla Cruz"])
    said = "Fix P-1 for Carla Cruz\n\nReviewed-by: Dee Fox <dee@else.example>"
    story.commit(said, edit=["Cart.java"], by="Bobby <bobby@home.example>")
    # The only keyword is in an address, which must not be what makes this a fix.
    story.commit("P-1: write to bugs@example.org", edit=["Till.java"])
    story.follow_up()
    story.fetch(SETTINGS, metrics=["process", "code", "blame"])
    for name, rater in (("ingrid.csv", None), ("sheet.csv", "Ingrid")):
        (sheet := story.folder / name).write_text("key,type\nP-1,bug\n")
        if rater:
            labeling.import_verdicts(sheet, story.db, rater=rater, column="type")
        else:
            labeling.import_oracle(sheet, story.db, column="type")
    labeling.build(story.db)
    with closing(sqlite3.connect(story.db, isolation_level=None)) as db:
        db.executescript(
            """pragma secure_delete = off;
            insert into tracker_records values ('P', 'jira', 'issue', '1', 'raw record');
            create table notes as select 'own notes' as text;
            create table gone as select 'deleted secret' as text;
            drop table gone;"""
        )
    miner.share(story.folder / "shared.db", story.db)
    return story, story.folder / "shared.db"


def test_every_column_and_setting_is_classed(tmp_path):
    """If this fails, class the new one in miner/sharing/columns.py or public.py."""
    with connect(tmp_path / "new.db", create=True) as db:
        assert unclassed(db) == []
        assert set(tables_of(db)) == {*columns.KEPT, *columns.DROPPED}
    classed = [*public.KEPT_SETTINGS, *public.SCRUBBED_SETTINGS, *public.DROPPED_SETTINGS]
    assert sorted(["key", *classed]) == sorted(field.name for field in fields(Project))


def test_unclassed_column_stops_the_copy(mined, tmp_path, monkeypatch):
    monkeypatch.delitem(columns.SCRUBBED, "comments")
    with pytest.raises(miner.DefectlabError, match=r"comments\.author"):
        miner.share(tmp_path / "copy.db", mined[0].db)
    assert list(tmp_path.iterdir()) == []


def test_no_byte_of_the_copy_names_anybody(mined):
    story, shared = mined
    secrets = [secret.lower().encode() for secret in (*SECRETS, story.folder.name)]
    original, copy = story.db.read_bytes().lower(), shared.read_bytes().lower()
    assert [secret for secret in secrets if secret not in original] == []
    assert [secret for secret in secrets if secret in copy] == []


@pytest.mark.parametrize("rules", [(), ("--preset", "yatish"), ("--fixes-by", "keywords")])
@pytest.mark.parametrize("level", ["file", "method", "line", "commit"])
def test_datasets_come_out_of_the_copy_with_no_git(mined, cli, monkeypatch, level, rules):
    monkeypatch.setenv("PATH", "")
    monkeypatch.setenv("DEFECTLAB_NO_CACHE", "1")
    story, shared = mined
    command = "export", "--level", level, "--labels", "heuristic,affected,traced", *rules
    ours, theirs = (cli("labeling", *command, "--db", db) for db in (story.db, shared))
    assert (ours.exit_code, ours.stdout) == (0, theirs.stdout)


def test_judgements_and_identities_survive(mined, dump, rows):
    story, shared = mined
    before, after = dump(story.db), dump(shared)
    assert before["labels"]
    for table in after.keys() - columns.SCRUBBED.keys() - columns.DROPPED:
        assert after[table] == before[table]
    assert rows(shared, "select name, person from people order by 1") == [
        ("name-1", "author-1"),
        ("name-2", "author-2"),
        ("name-3", "author-2"),
    ]
    assert rows(shared, "select rater, true_type from verdicts") == [("rater-1", "bug")]
    triggers = "select name from sqlite_master where type = 'trigger' order by 1"
    assert rows(shared, triggers) == rows(story.db, triggers)


def test_it_says_what_remains_and_replaces_nothing(mined, cli, tmp_path):
    story, shared = mined
    said = cli("miner", "share", tmp_path / "copy.db", "--db", story.db).stderr
    assert all(words in said for words in ("source code", "messages", "hashes", "notes"))
    for taken in (story.db, shared, story.issues_file):
        before = taken.read_bytes()
        assert "left as it is" in cli("miner", "share", taken, "--db", story.db).stderr
        assert taken.read_bytes() == before
    with pytest.raises(miner.DefectlabError, match="shared copy"):
        miner.fetch("P", shared, repo=story.repo, issues="none")


def test_other_projects_can_be_left_behind(story, tmp_path, dump):
    story.commit("Start", add=["A.java"])
    story.fetch(issues="none")
    miner.fetch("SECRET", story.db, repo=story.repo, issues="none")
    assert list(miner.share(tmp_path / "copy.db", story.db, "P")["project"]) == ["P"]
    assert b"SECRET" not in (tmp_path / "copy.db").read_bytes()


@pytest.mark.parametrize(
    ("place", "said"),
    [
        ("https://example.org/shop.git", "https://example.org/shop.git"),
        ("ann@example.org:team/shop.git", "ssh://example.org/team/shop.git"),
        ("ssh://ann@example.org/shop", "ssh://example.org/shop"),
        ("file:///home/ann/shop/", "shop"),
        ("/home/ann/shop.git", "shop.git"),
        (r"C:\Users\ann\issues.csv", "issues.csv"),
    ],
)
def test_places_lose_accounts_and_folders(place, said):
    assert public.public_place(place) == public.public_place(said) == said
