"""GitHub's issues and pull requests from the files that `gh` saves."""

import json

import pytest

from fixtures.standin import StandIn, issue, pull
from miner.common.errors import InputError

HOME = "https://github.com/team/product"
OPENED, CLOSED = "2020-01-02T00:00:00Z", "2020-01-20T00:00:00Z"


def listed(number, *labels, **fields):
    """An issue as `gh issue list --json` gives it."""
    return {
        "number": number, "title": "It breaks", "state": "CLOSED", "stateReason": "COMPLETED",
        "labels": [{"name": name} for name in labels], "author": {"login": "ann"},
        "url": f"{HOME}/issues/{number}", "createdAt": OPENED, "closedAt": CLOSED,
    } | fields  # fmt: skip


def merged(number, commit="c0ffee", *labels, **fields):
    """A pull request as `gh pr list --json` gives it."""
    own = {"state": "MERGED", "url": f"{HOME}/pull/{number}", "mergeCommit": {"oid": commit}}
    return listed(number, *labels, **own | {"body": "", "mergedAt": CLOSED} | fields)


@pytest.mark.parametrize(
    "spelled", [json.dumps, lambda pages: "".join(map(json.dumps, pages))], ids=["slurped", "pages"]
)
def test_saved_answers_give_the_rows_of_a_live_fetch(fetch, saved, tmp_path, spelled, caplog):
    items = [
        issue("P-1", comments=2, fixVersions=[{"name": "1.1"}]),
        issue("P-2", resolution={"name": "Won't Fix"}),
        pull("P-3", "Fixes #1", landed="c3"),
        pull("P-4", label="bug", landed="c4", comments=1),
        pull("P-5", label="bug", merged=False),
    ]
    versions = [{"name": "1.1", "released": True}]
    with StandIn(items, versions, kind="github", cap=2) as tracker:
        live = fetch.afresh(tracker, record=tmp_path)
    answers = [path.read_text().partition("\n")[2] for path in tmp_path.glob("P-github/*")]
    pages = [page for page in map(json.loads, answers) if isinstance(page, list)]
    harvest = fetch(issues=[saved(spelled(pages))])
    assert fetch.rows() == live
    assert [found[:2] for found in harvest.landings] == [("#3", "c3"), ("#4", "c4")]
    assert "lack" not in caplog.text


def test_what_gh_lists_is_read(fetch, saved, caplog):
    said = {"author": {"login": "app/stale"}, "createdAt": CLOSED, "body": "Duplicate of #1"}
    issues = [
        listed(1, "C-bug", "affects:1.0", milestone={"title": "1.1"}),
        listed(2, "bug", stateReason="NOT_PLANNED", comments=[said]),
        listed(3, state="OPEN", stateReason="", closedAt=None, author={"login": ""}),
    ]
    pulls = [merged(4, body="Fixes #1"), merged(5, "", "bug", state="CLOSED", mergedAt=None)]
    fetch(issues=[saved(issues, "issues.json"), saved(pulls, "pulls.json")])
    assert fetch.sql("select key, type, resolution, reporter from issues") == [
        ("#1", "Bug", "Fixed", "ann"),
        ("#2", "Bug", "Not planned", "ann"),
        ("#3", "Issue", None, None),
        ("#5", "Bug", "Not merged", "ann"),
    ]
    assert fetch.relations() == [("#1", "pull", "#4"), ("#2", "duplicates", "#1")]
    assert fetch.sql("select author from comments") == [("stale[bot]",)]
    assert fetch.sql("select name from versions") == [("1.0",), ("1.1",)]
    assert not caplog.text


def test_links_made_in_the_sidebar_count_within_the_repository(fetch, saved):
    ours, theirs = {"url": f"{HOME}/issues/2"}, {"url": "https://github.com/other/one/issues/3"}
    items = [
        listed(1, "bug", closedByPullRequestsReferences=[{"number": 4}]),
        listed(2, "bug"),
        listed(3, "bug"),
        merged(4, "c4", "bug"),
        merged(5, closingIssuesReferences=[ours | {"number": 2}, theirs | {"number": 3}]),
    ]
    fetch(issues=[saved(items)])
    assert fetch.relations() == [("#1", "pull", "#4"), ("#2", "pull", "#5")]
    assert fetch.numbers() == [1, 2, 3]


def test_a_number_that_another_program_respelled_is_read(fetch, saved):
    fetch(issues=[saved([listed(1, "bug") | {"number": "1"}, listed(2) | {"number": 2.0}])])
    assert fetch.numbers() == [1, 2]


def test_the_latest_copy_of_an_issue_stands(fetch, saved):
    old = listed(1, "bug", state="OPEN", updatedAt=OPENED)
    fetch(issues=[saved([listed(1, "bug", updatedAt=CLOSED), old])])
    assert fetch.sql("select resolution from issues") == [("Fixed",)]


def test_saved_pull_requests_close_exported_jira_issues(fetch, saved):
    brief = {"number": 8, "title": "P-1: mend it", "mergeCommit": {"oid": "c8"}, "state": "MERGED"}
    fetch(issues=[saved([issue("P-1")], "jira.json"), saved([brief], "pulls.json")])
    assert fetch.relations() == [("P-1", "pull", "#8")]


