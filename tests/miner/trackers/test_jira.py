import json

import pytest

from fixtures.standin import CUT, DROP, Reply, StandIn, issue
from fixtures.standin.records import stamp
from miner.common.errors import InputError, TrackerError
from miner.trackers.jira import source, sync

both = pytest.mark.parametrize("kind", ["server", "cloud"])


def issues(count):
    return [issue(f"P-{n}") for n in range(1, count + 1)]


def is_page(request):
    return "summary" in request.query.get("fields", "")


def on_page(tracker, nth, deed):
    """Do something just before the nth page of issues from now is answered."""
    start = len(tracker.requests)

    def before(request):
        due = is_page(request) and sum(map(is_page, tracker.requests[start:])) == nth
        return deed() if due else None

    tracker.before = before


@both
def test_a_lowered_page_size_and_a_short_page_lose_nothing(fetch, kind):
    with StandIn(issues(25), kind=kind, cap=7) as jira:
        jira.shorten = lambda size: 2 if sum(map(is_page, jira.requests)) == 2 else size
        fetch(jira)
    assert fetch.numbers() == list(range(1, 26))


@both
def test_a_gap_in_the_keys_loses_nothing(fetch, kind):
    with StandIn([issue("P-1"), issue("P-3"), issue("P-4")], kind=kind, cap=2) as jira:
        fetch(jira)
    assert fetch.numbers() == [1, 3, 4]


@both
def test_an_edit_between_pages_loses_nothing_and_arrives(fetch, kind):
    with StandIn(issues(9), kind=kind, cap=3) as jira:
        on_page(jira, 2, lambda: jira.records.edit("P-1", summary="Edited"))
        fetch(jira)
    assert fetch.numbers() == list(range(1, 10))
    assert fetch.sql("select key from issues where summary = 'Edited'") == [("P-1",)]


@both
@pytest.mark.parametrize("deed", ["delete", "move"])
def test_paging_survives_losing_the_issue_that_it_stands_on(fetch, kind, deed):
    with StandIn(issues(9), kind=kind, cap=3) as jira:
        arguments = ["P-3"] if deed == "delete" else ["P-3", "OTHER-1"]
        on_page(jira, 2, lambda: getattr(jira.records, deed)(*arguments))
        fetch(jira)
    assert fetch.numbers() == [1, 2, 4, 5, 6, 7, 8, 9]


@both
def test_a_large_project_is_split_into_searches_that_cover_it_once(fetch, kind, monkeypatch):
    monkeypatch.setattr(sync, "PAGE_SIZE", 10)
    with StandIn(issues(40), kind=kind) as jira:
        fetch(jira)
    assert fetch.numbers() == list(range(1, 41))
    assert sum("created >=" in request.query.get("jql", "") for request in jira.requests) == 7


@both
def test_an_account_west_of_utc_sees_an_edit_an_hour_after_the_last_fetch(fetch, kind):
    with StandIn(issues(3), kind=kind) as jira:
        fetch(jira)
        jira.records.edit("P-2", resolution={"id": "2", "name": "Won't Fix"})
        fetch(jira)
    assert fetch.sql("select key from issues where resolution != 'Fixed'") == [("P-2",)]


def test_an_issue_dated_in_the_future_does_not_hide_later_edits(fetch):
    with StandIn(issues(3)) as jira:
        jira.records.issues["P-4"] = issue("P-4", updated="2099-01-01T00:00:00.000+0000")
        fetch(jira)
        jira.records.edit("P-2", summary="Edited")
        fetch(jira)
    assert fetch.sql("select key from issues where summary = 'Edited'") == [("P-2",)]


@both
def test_a_fetch_with_nothing_new_asks_for_one_page_and_writes_nothing(fetch, kind):
    with StandIn(issues(30), kind=kind, cap=5) as jira:
        fetch(jira)
        jira.requests.clear()
        writes = fetch.db.conn.total_changes
        fetch(jira)
    assert sum(map(is_page, jira.requests)) == 1
    assert len(jira.requests) <= 5
    assert fetch.db.conn.total_changes == writes


@both
def test_a_failed_fetch_publishes_nothing_and_goes_on_from_its_last_page(fetch, kind):
    with StandIn(issues(12), kind=kind, cap=3) as jira:
        on_page(jira, 3, lambda: Reply("No", 403))
        with pytest.raises(TrackerError, match="403"):
            fetch(jira)
        assert fetch.numbers() == []
        jira.requests.clear()
        jira.before = lambda request: None
        fetch(jira)
        assert sum(map(is_page, jira.requests)) == 3  # the two that were left, and the last look
        assert fetch.rows() == fetch.afresh(jira)


def test_cloud_paging_goes_on_without_a_total(fetch):
    with StandIn(issues(205), kind="cloud") as jira:
        fetch(jira)
    assert len(fetch.numbers()) == 205
    assert not any(request.path.endswith("/search") for request in jira.requests)


