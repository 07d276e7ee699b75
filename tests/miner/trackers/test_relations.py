"""Sub-tasks, duplicates, done statuses and pull requests, from every source."""

import json

import pytest

from fixtures.standin import StandIn, issue, pull
from miner.common.errors import InputError
from miner.trackers import rest
from miner.trackers.github.references import closed_by
from miner.trackers.tables import stored_issues

DUPLICATE = {"name": "Duplicate", "outward": "duplicates", "inward": "is duplicated by"}
SHIPPED = {"name": "Shipped", "statusCategory": {"key": "done"}}
REVIEW = {"name": "Resolved", "statusCategory": {"key": "indeterminate"}}
COPY = {"name": "Duplicate"}


def link(side, key, kind=DUPLICATE):
    return [{"type": kind, f"{side}Issue": {"key": key}}]


ISSUES = [
    issue("P-1", issuelinks=link("inward", "P-3") + link("outward", "P-4", {"name": "Blocks"})),
    issue("P-2", issuetype={"name": "Sub-task", "subtask": True}, parent={"key": "P-1"}),
    issue("P-3", resolution=COPY, issuelinks=link("outward", "P-1")),
    issue("P-4", resolution=None, status=SHIPPED, parent={"key": "P-5"}),
    issue("P-5", resolution=None, status=REVIEW, issuetype={"name": "Epic"}),
]
CSV = """Issue key,Issue id,Issue Type,Status,Status Category,Resolution,Created,{parent},\
Inward issue link (Duplicate),Outward issue link (Duplicate),Outward issue link (Blocks)
P-1,11,Bug,Closed,,Fixed,2020-01-01,,P-3,,P-4
P-2,12,Sub-task,Closed,Done,Fixed,2020-01-01,{first},,,
P-3,13,Bug,Closed,Done,Duplicate,2020-01-01,,,P-1,
P-4,14,Bug,Shipped,Done,,2020-01-01,{fifth},,,
P-5,15,Epic,Resolved,In Progress,,2020-01-01,,,,
"""
XML = "<rss><channel>{}</channel></rss>".format(
    "".join(
        f"<item><key>P-{n}</key><type>{kind}</type><created>2020-01-01</created>{more}</item>"
        for n, kind, more in [
            (1, "Bug", "<status>Closed</status><subtasks><subtask>P-2</subtask></subtasks>"),
            (2, "Sub-task", "<status>Closed</status><parent id='11'>P-1</parent>"),
            (
                3,
                "Bug",
                "<status>Closed</status><issuelinks><issuelinktype><name>Duplicate</name>"
                "<outwardlinks description='duplicates'><issuelink><issuekey>P-1</issuekey>"
                "</issuelink></outwardlinks></issuelinktype></issuelinks>",
            ),
            (4, "Bug", "<status>Shipped</status><statusCategory key='done'/><parent>P-5</parent>"),
            (5, "Epic", "<status>Resolved</status><statusCategory key='indeterminate'/>"),
        ]
    )
)
EXPORTS = {
    "json": json.dumps(ISSUES),
    "xml": XML,
    "server csv": CSV.format(parent="Parent id", first=11, fifth=15),
    "cloud csv": CSV.format(parent="Parent", first=11, fifth=15),
    "newer cloud csv": CSV.format(parent="Parent key", first="P-1", fifth="P-5"),
}
RELATIONS = [("P-2", "parent", "P-1"), ("P-3", "duplicates", "P-1")]


@pytest.fixture
def imported(fetch, tmp_path):
    def run(text):
        (tmp_path / "export").write_text(text if isinstance(text, str) else json.dumps(text))
        return fetch(issues=[tmp_path / "export"])

    return run


@pytest.mark.parametrize("source", ["server", "cloud", *EXPORTS])
def test_every_source_of_jira_gives_the_same_relations(fetch, imported, source):
    with StandIn(ISSUES, kind=source) as jira:
        imported(EXPORTS[source]) if source in EXPORTS else fetch(jira)
    assert fetch.relations() == RELATIONS
    assert fetch.sql("select key from issues where not done") == [("P-5",)]


def test_a_relation_that_only_one_end_names_is_kept(fetch, imported):
    bug = issue("P-1", subtasks=[{"key": "P-2"}], issuelinks=link("inward", "OLD-3"))
    moved = {"changelog": {"histories": [{"items": [{"field": "Key", "fromString": "OLD-3"}]}]}}
    imported([bug, issue("P-3", resolution=COPY) | moved])
    assert fetch.relations() == RELATIONS


@pytest.mark.parametrize(
    "links",
    [
        link("inward", "P-1"),
        link("inward", "P-1", DUPLICATE | {"inward": "duplicates", "outward": "is duplicated by"}),
    ],
)
def test_a_duplicate_that_is_linked_backwards_is_turned_round(fetch, imported, links):
    imported([issue("P-1"), issue("P-3", resolution=COPY, issuelinks=links)])
    assert fetch.relations() == [("P-3", "duplicates", "P-1")]


def test_bugs_that_are_all_done_with_no_resolution_are_enough(fetch, imported):
    refused = issue("P-2", resolution=None, status=SHIPPED | {"name": "Won't Do"})
    with pytest.raises(InputError, match="No bug is fixed"):
        imported([refused])
    imported([issue("P-1", resolution=None, status=SHIPPED), refused])
    assert fetch.sql("select resolution, done from issues") == [(None, 1), ("Won't Do", 1)]