@pytest.mark.parametrize(
    ("items", "cause"),
    [
        ([{"number": 1, "title": "It breaks", "state": "CLOSED"}], "#1 has no createdAt.*--json"),
        ([listed(1, "bug", createdAt=7)], "#1 is not as GitHub gives it"),
        ([listed(1, "bug"), listed(2) | {"number": None}], "is not as GitHub gives it"),
        ([listed(1, "bug", state="OPEN")], "is open.*--state all"),
        ([listed(1, "bug"), listed(2, url="https://github.com/a/b/issues/2")], "a/b and team/"),
    ],
)
def test_an_export_that_would_mislead_is_refused(fetch, saved, items, cause):
    with pytest.raises(InputError, match=cause):
        fetch(issues=[saved(items)])


@pytest.mark.parametrize(
    ("items", "gap"),
    [
        ([listed(n, "bug") for n in range(100, 130)], "cut short by a limit"),
        ([listed(1, "bug")], "none of GitHub's pull requests"),
        ([listed(1, "bug", comments=3)], "lack their comments"),
        ([listed(1, "bug"), {"number": 2, "state": "MERGED"}], "lack mergeCommit"),
    ],
)
def test_what_an_export_lacks_is_said(fetch, saved, caplog, items, gap):
    fetch(issues=[saved(items)])
    assert gap in caplog.text


@pytest.mark.parametrize(
    ("tracker", "text"),
    [
        ("GitLab", '[{"id": 70, "iid": 1, "title": "It breaks", "state": "closed"}]'),
        ("GitLab", "Issue ID,URL,Title,State,Created At (UTC)\n1,u,It breaks,Closed,2020-01-02\n"),
        ("Bugzilla", '{"bugs": [{"id": 1, "summary": "It breaks", "resolution": "FIXED"}]}'),
        ("Bugzilla", '<?xml version="1.0"?><!DOCTYPE bugzilla SYSTEM "b.dtd"><bugzilla/>'),
        ("Bugzilla", '"Bug ID","Product","Status","Summary"\n1,Shop,RESOLVED,It breaks\n'),
    ],
)
def test_another_trackers_export_is_refused_by_its_name(fetch, saved, tracker, text):
    with pytest.raises(InputError, match=f"export of {tracker}") as refusal:
        fetch(issues=[saved(text)])
    assert "Jira" not in str(refusal.value)


@pytest.fixture
def labelled(story, saved):
    """Mine the story with a bug #1 and these pull requests, and give the defective files."""
    story.commit("Start", add=["A.java", "B.java", "C.java", "D.java"])
    story.tag("1.0")

    def mine(*pulls):
        story.fetch(issues=saved([listed(1, "bug", "affects:1.0"), *pulls]))
        return "".join(path[0] for path in sorted(story.defective("1.0")))

    return mine


def test_commits_cite_saved_issues_by_number_or_address(story, labelled):
    story.commit("Fixes #1", edit=["A.java"])
    story.commit(f"Fixes {HOME}/issues/1", edit=["B.java"])
    story.commit("Fixes other/product#1", edit=["C.java"])
    assert labelled() == "AB"


@pytest.mark.parametrize(
    "how", [{"body": "Fixes #1"}, {"labels": [{"name": n} for n in ("bug", "affects:1.0")]}]
)
def test_a_rebased_pull_request_is_all_that_was_committed_with_its_last(story, labelled, how):
    story.commit("Tune A", edit=["A.java"], day=4)
    queued = story.commit("Tune B", edit=["B.java"], day=5)
    story.commit("Prepare C", edit=["C.java"], day=5)
    last = story.commit("Round D", edit=["D.java"], day=5)
    assert labelled(merged(2, story.hash(queued)), merged(3, story.hash(last), **how)) == "CD"


@pytest.mark.parametrize(
    ("subjects", "files"), [(["Prepare the…", "Round D"], "CD"), (["Prepare the…", "wip"], "D")]
)
def test_subjects_tell_a_rebase_from_a_squash(story, labelled, subjects, files):
    story.commit("Tune B", edit=["B.java"])
    story.commit("Prepare the rounding", edit=["C.java"])
    last = story.commit("Round D", edit=["D.java"])
    commits = [{"oid": "gone", "messageHeadline": subject} for subject in subjects]
    assert labelled(merged(3, story.hash(last), body="Fixes #1", commits=commits)) == files


def test_a_pull_request_that_was_pushed_as_it_stood_follows_its_base(story, labelled):
    base = story.commit("Tune B", edit=["B.java"])
    story.commit("Prepare C", edit=["C.java"])
    last = story.hash(story.commit("Round D", edit=["D.java"]))
    ends = {"baseRefOid": story.hash(base), "headRefOid": last}
    assert labelled(merged(3, last, body="Fixes #1", **ends)) == "CD"
    story.commit("Notes", {"NOTES": "The links are made again, from the stored issues.\n"})
    assert labelled(merged(3, last, body="Fixes #1", **ends)) == "CD"


def test_a_merge_with_its_own_wording_brings_its_pull_request(story, labelled):
    story.branch("topic")
    story.commit("Round A", edit=["A.java"], on="topic", day=5)
    story.commit("Tune B", edit=["B.java"], day=5)
    merge = story.commit(
        "Rounding", {"A.java": story.text("A.java", "topic")}, merge="topic", day=5
    )
    assert labelled(merged(3, story.hash(merge), body="Fixes #1")) == "A"
