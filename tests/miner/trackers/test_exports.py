import csv
import gzip
import io
import json
from datetime import datetime

import pytest

from fixtures.standin import StandIn, issue
from miner import trackers
from miner.common.errors import InputError
from miner.project import Project
from miner.trackers.exports import files, jira_xml
from tests.miner.trackers.samples import (
    CLOUD_CSV,
    ONE,
    SERVER_CSV,
    TWO,
    workbook,
    xml,
    zipped,
)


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
        ('{"errorMessages": ["No"]}', "no Jira or GitHub issues"),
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


@pytest.mark.parametrize("kind", ["server", "github"])
def test_trying_a_small_export_keeps_what_was_downloaded(fetch, saved, kind, caplog):
    with StandIn([ONE, TWO], kind=kind) as tracker:
        fetch(tracker)
        rows, copy = fetch.rows(), fetch.sql("select * from tracker_records")
        fetch(issues=[saved([ONE])])
        assert (fetch.numbers(), fetch.sql("select * from tracker_records")) == ([1], copy)
        assert "name the tracker again" in caplog.text
        fetch(tracker)
    assert fetch.rows() == rows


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
