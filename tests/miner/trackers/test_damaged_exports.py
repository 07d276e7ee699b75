"""Exports among other files, cut short, or past a limit."""

import csv
import gzip
import io
import json
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from fixtures.standin import issue
from miner.common.errors import InputError
from miner.project import Project
from miner.trackers.exports import files, found, json_stream
from tests.miner.trackers.samples import (
    SERVER_CSV,
    TWO,
    workbook,
    xml,
    zipped,
)


def dated(name, day, **more):
    return {"name": name, "released": True, "releaseDate": day, **more}


ARCHIVE = {
    "P-1.json": json.dumps(issue("P-1", project={"id": "7"})),
    "project.json": json.dumps({"key": "P", "versions": [dated("1.0", "2019-12-01")]}),
    "other/project.json": json.dumps({"key": "Q", "versions": [dated("5.0", "2019-01-01")]}),
    "versions.json": json.dumps(
        {"values": [dated("2.0", "2020-06-01", projectId=7), dated("6", "2019-01-01", projectId=8)]}
    ),
    "index.json": json.dumps([{"key": "P-1", "fields": {"summary": "Fault 1"}}]),
    "fields.json": json.dumps([{"id": "summary", "name": "Summary"}]),
    "users.csv": "name,mail\nada,ada@example.invalid\n",
    "attachments/pom.xml": "<project><unclosed></project>",
    "attachments/bad.json": "{not JSON",
    "attachments/empty.json": "",
    "README.md": "An archive",
}


@pytest.fixture(params=["folder", "zip"])
def archived(request, tmp_path):
    def save(members):
        if request.param == "zip":
            (tmp_path / "archive").write_bytes(zipped(members))
        for name, text in members.items() if request.param == "folder" else ():
            (tmp_path / "archive" / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / "archive" / name).write_text(text)
        return tmp_path / "archive"

    return save


def test_side_files_give_their_versions_or_are_counted(fetch, archived, caplog):
    harvest = fetch(issues=[archived(ARCHIVE)])
    assert harvest.versions == [("1.0", True, "2019-12-01"), ("2.0", True, "2020-06-01")]
    assert fetch.numbers() == [1]
    assert "hold no issues: 6 (" in caplog.text


@pytest.mark.parametrize(
    ("name", "text"),
    [("2.json", json.dumps(TWO)[:-30]), ("2.xml", xml(2)[:-200]), ("2.csv", SERVER_CSV[:200])],
)
def test_a_damaged_export_is_no_side_file(fetch, archived, name, text):
    with pytest.raises(InputError, match=name):
        fetch(issues=[archived(ARCHIVE | {name: text})])


MANY = [issue(f"P-{n}", affects=["1.10"], summary=f'Café "{n}",\n😀') for n in range(1, 6)]
ROWS = [["Issue key", "Summary", "Issue Type", "Resolution", "Created", "Affects Version/s"]] + [
    [raw["key"], raw["fields"]["summary"], "Bug", "Fixed", "04/Oct/11 8:00 PM", "1.10"]
    for raw in MANY
]
csv.writer(TABLE := io.StringIO()).writerows(ROWS)
LINES = "".join(f"{json.dumps(raw, ensure_ascii=False)}\n" for raw in MANY)
FORMATS = {
    "array.json": json.dumps(MANY, ensure_ascii=False).encode(),
    "page.json": json.dumps({"issues": MANY, "total": 5}, indent=1).encode(),
    "lines.jsonl": LINES.encode(),
    "wide.jsonl": LINES.encode("utf-16"),
    "export.xml": xml(*range(1, 6)).encode(),
    "export.csv": TABLE.getvalue().encode(),
    "export.xlsx": workbook(ROWS),
    "lines.jsonl.gz": gzip.compress(LINES.encode()),
    "export.zip": zipped({"lines.jsonl": LINES}),
}


@pytest.mark.parametrize("name", FORMATS)
def test_a_cut_file_gives_an_error_or_the_whole_records_before_the_cut(tmp_path, name):
    def read(data):
        (tmp_path / name).write_bytes(data)
        files.read(tmp_path / name, Project(key="P"), held := found.Found("P"))
        return held.issues

    data = FORMATS[name]
    whole = read(data)
    assert len(whole) == 5
    for cut in [*Random(0).sample(range(len(data)), 150), *range(len(data) - 12, len(data))]:
        try:
            issues = read(data[:cut])
        except InputError:
            continue
        # Nothing tells a lone row that is cut in its last cell from one without a line break.
        if not (name == "export.csv" and len(issues) == 1):
            assert issues == whole[: len(issues)]


JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False) | st.text(),
    lambda values: st.lists(values) | st.dictionaries(st.text(max_size=3), values),
    max_leaves=12,
)


@given(st.lists(st.dictionaries(st.text(max_size=3), JSON, max_size=4)), st.sampled_from([None, 1]))
def test_streamed_json_is_what_the_standard_library_reads(items, indent):
    text = json.dumps({"before": 1, "issues": items, "after": "x" * 200}, indent=indent)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(json_stream, "_WINDOW", 32)
        read = list(json_stream.Values(io.StringIO(text), "issues"))
    assert read == [*items, {"before": 1, "issues": [], "after": "x" * 200}]


def test_what_people_paste_into_an_issue_does_not_spoil_its_export(fetch, saved):
    text = json.dumps([issue("P-1", description="PASTED")])
    fetch(issues=[saved(text.replace("PASTED", "a bell \a and half an emoji \\udc00"))])
    assert fetch.numbers() == [1]


@pytest.mark.parametrize("text", ['{"key": "%s"}', '[{"a": ["%s"]}]', "<rss><item>%s</item></rss>"])
def test_a_record_past_the_limit_is_refused(fetch, saved, text):
    with pytest.raises(InputError, match="limit of 32 MiB"):
        fetch(issues=[saved(text % ("x" * (found.MAX_RECORD + 2**18)))])


@pytest.mark.parametrize("text", [json.dumps(MANY), "[0,0,0,0]", xml(1, 2, 3, 4), TABLE.getvalue()])
def test_more_records_than_the_limit_are_refused(fetch, saved, text, monkeypatch):
    monkeypatch.setattr(found, "MAX_ISSUES", 3)
    with pytest.raises(InputError, match="limit of 3 records"):
        fetch(issues=[saved(text)])