@pytest.mark.parametrize("page", [[issue("P-1")], []])
@pytest.mark.parametrize("fresh_tokens", [True, False])
def test_cloud_paging_that_never_ends_is_an_error(fetch, page, fresh_tokens):
    def endless(request):
        token = f"t{len(jira.requests) * fresh_tokens}"
        body = {"issues": page, "isLast": False, "nextPageToken": token}
        return Reply(body) if is_page(request) else None

    with StandIn(issues(3), kind="cloud") as jira:
        jira.before = endless
        with pytest.raises(TrackerError, match=r"same page|does not send"):
            fetch(jira)


def test_an_expired_page_token_restarts_its_search(fetch):
    with StandIn(issues(9), kind="cloud", cap=3) as jira:
        on_page(jira, 2, lambda: Reply({"errorMessages": ["The token has expired."]}, 400))
        fetch(jira)
    assert len(fetch.numbers()) == 9


@pytest.mark.parametrize(("count", "fails"), [(21, False), (60, True)])
def test_clouds_count_may_be_a_little_off_but_not_far(fetch, count, fails):
    with StandIn(issues(20), kind="cloud") as jira:
        jira.before = lambda r: Reply({"count": count}) if r.path.endswith("count") else None
        if fails:
            with pytest.raises(TrackerError, match="counts 60 issues in P, but sent 20"):
                fetch(jira)
        else:
            fetch(jira)
    assert len(fetch.numbers()) == (0 if fails else 20)


@both
def test_an_expired_token_is_named_and_leaves_the_issues_alone(fetch, kind, monkeypatch):
    monkeypatch.setenv("JIRA_EMAIL", "ada@example.invalid")
    monkeypatch.setenv("JIRA_TOKEN", "first-token")
    with StandIn(issues(3), kind=kind, token="first-token") as jira:
        fetch(jira)
        jira.token = "second-token"
        with pytest.raises(TrackerError, match="did not accept the token in JIRA_TOKEN"):
            fetch(jira)
    assert fetch.numbers() == [1, 2, 3]


@both
def test_cut_off_comments_and_changelogs_are_completed(fetch, kind):
    changes = [{"items": [{"field": "status"}]}] * 120
    moved = issue("P-1", comments=130) | {"key": "OLD-9", "changelog": {"histories": changes}}
    with StandIn([moved], kind=kind) as jira:
        jira.embedded = 20
        jira.records.move("OLD-9", "P-1")
        fetch(jira)
    assert fetch.sql("select author from comments") == [(f"voice{n}",) for n in range(130)]
    assert fetch.sql("select alias, issue_key from issue_aliases") == [("OLD-9", "P-1")]


@both
def test_unknown_people_are_stored_as_unknown(fetch, kind):
    comment = {"comments": [{"id": "1", "created": "2020-01-05T02:00:00.000+0200"}]}
    with StandIn([issue("P-1", reporter=None, comment=comment)], kind=kind) as jira:
        fetch(jira)
    assert fetch.sql("select reporter from issues") == [(None,)]
    assert fetch.sql("select author, created from comments") == [(None, "2020-01-05T00:00:00Z")]


@both
def test_a_moved_issue_stays_one_issue_known_by_both_keys(fetch, kind):
    with StandIn(issues(2), kind=kind) as jira:
        fetch(jira)
        jira.records.move("P-1", "P-7")
        fetch(jira)
        assert fetch.rows() == fetch.afresh(jira)
    assert fetch.numbers() == [2, 7]
    assert fetch.sql("select alias, issue_key from issue_aliases") == [("P-1", "P-7")]


@both
def test_a_deleted_issue_goes_even_when_a_new_one_keeps_the_count(fetch, kind, caplog):
    with StandIn(issues(3), kind=kind) as jira:
        fetch(jira)
        jira.records.delete("P-1")
        jira.records.add(issue("P-4"))
        fetch(jira)
        assert fetch.rows() == fetch.afresh(jira)
    assert fetch.numbers() == [2, 3, 4]
    assert "such as P-1" in caplog.text


@both
def test_an_old_issue_that_becomes_visible_arrives(fetch, kind):
    with StandIn(issues(5)[1:], kind=kind) as jira:
        fetch(jira)
        jira.records.issues["P-1"] = issue("P-1")
        fetch(jira)
    assert fetch.numbers() == [1, 2, 3, 4, 5]


@both
def test_a_renamed_version_changes_issues_that_were_not_edited(fetch, kind):
    versions = [{"id": "1.0", "name": "1.0", "released": True, "releaseDate": "2019-12-01"}]
    with StandIn([*issues(2), issue("P-3", affects=[])], versions, kind=kind) as jira:
        fetch(jira)
        jira.records.rename_version("1.0", "1.0.0")
        harvest = fetch(jira)
    assert fetch.sql("select distinct version from issue_versions") == [("1.0.0",)]
    assert harvest.versions == [("1.0.0", True, "2019-12-01")]


