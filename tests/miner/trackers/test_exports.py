import csv
import gzip
import io
import json
import zipfile
from datetime import datetime
from random import Random

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from fixtures.standin import StandIn, issue
from miner import trackers
from miner.common.errors import InputError
from miner.project import Project
from miner.trackers.exports import files, found, jira_xml, json_stream

ONE, TWO = issue("P-1", affects=["1.0", "1.1"], comments=1), issue("P-2")

ITEM = """<item><link>{link}</link><key id="{number}">P-{number}</key><summary>Café</summary>
<type id="1">Bug</type><status>Closed</status><resolution id="{resolution}">Fixed</resolution>
<reporter accountid="ada">Ada</reporter><created>Di, 4 Okt 2011 10:00:00 +0200</created>
<version>1.0</version><version>1.10</version><fixVersion>2.0</fixVersion>
<comments><comment created="Wed, 5 Oct 2011 10:00:00 +0000">Hello</comment></comments></item>"""

SERVER_CSV = """Summary,Issue key,Issue id,Issue Type,Status,Resolution,Reporter,Created,\
Affects Version/s,Affects Version/s,Fix Version/s,Comment,Comment
Café,P-1,11,Bug,Closed,Fixed,ada,04/Oct/11 8:00 AM,1.0,1.10,2.0,"05/Oct/11 10:00 AM;bo;a;b
c",
Open,P-2,12,Bug,Open,,,05/Oct/11 8:00 PM,,,,,
"""
CLOUD_CSV = """\ufeffSummary;Issue key;Issue id;Issue Type;Status;Resolution;Reporter;Reporter Id;\
Created;Affects versions;Affects versions;Fix versions;Comment
Café;P-1;11;Bug;Closed;Fixed;Ada L.;ada;10/4/2011 8:00;1.0;1.10;2.0;"05/Oct/11 10:00 AM;bo;a"
Open;P-2;12;Bug;Open;Unresolved;;;10/25/2011 20:00;;;;
"""


def xml(*numbers, total=None, link="https://jira.example.invalid/browse/P-1"):
    items = (ITEM.format(number=n, link=link, resolution=1 if n == 1 else -1) for n in numbers)
    return f'<rss><channel><issue total="{total or len(numbers)}"/>{"".join(items)}</channel></rss>'


@pytest.fixture
def saved(tmp_path):
    def save(text, name="export", encoding="utf-8"):
        (tmp_path / name).write_text(text if isinstance(text, str) else json.dumps(text), encoding)
        return tmp_path / name

    return save


@pytest.mark.parametrize(
    "text",
    [
        json.dumps({"total": 2, "issues": [ONE, TWO]}, indent=2),
        json.dumps([{"issues": [ONE]}, {"issues": [TWO]}]),
        f"\n{json.dumps(TWO)}\n\n{json.dumps(ONE)}\n",
        json.dumps(ONE, indent=1) + json.dumps(TWO, indent=1),
    ],
)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_every_json_layout_gives_the_same_rows(fetch, saved, text, encoding):
    fetch(issues=[saved(text, encoding=encoding)])
    assert fetch.numbers() == [1, 2]
    assert fetch.rows() == fetch.afresh(issues=[saved([ONE, TWO])])


@pytest.mark.parametrize("text", [xml(1, 2), SERVER_CSV, CLOUD_CSV])
def test_xml_and_csv_keep_every_version_and_comment(fetch, saved, text):
    fetch(issues=[saved(text)])
    assert fetch.sql("select summary, reporter, created from issues where key = 'P-1'") == [
        ("Café", "ada", "2011-10-04T08:00:00Z")
    ]
    assert fetch.sql("select resolution from issues") == [("Fixed",), (None,)]
    assert fetch.sql("select relation, version from issue_versions where issue_key = 'P-1'") == [
        ("affects", "1.0"),
        ("affects", "1.10"),
        ("fixes", "2.0"),
    ]
    assert fetch.sql("select created from comments where issue_key = 'P-1'") == [
        ("2011-10-05T10:00:00Z",)
    ]


@pytest.mark.parametrize("names", [("a.json", "b.json"), ("b.json", "a.json")])
def test_overlapping_files_give_each_issues_latest_state(fetch, saved, tmp_path, names, caplog):
    later = {"updated": "2021-01-01T00:00:00.000+0000"}
    saved([ONE, TWO, issue("OLD-3"), issue("P-4")], names[0])
    moved_in, moved_out = issue("P-3", **later) | {"key": "P-7"}, issue("OTHER-4", **later)
    saved([issue("P-1", summary="Edited", **later), moved_in, moved_out], names[1])
    fetch(issues=[tmp_path])
    assert fetch.sql("select key, summary from issues") == [
        ("P-1", "Edited"),
        ("P-2", "Fault 2"),
        ("P-7", "Fault 3"),
    ]
    assert fetch.sql("select alias, issue_key from issue_aliases") == [("OLD-3", "P-7")]
    assert "1 of OTHER" in caplog.text


