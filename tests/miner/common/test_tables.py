import csv
import gzip
import io
import zipfile
from datetime import datetime

import openpyxl
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from miner.common import tables
from miner.common.errors import InputError
from miner.common.inputs import only_input
from miner.common.output import to_csv, to_table
from miner.common.tables import delimited, read_table, workbook


def table(path):
    return read_table(path, lambda names: "issuekey" in names, "Issue key")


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


def as_csv(rows):
    csv.writer(text := io.StringIO()).writerows([["Issue key", "Note", "n"], *rows])
    return text.getvalue().encode()


def as_zip(rows):
    with zipfile.ZipFile(data := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("export/t.csv", as_csv(rows))
    return data.getvalue()


def as_xlsx(rows):
    book = openpyxl.Workbook()
    book.active.append(["Notes for the rater"])
    for title, state in (("Old", "hidden"), ("Issues", "visible")):
        sheet = book.create_sheet(title)
        sheet.sheet_state = state
        for row in [["A title"], [], ["Issue key", "Note", "n"], *rows * (state == "visible")]:
            sheet.append(row)
    book.save(data := io.BytesIO())
    return data.getvalue()


def as_arff(rows):
    head = "% A remark\n@RELATION r\n@attribute 'Issue key' string\n@attribute Note string\n"
    body = "".join(f"{key},{' '.join(note.split())!r},{n}\n" for key, note, n in rows)
    return f"{head}@attribute n{{0,1}}\n\n@data\n{body}".encode()


FORMATS = {
    "csv": as_csv,
    "utf-16": lambda rows: as_csv(rows).decode().encode("utf-16"),
    "gz": lambda rows: gzip.compress(as_csv(rows)),
    "zip": as_zip,
    "xlsx": as_xlsx,
    "arff": as_arff,
}


@pytest.mark.parametrize("form", FORMATS)
@settings(max_examples=12)
@given(notes=st.lists(st.text('a,"\né修'), min_size=1, max_size=4), share=st.floats(0, 1))
def test_a_cut_file_gives_an_error_or_whole_rows(tmp_path_factory, form, notes, share):
    rows = [[f"P-{n}", f"<{note}>", "1"] for n, note in enumerate(notes)]
    path, data = tmp_path_factory.mktemp("cut") / "t", FORMATS[form](rows)
    if form == "arff":
        rows = [[key, " ".join(note.split()), n] for key, note, n in rows]
    path.write_bytes(data)
    assert table(path).rows == rows
    for size in {int(share * len(data)), *range(len(data) - 8, len(data))}:
        path.write_bytes(data[:size])
        try:
            read = table(path).rows
        except InputError:
            continue
        assert read == rows[: len(read)]


def test_a_cut_that_cannot_be_seen_is_warned_of(tmp_path, caplog):
    for last, doubtful in (("1.10", False), ("1.1", True)):
        (tmp_path / "t.csv").write_text(f"Issue key,Version\nP-1,1.1\nP-2,1.10\nP-3,{last}")
        assert table(tmp_path / "t.csv").rows[-1] == ["P-3", last]
        assert ("line 4 has no line break" in caplog.text) == doubtful


@pytest.mark.parametrize("later", ["P-3,c\n", 'P-3,"c"\n'])
def test_an_unclosed_quote_is_an_error_that_names_its_line(tmp_path, later):
    (tmp_path / "t.csv").write_text(f'Issue key,Note\nP-1,"a\nb" \nP-2,"b\n{later}')
    with pytest.raises(InputError, match="line 4: a quoted cell"):
        table(tmp_path / "t.csv")


def test_a_workbooks_values_read_as_a_csv_files_would(tmp_path):
    rows = [["P-1", datetime(2020, 2, 1, 10), 12.0], [7, True, 0.25]]
    (tmp_path / "t.xlsx").write_bytes(as_xlsx(rows))
    read = table(tmp_path / "t.xlsx")
    assert read.rows == [["P-1", "2020-02-01 10:00:00", "12"], ["7", "TRUE", "0.25"]]
    assert read.lines == [4, 5]


def test_a_table_that_goes_on_in_another_sheet_is_refused(tmp_path):
    book = openpyxl.load_workbook(io.BytesIO(as_xlsx([["P-1", "a", 1]])))
    book.copy_worksheet(book["Issues"])
    book.save(tmp_path / "t.xlsx")
    with pytest.raises(InputError, match="sheets Issues and Issues Copy"):
        table(tmp_path / "t.xlsx")


def test_formatting_far_to_the_right_is_not_read(tmp_path):
    book = openpyxl.load_workbook(io.BytesIO(as_xlsx([["P-1", "a", 1]])))
    for row in range(1, 9):
        book["Issues"][f"XFD{row}"].number_format = "0.0"
    book.save(tmp_path / "t.xlsx")
    source = only_input(tmp_path / "t.xlsx")
    with source.bytes() as data, workbook.read(source, data, lambda row: "Note" in row) as found:
        assert (len(found.header), list(found.rows)) == (3, [(4, ["P-1", "a", "1"])])


@pytest.mark.parametrize(
    ("module", "limit"),
    [
        *((tables, name) for name in ("MAX_TABLE_BYTES", "MAX_ROWS", "MAX_COLUMNS", "MAX_CELLS")),
        (delimited, "MAX_ROW_CHARACTERS"),
        (workbook, "MAX_WORKBOOK_BYTES"),
    ],
)
def test_a_table_past_a_limit_is_refused(tmp_path, monkeypatch, module, limit):
    save = as_xlsx if module is workbook else as_csv
    (tmp_path / "t.csv").write_bytes(save([["P-1", "long\n" * 9, 1]] * 30))
    monkeypatch.setattr(module, limit, 2 if limit == "MAX_COLUMNS" else 25)
    with pytest.raises(InputError, match="the limit of"):
        table(tmp_path / "t.csv")


def test_a_sparse_arff_row_has_zeros_and_first_values(tmp_path):
    head = "@relation r\n@attribute 'Issue key' string\n@attribute n real\n@attribute bug {N,Y}\n"
    (tmp_path / "t.arff").write_text(head + "@data\n{0 'P, 1'}\n{0 P-2, 1 7,2 Y}\n")
    assert table(tmp_path / "t.arff").rows == [["P, 1", "0", "N"], ["P-2", "7", "Y"]]
