"""What spreadsheets, R and Windows do to a table, through every command that reads one."""

import openpyxl
import pytest

import labeling
from experiments.datasets import read_datasets
from miner.common.errors import InputError

EXPORT = "Issue key;Issue Type;Resolution;Created;Resolved;Affects Version/s;Summary\n"


@pytest.fixture
def mined(story):
    story.commit("Start", add=["A.java", "B.java", "C.java"])
    for number, release in enumerate(["1.0", "1.1", "1.2", "1.10"], 1):
        story.release(release)
        story.issue(number, release)
        story.commit(f"Fix P-{number}", edit=["B.java" if release == "1.2" else "A.java"])
    story.follow_up()
    story.fetch()
    return story


def saved(folder, rows, encoding="utf-8"):
    """As a workbook if a cell is a number, and otherwise with semicolons."""
    if any(isinstance(cell, float) for row in rows for cell in row):
        book = openpyxl.Workbook()
        for row in rows:
            book.active.append(row)
        book.save(folder / "t.xlsx")
        return folder / "t.xlsx"
    (folder / "t.csv").write_text("".join(";".join(row) + "\n" for row in rows), encoding)
    return folder / "t.csv"


def exported(folder, *issues, encoding="utf-8"):
    rows = [
        [f"P-{number}", kind, "Fixed", "2020-01-05 10:00", resolved, release, "Café – 5 €"]
        for number, (kind, resolved, release) in enumerate(issues, 1)
    ]
    return saved(folder, [EXPORT.strip().split(";"), *rows], encoding)


@pytest.mark.parametrize("missing", ["NA", "n/a", "-", "None", "<NA>", "NULL"])
def test_every_reader_knows_the_same_missing_values(mined, tmp_path, rows, missing):
    def traced(cell):
        fixes = [[cell, mined.hash(number)] for number in (2, 3, 4)]
        return labeling.trace(mined.db, fixes=saved(tmp_path, [["issue", "fix_commit"], *fixes]))

    assert traced(missing).equals(traced(""))
    types = saved(tmp_path, [["key", "type"], ["P-1", "bug"], ["P-2", missing]])
    labeling.import_oracle(types, mined.db)
    assert rows(mined.db, "select issue_key from oracle") == [("P-1",)]
    mined.fetch(issues=exported(tmp_path, ("Bug", missing, "1.0"), ("Bug", missing, missing)))
    assert rows(mined.db, "select count(*) from issue_versions") == [(1,)]


@pytest.mark.parametrize("release", ["1,2", 1.2])
def test_a_release_saved_as_a_number_is_that_release(mined, tmp_path, release):
    def scores(cell):
        rows = [["release", "path", "defective"], [cell, "A.java", "0"], [cell, "B.java", "1"]]
        return labeling.validate(saved(tmp_path, rows), mined.db).drop(columns="answers")

    assert scores(release).equals(scores("1.2"))
    assert not scores(release).equals(scores("1.0"))


@pytest.mark.parametrize(("one", "nine"), [("1,1", "1,9"), (1.1, 1.9)])
def test_a_number_that_may_have_lost_its_zero_is_refused(mined, tmp_path, one, nine):
    refused = pytest.raises(InputError, match=r"1\.1 as a number, so it may have been 1\.10")
    with refused:
        labeling.validate(saved(tmp_path, [["issue", "release"], ["P-4", one]]), mined.db)
    with refused:
        mined.fetch(issues=exported(tmp_path, ("Bug", "", nine), ("Bug", "", one)))
    header = ["release", "loc", "HeuBug", "RealBug"]
    with refused:
        read_datasets([saved(tmp_path, [header, [nine, "7", "1", "0"], [one, "9", "0", "1"]])])


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "cp1252"])
def test_each_usual_encoding_gives_the_same_labels(mined, tmp_path, encoding):
    mined.fetch(issues=exported(tmp_path, ("Bug", "2020-06-01 10:00", "1.0"), encoding=encoding))
    assert mined.defective("1.0") == {"A.java": 1}


@pytest.mark.parametrize(("word", "encoding"), [("Défaut", "cp1252"), ("Баг", "cp1251")])
def test_a_lost_letter_never_decides_a_label(mined, tmp_path, cli, word, encoding):
    with pytest.raises(InputError, match=r"line 2: .* not in UTF-8"):
        types = saved(tmp_path, [["key", "type"], ["P-1", word]], encoding)
        labeling.import_oracle(types, mined.db)
    (tmp_path / "t.csv").write_text(f"{EXPORT}P-1;{word};Fixed;2020-01-05;;1.0;\n", encoding)
    with pytest.raises(InputError, match=r"P-1: .* not in UTF-8"):
        mined.fetch(issues=tmp_path / "t.csv")
    (tmp_path / "t.toml").write_text(f'issues = "none"\nbug_types = ["{word}"]\n', encoding)
    words = "fetch", "--project", "P", "--db", mined.db, "--config", tmp_path / "t.toml"
    assert "not in UTF-8" in cli("miner", *words).stderr


@pytest.mark.parametrize("word", ["Regression", "Fault", "corrective"])
def test_an_unfamiliar_type_that_may_mean_a_bug_is_not_guessed(mined, tmp_path, word):
    types = saved(tmp_path, [["key", "type"], ["P-1", "Spike"], ["P-2", word]])
    with pytest.raises(InputError, match=f"line 3: cannot tell whether '{word}' means a bug"):
        labeling.import_oracle(types, mined.db)