def test_a_saved_version_list_dates_the_versions_of_an_xml_export(fetch, saved):
    versions = saved([{"name": "1.0", "released": True, "releaseDate": "2011-01-01"}], "v.json")
    harvest = fetch(issues=[saved(xml(1)), versions])
    assert harvest.versions[:2] == [("1.0", True, "2011-01-01"), ("1.10", None, None)]


@pytest.mark.parametrize(
    "text",
    [
        xml(1, total=2),
        json.dumps({"total": 2, "issues": [ONE]}),
        json.dumps({"isLast": False, "nextPageToken": "t", "issues": [ONE]}),
        "Issue key,Issue Type,Resolution,Created\n"
        + "".join(f"P-{n},Bug,Fixed,2020-01-01\n" for n in range(1000)),
    ],
    ids=["xml", "server page", "cloud page", "csv"],
)
def test_an_export_that_is_cut_short_is_reported(fetch, saved, text, caplog):
    fetch(issues=[saved(text)])
    assert "cut short" in caplog.text


def test_pages_that_add_up_are_not_reported(fetch, saved, caplog):
    fetch(issues=[saved(xml(1, total=2), "a"), saved(xml(2, total=2), "b")])
    assert not caplog.text


def test_half_of_an_emoji_does_not_stop_the_import(fetch, saved):
    fetch(issues=[saved([issue("P-1", summary="Café \ud83d")])])
    assert fetch.sql("select summary from issues") == [("Café ?",)]


def test_cells_that_were_retyped_keep_their_meaning(fetch, saved):
    rows = """P-1,BUG.,ｆixed,2020-01-01,"1,2"
        P-2,bug,done,2020-01-01,"1.0, 1.1"
        P-3,Bug,,2020-01-01,"Red, 2"
    """
    fetch(
        issues=[saved(f"Key,Type,Resolution,Created,Affects version\n{rows}", encoding="utf-8-sig")]
    )
    assert fetch.sql("select type, resolution from issues") == [
        ("Bug", "Fixed"),
        ("Bug", "Done"),
        ("Bug", None),
    ]
    assert fetch.sql("select version from issue_versions") == [
        ("1.2",),
        ("1.0",),
        ("1.1",),
        ("Red, 2",),
    ]


def test_ids_that_a_spreadsheet_rounded_do_not_merge_issues(fetch, saved):
    rows = "".join(f"P-{n},1.28E+07,Bug,Fixed,2020-01-01\n" for n in (1, 2))
    fetch(issues=[saved(f"Issue key,Issue id,Issue Type,Resolution,Created\n{rows}")])
    assert fetch.numbers() == [1, 2]


def test_only_a_web_address_is_kept_as_a_link(fetch, saved):
    fetch(issues=[saved(xml(1, link="javascript:alert(1)"))])
    assert fetch.sql("select url from issues") == [(None,)]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('<!DOCTYPE rss [<!ENTITY a "aa"><!ENTITY b "&a;&a;">]><rss>&b;</rss>', "entities"),
        (f'<!--{" " * 40000}--><!DOCTYPE rss [<!ENTITY a "aa">]><rss>&a;</rss>', "entities"),
        (xml(1, 2)[:-40], "not valid XML"),
        ("<html><body>Log in</body></html>", "not Jira's XML"),
        (json.dumps(ONE) + "\n" + json.dumps(TWO)[:-9], "line 2 is not valid JSON"),
        ('{"errorMessages": ["No"]}', "no Jira issues"),
        ('{"key": "P-1", "fields": {"summary": "Only this"}}', "P-1 has no 'issuetype'"),
        (json.dumps([issue("Q-1")]), "no issue of P, but 1 of Q"),
        ("[" * 100_000, "nested too deeply"),
        ("<rss>" + "<a>" * 100_000, "nested too deeply"),
        ('<?xml version="1.0" encoding="Shift_JIS"?><rss/>', "save it as UTF-8"),
        (f"[{'1' * 5000}]", "number is too long"),
        (json.dumps([ONE, TWO])[:-1], "not valid JSON"),
        ("", "empty"),
        ("Schlüssel,Typ\nP-1,Bug", "in English"),
        (CLOUD_CSV.replace("10/25/", "10/5/"), "line 2.*date_order"),
        (SERVER_CSV.replace("05/Oct/11 8:00 PM", "soon"), "line 4: 'soon' is not a date"),
    ],
    ids=lambda value: value[:20],
)
def test_a_bad_file_is_explained_and_changes_nothing(fetch, saved, text, message):
    fetch(issues=[saved([ONE])])
    with pytest.raises(InputError, match=message):
        fetch(issues=[saved(text)])
    assert fetch.numbers() == [1]


