import time

import pytest

from fixtures.standin import Reply, StandIn, issue, pull
from miner.common.errors import InputError, TrackerError
from miner.trackers.github.labels import marks_bug

OPEN = {"resolution": None, "resolutiondate": None, "status": {"name": "Open"}}


def github(*issues, **options):
    return StandIn(issues, [{"name": "1.1", "released": True}], kind="github", **options)


def test_labels_types_and_milestones_become_jiras_fields(fetch):
    with github(
        issue("P-1", comments=2, fixVersions=[{"name": "1.1"}]),
        issue("P-2", issuetype={"name": "question"}) | {"github": {"type": {"name": "Bug"}}},
        issue("P-3", issuetype={"name": "enhancement"}, reporter=None),
        issue("P-4", resolution={"name": "Won't Fix"}),
        issue("P-5", labels=["won't fix"]),
        issue("P-6", **OPEN),
        pull("P-7", comments=1),
    ) as tracker:
        harvest = fetch(tracker)
    assert fetch.sql("select key, type, resolution, reporter from issues") == [
        ("#1", "Bug", "Fixed", "ada"),
        ("#2", "Bug", "Fixed", "ada"),
        ("#3", "Issue", "Fixed", None),
        ("#4", "Bug", "Not planned", "ada"),
        ("#5", "Bug", "Won't Fix", "ada"),
        ("#6", "Bug", None, "ada"),
    ]
    assert fetch.sql("select relation, version from issue_versions where issue_key = '#1'") == [
        ("affects", "1.0"),
        ("fixes", "1.1"),
    ]
    assert fetch.sql("select issue_key, author from comments") == [
        ("#1", "voice0"),
        ("#1", "voice1"),
    ]
    assert harvest.versions == [("1.0", None, None), ("1.1", True, None)]


def test_bug_labels_are_known_in_any_style():
    bugs = [
        "bug", "C-bug", "type/bug", "Type: Bug", "[Type] Bug", "\N{LADY BEETLE} bug", "bug :bug:",
        "\N{BUG}", ">bug", "0.kind: bug", "00 - Bug", "T-Defect", "p3-minor-bug", "confirmed-bug",
        "bug: layout", "PR: bug fix",
    ]  # fmt: skip
    others = [
        "debug", "not a bug", "bug?", "bug: upstream", "browser bug", "possible bug", "P1",
        "area/bug-reporter", "bug bounty", "good first bug", "docs bug", "type: feature",
        ":sparkles:", "bug/unconfirmed",
    ]  # fmt: skip
    assert [label for label in bugs + others if marks_bug(label, ["bug"])] == bugs
    assert [label for label in bugs + others if marks_bug(label, ["c-bug"])] == ["C-bug"]


def test_the_fetch_says_how_it_read_the_labels_and_pins_the_api(fetch, caplog):
    caplog.set_level("INFO")
    styled = issue("P-1", issuetype={"name": "type/bug"})
    doubtful = issue("P-2", issuetype={"name": "maybe bug"}, labels=["status: wontfix"])
    with github(styled, doubtful) as tracker:
        fetch(tracker)
    assert fetch.sql("select type, resolution from issues") == [
        ("Bug", "Fixed"),
        ("Issue", "Won't Fix"),
    ]
    assert "type/bug on 1" in caplog.text
    assert "maybe bug on 1" in caplog.text
    assert {request.headers["X-GitHub-Api-Version"] for request in tracker.requests} == {
        "2022-11-28"
    }


def test_a_later_merge_arrives_without_listing_every_pull_request(fetch):
    merged = [pull(f"P-{n}", landed=f"c{n}") for n in range(2, 12)]
    with github(
        issue("P-1"), *merged, pull("P-12", merged=False, landed="trial"), cap=3
    ) as tracker:
        fetch(tracker)
        tracker.records.add(pull("P-13", landed="c13"))
        tracker.requests.clear()
        landings = fetch(tracker).landings
        assert sum(request.path.endswith("/pulls") for request in tracker.requests) == 1
        assert fetch(tracker).landings == [found._replace(subjects=()) for found in landings]
    assert {found.commit for found in landings} == {f"c{n}" for n in (*range(2, 12), 13)}


def test_a_recording_without_the_listing_of_pull_requests_replays(fetch, tmp_path, caplog):
    with github(issue("P-1"), pull("P-2", "Fixes #1", landed="c2")) as tracker:
        fetch(tracker, record=tmp_path)
    for answer in tmp_path.glob("*/pulls-*"):
        answer.unlink()
    assert fetch(tracker, replay=tmp_path).landings == []
    assert fetch.relations() == [("#1", "pull", "#2")]
    assert "rebased ones are not linked" in caplog.text


def test_a_teams_own_labels_apply_without_fetching_again(fetch):
    with github(issue("P-1", issuetype={"name": "Oops"}, labels=["Seen in 2.0"])) as tracker:
        with pytest.raises(InputError, match="bug_labels"):
            fetch(tracker)
        fetch(tracker, bug_labels=["OOPS"], affects_labels=["seen in"])
    assert fetch.sql("select version from issue_versions") == [("2.0",)]


def test_paging_outlasts_the_deepest_page_and_a_bulk_edit(fetch):
    bulk = [issue(f"P-{n}", updated="2020-02-01T00:00:00.000+0000") for n in range(1, 6)]
    with github(*bulk, *(issue(f"P-{n}") for n in range(6, 205)), cap=2) as tracker:
        fetch(tracker)
    assert fetch.numbers() == list(range(1, 205))