def test_a_renamed_type_never_leaves_two_names_side_by_side(fetch):
    with StandIn(issues(6), cap=2) as jira:

        def rename():
            for raw in jira.records.issues.values():
                raw["fields"]["issuetype"] = {"id": "1", "name": "Defect"}

        on_page(jira, 2, rename)
        fetch(jira)
    assert fetch.sql("select type, count(*) from issues group by 1") == [("Defect", 6)]


def test_a_site_that_moves_to_cloud_is_fetched_again(fetch):
    with StandIn(issues(3)) as jira:
        fetch(jira)
        jira.kind = "cloud"
        for raw in jira.records.issues.values():
            raw["id"] += "1"
        fetch(jira)
        assert fetch.rows() == fetch.afresh(jira)


def test_the_end_is_the_newest_issue_and_not_the_newest_edit(fetch):
    with StandIn([issue("P-1", updated="2024-01-01T00:00:00.000+0000"), issue("P-2")]) as jira:
        assert fetch(jira).end == "2020-01-03T00:00:00Z"
        jira.records.add(issue("P-3"))
        assert fetch(jira).end[:10] == stamp(jira.records.now)[:10]


@pytest.mark.parametrize(
    ("reply", "message"),
    [
        (Reply("<html>Log in</html>"), "sign-on page"),
        (Reply("<html>No</html>", 401), "needs a login"),
        (Reply({"errorMessages": ["No project P."]}, 404), r"404 \(No project P\)"),
        (Reply({"hello": "world"}), "did not answer as Jira does"),
        (Reply("Down", 503), "503.*goes on from the last page"),
        (Reply("Wait", 429, {"Retry-After": "7200"}), "rate limit"),
        (Reply("No", 403, {"Retry-After": "0"}), "403. Check the address"),
        (DROP, "No answer"),
        (CUT, "No answer"),
    ],
)
def test_a_useless_answer_is_explained(fetch, pauses, reply, message):
    with StandIn(issues(1)) as jira:
        jira.before = lambda request: reply
        with pytest.raises(TrackerError, match=message):
            fetch(jira)
    assert max(pauses, default=0) < 100


@pytest.mark.parametrize(
    ("headers", "seconds"),
    [({"Retry-After": "300"}, 300), ({}, 60), ({"Retry-After": "soon"}, 60)],
)
def test_a_request_to_slow_down_is_obeyed_in_full(fetch, pauses, headers, seconds):
    with StandIn(issues(1)) as jira:
        on_page(jira, 1, lambda: Reply("Wait", 429, headers))
        fetch(jira)
    assert pauses == [seconds]


def test_apaches_servers_get_fewer_connections():
    assert source.threads_for("https://issues.apache.org/jira") == 1
    assert source.threads_for("https://jira.notapache.org") > 1


def test_a_project_that_shows_no_issues_does_not_empty_the_database(fetch):
    with StandIn(issues(1)) as jira:
        fetch(jira)
        jira.records.delete("P-1")
        with pytest.raises(TrackerError, match="shows no issue"):
            fetch(jira)
    assert fetch.numbers() == [1]


def test_a_teams_own_words_are_recognised_or_asked_for(fetch):
    french = issue("P-1", issuetype={"name": "Bogue"}, resolution={"name": "Corrigé"})
    with StandIn([french]) as jira:
        with pytest.raises(InputError, match=r"Bogue \(1\).*bug_types"):
            fetch(jira)
        with pytest.raises(InputError, match=r"Corrigé \(1\).*fixed_resolutions"):
            fetch(jira, bug_types=["bogue"])
        assert fetch.numbers() == []
        fetch(jira, bug_types=["bogue"], fixed_resolutions=["CORRIGÉ"])
    with StandIn([issue("P-2", issuetype={"name": "Defect"})]) as jira:
        fetch(jira)
    assert fetch.numbers() == [2]


@both
def test_real_issues_give_the_same_rows_served_as_imported(fetch, kind, real_data):
    path = real_data / "issues" / "AMQ.jsonl"
    imported = fetch.afresh(key="AMQ", issues=[path])
    raws = [json.loads(line) for line in path.read_text("utf-8").splitlines()]
    named = (v for raw in raws for v in raw["fields"]["versions"] + raw["fields"]["fixVersions"])
    with StandIn(raws, {v["id"]: v for v in named}.values(), kind=kind) as jira:
        fetch(jira, key="AMQ")
    served = fetch.rows()
    assert len(served["issues"]) == 4649
    assert [row[:12] for row in served.pop("issues")] == [r[:12] for r in imported.pop("issues")]
    assert served == imported


def test_a_forgotten_token_costs_nothing_that_was_downloaded(fetch, monkeypatch, caplog):
    with StandIn([issue("P-1"), issue("P-2")]) as jira:
        with monkeypatch.context() as patch:
            patch.setenv("JIRA_TOKEN", "a-jira-token")
            fetch(jira)
        copy = fetch.sql("select * from tracker_records")
        jira.records.delete("P-2")  # a visitor cannot see it
        fetch(jira)
    assert fetch.numbers() == [1]
    assert set(copy) < set(fetch.sql("select * from tracker_records"))
    assert "set aside" in caplog.text
