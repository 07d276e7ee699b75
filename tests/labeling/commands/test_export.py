import io

import pandas as pd
import pytest

import miner
from miner.common.tables import read_table


def test_default_layout(every_cause, cli):
    files = pd.read_csv(io.StringIO(cli("labeling", "export", "--db", every_cause.db).stdout))
    assert list(files.columns[:13]) == ["project", "release", "path", *miner.FILE_METRICS]
    assert list(files.columns[-3:]) == ["heuristic_bugs", "affected_bugs", "incomplete"]
    assert files.set_index("path").loc[
        "old/Cart.java", ["CountDeclMethod", "affected_bugs"]
    ].tolist() == [3, 1]


def test_yatish_layout_has_only_published_columns(every_cause, cli, real_data):
    printed = cli("labeling", "export", "--db", every_cause.db, "--layout", "yatish").stdout
    ours = pd.read_csv(io.StringIO(printed))
    published = pd.read_csv(real_data / "yatish/lucene-2.3.0.csv", nrows=1)
    assert set(ours) <= set(published)
    assert set(published.columns[-15:]) <= set(ours)
    assert ours["RealBug"].sum() == 4


def test_path_never_becomes_a_spreadsheet_formula(story, cli, tmp_path):
    paths = ["'=quoted.java", "=1+1.java", "@cmd.java"]
    story.issue(1)
    story.commit("P-1", add=paths)
    story.release("1.0")
    story.fetch()
    cli("labeling", "export", "--db", story.db, "--out", tmp_path)
    assert pd.read_csv(tmp_path / "p-1.0.csv")["path"].tolist() == [f"'{path}" for path in paths]
    table = read_table(tmp_path / "p-1.0.csv", lambda names: "path" in names, "path")
    assert [row[2] for row in table.rows] == paths


@pytest.mark.parametrize("layout", ["default", "yatish"])
def test_only_an_earlier_export_is_replaced(every_cause, cli, tmp_path, layout):
    command = "labeling", "export", "--db", every_cause.db, "--out", tmp_path
    assert cli(*command, "--layout", layout).exit_code == 0
    assert cli(*command).exit_code == 0
    annotated = (tmp_path / "p-1.0.csv").read_text().replace("\n", ",notes\n")
    (tmp_path / "p-1.0.csv").write_text(annotated)
    assert "left as it is" in cli(*command).stderr
    assert (tmp_path / "p-1.0.csv").read_text() == annotated


def test_labelings_are_those_asked_for(every_cause, cli):
    printed = cli(
        "labeling", "export", "--db", every_cause.db, "--labels", "traced,affected"
    ).stdout
    assert printed.partition("\n")[0].endswith("folder_fixes,affected_bugs,traced_bugs,incomplete")
