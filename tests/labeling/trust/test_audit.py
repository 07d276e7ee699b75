import numpy as np
import pandas as pd
import pytest

import labeling
from miner.common.errors import InputError


@pytest.fixture
def sound():
    random = np.random.default_rng(0)
    return pd.DataFrame(
        {
            "file": [f"src/F{number}.java" for number in range(60)],
            "loc": random.permutation(60) + 1,
            "edits": random.integers(1, 9, 60),
            "own_line": random.uniform(0.3, 0.9, 60),
            "minor_line": random.integers(0, 3, 60),
            "major_line": random.integers(1, 4, 60),
            "buggy": random.random(60) < 0.3,
        }
    )


@pytest.fixture
def findings(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def audit(frame, **how):
        frame.to_csv("data.csv", index=False, **how)
        return labeling.audit("data.csv")["finding"].tolist()

    return audit


def test_sound_dataset_has_no_findings(sound, findings):
    assert findings(sound) == []
    assert findings(sound, sep=";", decimal=",") == []


@pytest.mark.parametrize(
    ("fault", "finding"),
    [
        (lambda d: d.assign(devs=d["edits"]), "devs equals edits in all 60 rows."),
        (lambda d: d.assign(depth=4), "depth is always 4."),
        (
            lambda d: d.assign(
                own_line=d["own_line"].mask(d.index < 2, 1.5),
                minor_line=d["minor_line"].mask(d.index < 2, 0),
            ),
            "own_line is no share between 0 and 1 in 2 rows.",
        ),
        (
            lambda d: d.assign(
                own_line=d["own_line"].mask(d.index < 3, 1), minor_line=d["minor_line"] + 1
            ),
            "minor_line contradicts own_line in 3 of 60 rows.",
        ),
        (
            lambda d: pd.concat([d, d[:1].assign(file="X.java")]),
            "1 of 61 rows repeat another's metrics, 0 of",
        ),
        (
            lambda d: d.assign(file=d["file"].mask(d.index < 6, "test/" + d["file"])),
            "6 of 60 rows (10%) are tests.",
        ),
        (
            lambda d: d.assign(hits=d["buggy"] * d["loc"]),
            "hits is above zero just where buggy is set.",
        ),
        (
            lambda d: d.assign(loc=d["loc"].astype(str).mask(d.index == 1, "12 kB")),
            "Line 3, column loc: '12 kB' is not a finite number",
        ),
    ],
)
def test_planted_fault_is_the_one_finding(sound, findings, fault, finding):
    [found] = findings(fault(sound))
    assert found.startswith(finding)


def test_labels_are_compared_with_ours_by_cause(every_cause, cli, tmp_path):
    db = ("--db", every_cause.db)
    cli("labeling", "export", *db, "--preset", "yatish", "--layout", "yatish", "--out", tmp_path)
    done = cli("labeling", "audit", tmp_path / "p-1.0.csv", *db)
    assert done.exit_code == 0
    assert "1 defective only there: the release already contains the fix." in done.stdout
    assert "1 defective only here: the file was renamed." in done.stdout
    assert "contradicts" not in done.stdout


def test_published_faults_are_found_in_every_file(real_data, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    found = labeling.audit(sorted(real_data.glob("yatish/[gjl]*.csv")))
    for finding in ("ADEV equals COMM", "MINOR_LINE contradicts OWN_LINE"):
        assert found.loc[found["finding"].str.startswith(finding), "file"].nunique() == 11


def test_promises_header_names_the_project_the_release_and_the_class(sound, findings):
    promise = sound.drop(columns="file")
    for name, cells in (("name", sound["file"]), ("version", "1.0"), ("name", "shop")):
        promise.insert(0, name, cells, allow_duplicates=True)
    assert findings(promise) == []


def test_every_form_of_a_table_has_the_same_findings(sound, findings, tmp_path):
    faulty = pd.concat([sound, sound.head(1).assign(buggy=not sound["buggy"][0])])
    expected = findings(faulty)
    assert any("1 of them with different labels" in finding for finding in expected)
    (folder := tmp_path / "forms").mkdir()
    faulty.to_excel(folder / "a.xlsx", index=False)
    for name in ("b.csv.gz", "c.csv.zip"):
        faulty.to_csv(folder / name, index=False)
    head = "".join(f"@attribute {name} numeric\n" for name in faulty)
    rows = faulty.to_csv(index=False, header=False)
    (folder / "d.arff").write_text(f"@relation simulated\n{head}@data\n{rows}")
    by_file = labeling.audit(folder).groupby("file")["finding"].agg(list).to_dict()
    assert by_file == dict.fromkeys(["a.xlsx", "b.csv", "c.csv", "d.arff"], expected)


def test_a_row_of_totals_is_not_taken_for_a_file(sound, findings):
    with pytest.raises(InputError, match=r"line 62.*row of totals"):
        findings(pd.concat([sound, sound.head(1).assign(file="Total")]))


def test_a_point_beside_another_columns_decimal_comma_is_in_doubt(sound, findings):
    sound["loc"] = [f"1.{number:03}" for number in sound["loc"]]
    assert findings(sound) == []
    assert "could be read in two ways" in findings(sound, decimal=",")[0]


def test_a_dataset_that_lists_generated_code_is_compared_whole(story):
    story.commit("Start", {"Gen.java": "// Code generated by gen. DO NOT EDIT.\n"}, add=["A.java"])
    story.release("1.0")
    story.issue(1, "1.0")
    story.commit("Fix P-1", edit=["A.java"])
    story.fetch()
    assert labeling.export(story.db)["path"].tolist() == ["A.java"]
    (data := story.folder / "p-1.0.csv").write_text("file,loc,bug\nA.java,10,1\nGen.java,1,0\n")
    [finding] = labeling.audit(data, story.db)["finding"]
    assert "1 defective there, 1 here, 1 in both" in finding
