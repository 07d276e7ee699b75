import shutil

import pytest
from click.testing import CliRunner

import miner
from fixtures.simulation import KEY
from labeling.classification.review import import_verdicts
from labeling.classification.truth import import_oracle, issue_types
from labeling.cli.oracle import oracle
from miner.common.errors import InputError
from miner.common.options import Program
from miner.store import connection as store


@pytest.fixture(scope="module")
def mined(mine_simulated):
    return mine_simulated(commits=60, issues=50, files=10, releases=1)


@pytest.fixture
def db(mined, tmp_path):
    return shutil.copy(mined[1], tmp_path / "copy.db")


@pytest.fixture
def read(db, tmp_path):
    def read(text, **options):
        (tmp_path / "types.csv").write_text(text, encoding="utf-8", newline="")
        import_oracle(tmp_path / "types.csv", db, **options)
        return stored(db)

    return read


def stored(db):
    with store.connect(db) as database:
        return dict(database.execute("select issue_key, is_bug from oracle").fetchall())


@pytest.mark.parametrize(
    "text",
    [
        "ID,CLASSIFIED,TYPE\rSIM-1,BUG,RFE\rSIM-2,DESIGN_DEFECT,BUG\r",
        "Our types\n\nIssue key;Type\nsim-1;bug\n;\nSIM 2;New Feature\n",
        "key\treported type\ttype\n1\tTask\tDefect\nSIM–2\tBug\tnot a bug\n",
        "key,type,is_bug\nhttp://localhost/browse/SIM-1,Task,TRUE\nSIM-002,Bug,0.0\n",
        "key,type\nSIM-1,Bug\nSIM-2,Task\nSIM-1,defect\nSIM-3,?\nSIM-4,\n",
    ],
)
def test_any_table_of_key_and_type_gives_the_same_oracle(read, text):
    assert read(text) == {"SIM-1": 1, "SIM-2": 0}


@pytest.mark.parametrize("written", ["bgu", "bugs", "Bug fix", "yes", "0", "defekt"])
def test_a_type_that_may_mean_a_bug_is_never_taken_for_a_non_bug(read, db, written):
    with pytest.raises(InputError, match=f"line 3.*{written}"):
        read(f"key,type\nSIM-1,Bug\nSIM-2,{written}\n")
    assert not stored(db)


def test_reported_types_beside_true_ones_are_not_taken_for_them(read):
    text = "key,type,checked\nSIM-1,Task,Bug\nSIM-2,Bug,Task\n"
    with pytest.raises(InputError, match="type, checked"):
        read(text)
    assert read(text, column="Checked") == {"SIM-1": 1, "SIM-2": 0}


def test_conflicting_rows_import_nothing(read, db):
    with pytest.raises(InputError, match=r"SIM-1, lines 2 and 4"):
        read("key,type\nSIM-1,Bug\nSIM-2,Bug\nsim-1,Task\n")
    assert not stored(db)


def test_everything_doubtful_is_reported(read, caplog):
    found = read("key,type\nSIM-1,Spike\nSIM-999,Bug\nOTHER-1,Bug\nSIM-2,\n")
    assert found == {"SIM-1": 0, "SIM-999": 1}
    for named in ("Spike", "SIM-999", "'OTHER-1', line 4", "SIM-2"):
        assert named in caplog.text


def test_a_second_file_adds_and_reports_what_it_overturns(read, caplog):
    read("key,type\nSIM-1,Bug\nSIM-2,Bug\n")
    assert read("key,type\nSIM-1,Task\n") == {"SIM-1": 0, "SIM-2": 1}
    assert "conflict with the oracle so far, and replace it: 1 (SIM-1)" in caplog.text
    with pytest.raises(InputError, match="gives no type"):
        read("key,type\nOTHER-1,Bug\n", replace=True)
    assert read("key,type\nSIM-3,Bug\n") == {"SIM-1": 0, "SIM-2": 1, "SIM-3": 1}
    assert read("key,type\nSIM-3,Bug\n", replace=True) == {"SIM-3": 1}


def test_planted_mistakes_are_found_and_survive_a_fetch(mined, db):
    project, _ = mined
    import_oracle(project.oracle_file, db)
    miner.fetch(KEY, db)
    planted = {
        issue["key"]
        for issue in project.issues
        if (issue["fields"]["issuetype"]["name"] == "Bug")
        != (project.true_types[issue["key"]] == "Bug")
    }
    assert planted
    assert set(issue_types(db).query("mislabelled")["key"]) == planted


def test_herzig_for_another_project_says_how_to_make_an_oracle(db):
    result = CliRunner().invoke(Program(commands=[oracle]), ["oracle", "herzig", "--db", str(db)])
    assert result.exit_code == 1
    assert "labeling review" in result.stderr


@pytest.mark.parametrize(
    ("key", "export", "bugs", "mislabelled"),
    [("JCR", "JCR.jsonl", 1213, 302), ("LUCENE", "LUCENE.xml", 1037, 359)],
)
def test_herzigs_counts(real_data, mined, tmp_path, monkeypatch, key, export, bugs, mislabelled):
    monkeypatch.setenv("DEFECTLAB_MIRROR", str(real_data))
    db, config = tmp_path / "db", tmp_path / "tags.toml"
    # Only the issues matter here, so the simulated history stands in for theirs.
    config.write_text("key_patterns = ['case ([0-9]+)']\ntags = { '1.4' = 'sim-1.0.0' }")
    issues = real_data / "issues" / export
    miner.fetch(key, db, repo=mined[0].repo, issues=issues, metrics="process", config=config)
    row = import_oracle("herzig", db).iloc[0]
    assert row[["reported", "classified", "mislabelled"]].tolist() == ["bug", bugs, mislabelled]


def test_the_oracle_and_verdicts_follow_the_projects_bug_types(story, tmp_path):
    story.commit("Start", add=["A.java"])
    story.release("1.0")
    story.issue(1)
    story.issue(2, kind="Incident")
    story.commit("Fix P-1", edit=["A.java"])
    story.fetch()
    sheet = tmp_path / "types.csv"
    sheet.write_text("key,verdict\nP-1,Incident\n")
    import_oracle(sheet, story.db)
    sheet.write_text("key,verdict,rater\nP-2,incident,ana\nP-2,ｂｕｇ,ben\n", encoding="utf-8")
    import_verdicts(sheet, story.db)
    assert stored(story.db) == {"P-1": False}
    story.fetch('bug_types = ["Bug", "Incident"]')
    assert stored(story.db) == {"P-1": True, "P-2": True}
    story.fetch('bug_types = ["Bug"]')
    assert stored(story.db) == {"P-1": False}