def test_an_edit_between_pages_of_a_bulk_edit_hides_no_other_edit(fetch):
    with github(*(issue(f"P-{n}") for n in range(1, 7)), cap=2) as tracker:
        fetch(tracker)
        for raw in tracker.records.issues.values():
            raw["fields"].update(summary="Bulk", updated="2020-01-07T01:30:00.000+0000")
        edits = ["P-1"]

        def edit(request):
            if request.path.endswith("/issues") and "page" in request.query and edits:
                tracker.records.edit(edits.pop())

        tracker.before = edit
        fetch(tracker)
    assert not edits
    assert fetch.sql("select summary, count(*) from issues group by 1") == [("Bulk", 6)]


def test_a_second_fetch_notices_edits_and_deleted_issues_and_comments(fetch):
    with github(*(issue(f"P-{n}", comments=2) for n in range(1, 8)), cap=3) as tracker:
        fetch(tracker)
        tracker.records.delete("P-2")
        tracker.records.add(issue("P-9"))
        tracker.records.edit("P-3", comment={"comments": []})
        tracker.records.comment("P-4", "bo")
        fetch(tracker)
        assert fetch.rows() == fetch.afresh(tracker)
    assert fetch.numbers() == [1, 3, 4, 5, 6, 7, 9]
    assert fetch.sql("select count(*) from comments") == [(11,)]


def test_a_renamed_label_changes_issues_that_were_not_edited(fetch):
    with github(issue("P-1", affects=["0.9"]), issue("P-2")) as tracker:
        fetch(tracker)
        tracker.records.rename_version("0.9", "0.9.0")
        fetch(tracker)
    assert fetch.sql("select version from issue_versions") == [("0.9.0",), ("1.0",)]


@pytest.mark.parametrize("reply", [Reply({"total_count": 2}), Reply({"message": "No"}, 422)])
def test_deletions_are_noticed_when_search_is_off_or_refuses(fetch, reply):
    with github(issue("P-1"), issue("P-2"), issue("P-3")) as tracker:
        tracker.before = lambda request: reply if "search" in request.path else None
        fetch(tracker)
        tracker.records.delete("P-1")
        if reply.status == 200:
            reply = Reply({"total_count": 1})
        fetch(tracker)
    assert fetch.numbers() == [2, 3]


@pytest.mark.parametrize(("seconds", "waits"), [(100, True), (3000, False)])
def test_a_rate_limit_is_waited_out_unless_it_is_long(fetch, pauses, seconds, waits):
    limit = {"X-RateLimit-Remaining": "0", "X-RateLimit-Reset": str(int(time.time()) + seconds)}
    replies = [Reply({"message": "API rate limit exceeded"}, 403, limit)]
    with github(issue("P-1")) as tracker:
        tracker.before = lambda request: replies.pop() if replies else None
        if waits:
            fetch(tracker)
        else:
            with pytest.raises(TrackerError, match=r"rate limit.*GITHUB_TOKEN"):
                fetch(tracker)
    assert pauses == ([pytest.approx(100, abs=10)] if waits else [])


@pytest.fixture
def migrated(monkeypatch):
    """A project that left Jira with P-1 fixed and P-2 open. P-2 was then fixed on GitHub."""
    monkeypatch.setenv("GITHUB_TOKEN", "a-github-token")
    with (
        StandIn([issue("P-1"), issue("P-2", comments=1, **OPEN)]) as jira,
        github(
            issue("P-101", summary="Fault 1 [P-1]", labels=["legacy-jira-resolution:Duplicate"]),
            issue("P-102", summary="Fault 2 [P-2]", comments=1),
            issue("P-103", summary="More like [P-1]"),
        ) as hub,
    ):
        yield jira, hub


def test_an_imported_issue_is_the_jira_issue_and_goes_on_in_github(fetch, migrated):
    jira, hub = migrated
    fetch(hub, jira=jira.url)
    assert fetch.sql("select key, tracker, resolution from issues") == [
        ("#103", "github", "Fixed"),
        ("P-1", "jira", "Fixed"),
        ("P-2", "jira", "Fixed"),
    ]
    assert fetch.sql("select alias, issue_key from issue_aliases") == [
        ("#101", "P-1"),
        ("#102", "P-2"),
    ]
    assert fetch.sql("select count(*) from comments") == [(2,)]


def test_an_imported_issue_keeps_its_jira_key_and_resolution_without_jira(fetch, migrated):
    fetch(migrated[1])
    assert fetch.sql("select summary, resolution from issues where key = 'P-1'") == [
        ("Fault 1", "Duplicate")
    ]


def test_without_a_token_the_fetch_ends_with_jira_and_says_where(
    fetch, migrated, monkeypatch, caplog
):
    jira, hub = migrated
    monkeypatch.delenv("GITHUB_TOKEN")
    assert fetch(hub, jira=jira.url).end == "2020-01-03T00:00:00Z"
    assert "GITHUB_TOKEN is not set" in caplog.text
    assert "end on 2020-01-03" in caplog.text
    assert (fetch.numbers(), hub.requests) == ([1, 2], [])


def test_without_a_token_the_github_issues_fetched_earlier_stay(fetch, migrated, monkeypatch):
    jira, hub = migrated
    end, rows = fetch(hub, jira=jira.url).end, fetch.rows()
    monkeypatch.delenv("GITHUB_TOKEN")
    jira.records.edit("P-1")
    assert fetch(hub, jira=jira.url).end == end
    assert fetch.rows()["issue_aliases"] == rows["issue_aliases"]
    assert fetch.numbers() == [1, 2, 103]