@pytest.mark.parametrize(
    ("title", "body", "keys"),
    [
        ("Mend it", "Fixes #1", ["#1"]),
        ("Mend it", "This closes #1, #2 and GH-3. See #4", ["#1", "#2", "#3"]),
        ("Mend it", "**Resolves:** https://github.com/Team/Product/issues/1#top", ["#1"]),
        ("Mend it", "fixed [#1](https://github.com/team/product/issues/1)", ["#1"]),
        ("Mend it", "Fixes team/product#1. Fixes other/product#2", ["#1"]),
        ("Mend it", "Closes https://issues.example.org/jira/browse/P-7", ["P-7"]),
        ("[P-7] Mend it, unlike P-8", "", ["P-7"]),
        ("Mend it", "Solves the bug reported in #1, and fixes the bug made in #2", ["#1"]),
        ("GITHUB-1: mend it", "", ["#1"]),
        ("A fix", "#1 is related, but this does not fix #2. It prefixes #3", []),
        ("Mend it", "<!-- Write: Fixes #1 -->\n> Fixes #2\n```\nfixes #3\n```", []),
        ("Mend it", "Keeps a `<!--` in the text.\n\nFixes #1", ["#1"]),
        ("Mend it", "Write `fixes #2` <!-- or ` fixes #3 --> to close one. Fixes #1", ["#1"]),
        ("Mend it", "It doesn’t fix #1, doesnt close #2, and does not fully resolve #3", []),
        ("Bump", "<details>\nFixed #1\n</details>", []),
    ],
)
def test_what_a_pull_request_closes(title, body, keys):
    assert closed_by(title, body, "https://github.com/team/product/pull/9") == keys


def on_github():
    said = {"id": "1", "created": "2020-02-01T00:00:00Z", "body": "Duplicate of #1"}
    return StandIn(
        [
            issue("P-1"),
            issue("P-2", issuetype={"name": "question"}, comment={"comments": [said]}),
            pull("P-3", "Fixes #1", label="bug"),
            pull("P-4", "Fixes #2", label="bug", comments=2, affects=["0.9"]),
            pull("P-5", label="bug", merged=False),
            pull("P-6", "Fixes #99"),
        ],
        kind="github",
    )


def test_a_pull_request_closes_a_bug_or_is_one_but_never_both(fetch):
    with on_github() as tracker:
        harvest = fetch(tracker)
    assert fetch.sql("select key, resolution from issues where type = 'Bug'") == [
        ("#1", "Fixed"),
        ("#4", "Fixed"),
        ("#5", "Not merged"),
    ]
    assert fetch.relations() == [
        ("#1", "pull", "#3"),
        ("#2", "duplicates", "#1"),
        ("#2", "pull", "#4"),
    ]
    assert fetch.sql("select count(*) from comments where issue_key = '#4'") == [(2,)]
    assert [version.name for version in harvest.versions] == ["0.9", "1.0"]


def test_a_pull_request_for_a_jira_bug_is_no_second_bug(fetch, monkeypatch):
    monkeypatch.setenv("GITHUB_TOKEN", "a-github-token")
    fix = pull("P-8", summary="P-1: mend it", label="bug")
    with StandIn([issue("P-1")]) as jira, StandIn([fix], kind="github") as hub:
        fetch(hub, jira=jira.url)
    assert (fetch.numbers(), fetch.relations()) == ([1], [("P-1", "pull", "#8")])


def test_an_edited_pull_request_arrives(fetch):
    with on_github() as tracker:
        fetch(tracker)
        tracker.records.edit("P-6", description="Closes #1")
        fetch(tracker)
        assert fetch.rows() == fetch.afresh(tracker)
    assert ("#1", "pull", "#6") in fetch.relations()


@pytest.mark.parametrize("kind", ["server", "github"])
def test_the_tables_give_back_the_issues_that_were_stored(fetch, kind):
    with on_github() if kind == "github" else StandIn(ISSUES) as tracker:
        first, second = fetch(tracker), fetch(tracker)
    assert (second.versions, second.end) == (first.versions, first.end)
    assert json.dumps(stored_issues(fetch.db, "P")) == json.dumps(first.issues)


@pytest.mark.parametrize("kind", ["server", "github"])
def test_a_copy_in_format_1_gains_the_new_facts(fetch, kind):
    with on_github() if kind == "github" else StandIn(ISSUES) as tracker:
        fetch(tracker)
        whole, width = fetch.rows(), 13 if kind == "github" else 16
        for id_, record in fetch.sql("select id, record from tracker_records where kind = 'issue'"):
            old = json.dumps(json.loads(record)[:width])
            fetch.db.execute("update tracker_records set record = ? where id = ?", [old, id_])
        fetch.db.executescript(
            """delete from tracker_records where kind like 'pull%'; delete from issue_relations;
            update tracker_sources set state = json_remove(state, '$.format');
            update tracker_stamps set stamp = 'old'"""
        )
        fetch(tracker)
    assert fetch.rows() == whole


def test_a_recording_made_without_the_new_fields_replays(fetch, tmp_path, monkeypatch, caplog):
    with StandIn(ISSUES) as jira, monkeypatch.context() as patch:
        patch.setattr(rest, "FIELDS", rest.FIELDS.partition(",parent")[0])
        fetch(jira, record=tmp_path)
    fetch(jira, replay=tmp_path)
    assert (fetch.numbers(), fetch.relations()) == ([1, 2, 3, 4, 5], [])
    assert "no sub-tasks or duplicates" in caplog.text
