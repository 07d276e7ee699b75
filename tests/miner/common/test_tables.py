import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from miner.common.errors import InputError
from miner.common.inputs import read_text
from miner.common.output import to_csv, to_table
from miner.common.tables import read_table


def table(path):
    return read_table(path, lambda names: "issuekey" in names, "Issue key")


@pytest.mark.parametrize(
    ("text", "encoding"),
    [("修复", "utf-8"), ("Ã©", "utf-8-sig"), ("修复", "utf-16"), ("Café – 5 €", "cp1252")],
)
def test_rare_letters_among_ascii_survive(tmp_path, text, encoding):
    whole = "plain,row\n" * 500 + text
    (tmp_path / "t.csv").write_text(whole, encoding=encoding, newline="")
    assert read_text(tmp_path / "t.csv") == whole


@pytest.mark.parametrize("separator", ",;\t|^")
@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
def test_file_as_people_save_it(tmp_path, separator, ending):
    lines = ["My export", "", "ISSUE KEY,Note,", 'P-1, "two\nlines"', ",", "P-2", ""]
    (tmp_path / "t.csv").write_text(ending.join(lines).replace(",", separator), newline="")
    assert table(tmp_path / "t.csv").rows == [["P-1", "two\nlines"], ["P-2", ""]]


def test_unquoted_separator_is_an_error_that_names_the_line(tmp_path):
    (tmp_path / "t.csv").write_text("Issue key,Note\nP-1,one,two\n")
    with pytest.raises(InputError, match="line 2"):
        table(tmp_path / "t.csv")


@given(st.text("'=+-@a,\"é", min_size=1))
def test_text_is_no_formula_and_reads_back(tmp_path_factory, text):
    path = tmp_path_factory.mktemp("csv") / "t.csv"
    path.write_text(to_csv(pd.DataFrame({"Issue key": [text], "n": [-1]})), encoding="utf-8")
    assert pd.read_csv(path, dtype=str).iloc[0, 0][0] not in "=+-@"
    assert table(path).rows == [[text, "-1"]]


def test_table_shows_no_control_characters():
    assert (
        to_table(pd.DataFrame({"a": ["x\x1b[2J\ny"], "n": [0.5]}))
        == "a            n\nx [2J y  0.500\n"
    )