def zipped(members):
    with zipfile.ZipFile(data := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return data.getvalue()


def workbook(rows):
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    book.save(data := io.BytesIO())
    return data.getvalue()


@pytest.mark.parametrize("text", [json.dumps([ONE, TWO]), xml(1, 2), SERVER_CSV])
@pytest.mark.parametrize("pack", [gzip.compress, lambda data: zipped({"in/export": data})])
def test_a_packed_export_gives_the_same_rows(fetch, saved, tmp_path, text, pack):
    (tmp_path / "packed").write_bytes(pack(text.encode()))
    assert fetch.afresh(issues=[tmp_path / "packed"]) == fetch.afresh(issues=[saved(text)])


def test_a_workbook_gives_the_rows_of_its_csv(fetch, saved, tmp_path):
    header, *rows = csv.reader(io.StringIO(SERVER_CSV))
    for row in rows:
        row[2], row[7] = int(row[2]), datetime.strptime(row[7], "%d/%b/%y %I:%M %p")
    (tmp_path / "a.xlsx").write_bytes(workbook([["Exported today"], header, *rows]))
    assert fetch.afresh(issues=[tmp_path / "a.xlsx"]) == fetch.afresh(issues=[saved(SERVER_CSV)])


def test_the_public_jira_dataset_keeps_its_comments(fetch, saved):
    theirs = json.loads(json.dumps(ONE)) | {"_id": {"$oid": "0" * 24}}
    fields = theirs["fields"]
    fields["comments"] = fields.pop("comment")["comments"]
    fields["created"] = {"$date": fields["created"]}
    assert fetch.afresh(issues=[saved(theirs)]) == fetch.afresh(issues=[saved(ONE)])


@pytest.mark.parametrize(
    ("declared", "encoding", "written", "summary"),
    [
        ("ISO-8859-2", "iso-8859-2", "Łódź", "Łódź"),
        ("windows-1251", "cp1251", "Ошибка", "Ошибка"),
        ("UTF-8", "utf-16", "Łódź", "Łódź"),
        ("UTF-8", "utf-8-sig", "Łódź", "Łódź"),
        ("UTF-8", "utf-8", "a\x1bb\0c&#27;d&#x0;e&#65535;", "abcde"),
        ("UTF-8", "utf-8", "&#55357;&#56832;&#60;&#xe9;", "😀<é"),
    ],
)
def test_xml_is_read_as_it_declares_and_without_control_characters(
    fetch, saved, declared, encoding, written, summary, monkeypatch
):
    monkeypatch.setattr(jira_xml, "_CHUNK", 97)
    body = xml(*range(1, 60)).replace("Café", written)
    fetch(issues=[saved(f'\n<?xml version="1.0" encoding="{declared}"?>{body}', "x", encoding)])
    assert fetch.sql("select distinct summary from issues") == [(summary,)]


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


@pytest.mark.parametrize("text", ['{"key": "%s"}', '[{"a": ["%s"]}]', "<rss><item>%s</item></rss>"])
def test_a_record_past_the_limit_is_refused(fetch, saved, text):
    with pytest.raises(InputError, match="limit of 32 MiB"):
        fetch(issues=[saved(text % ("x" * (found.MAX_RECORD + 2**18)))])


@pytest.mark.parametrize("text", [json.dumps(MANY), "[0,0,0,0]", xml(1, 2, 3, 4), TABLE.getvalue()])
def test_more_records_than_the_limit_are_refused(fetch, saved, text, monkeypatch):
    monkeypatch.setattr(found, "MAX_ISSUES", 3)
    with pytest.raises(InputError, match="limit of 3 records"):
        fetch(issues=[saved(text)])


def test_an_unchanged_export_is_not_parsed_again_and_a_changed_one_is(fetch, saved, monkeypatch):
    first = fetch(issues=[saved([ONE])])
    with monkeypatch.context() as patch:
        patch.delattr(files, "read")
        second = fetch(issues=[saved([ONE])])
        assert json.dumps(second.issues) == json.dumps(first.issues)
    fetch(issues=[saved([ONE, TWO])])
    assert fetch.numbers() == [1, 2]


def test_mining_git_alone_says_so_and_keeps_what_was_downloaded(fetch, caplog):
    assert (fetch().issues, caplog.text) == ([], "")
    with StandIn([ONE, TWO]) as jira:
        fetch(jira)
        assert trackers.is_stored(fetch.db, Project(key="P"), fetch())
        assert "2 issues are set aside" in caplog.text
        assert fetch.numbers() == []
        assert fetch.sql("select count(*) from tracker_records") == [(2,)]
        fetch(jira)
    assert fetch.numbers() == [1, 2]


def test_a_real_csv_export_keeps_all_affected_versions(fetch, real_data):
    path = real_data / "formats" / "jira-server-all-fields.csv"
    with path.open(encoding="utf-8", newline="") as file:
        header, *rows = csv.reader(file)
    listed = {
        (row[header.index("Issue key")], cell)
        for row in rows
        for title, cell in zip(header, row, strict=True)
        if title == "Affects Version/s" and cell
    }
    fetch(key="HIVE", issues=[path])
    assert fetch.sql("select count(*) from issues") == [(59,)]
    assert (
        set(fetch.sql("select issue_key, version from issue_versions where relation = 'affects'"))
        == listed
    )


def test_a_real_xml_export_is_read_whole(fetch, real_data):
    path = real_data / "issues" / "LUCENE.xml"
    fetch(key="LUCENE", issues=[path])
    text = path.read_text("utf-8")
    assert fetch.sql("select count(*) from issues") == [(text.count("<item>"),)]
    assert fetch.sql("select count(*) from comments") == [(text.count("<comment "),)]
