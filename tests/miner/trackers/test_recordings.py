import os

import pytest

from fixtures.standin import Reply, StandIn, issue
from miner.common.errors import InputError, TrackerError
from miner.trackers.jira import sync

ELSEWHERE = "https://tracker.example.invalid/path"


def replayed(fetch, kind, folder, monkeypatch):
    monkeypatch.setenv("GITHUB_API_URL", ELSEWHERE)
    fetch(
        replay=folder, **({"github": "team/product"} if kind == "github" else {"jira": ELSEWHERE})
    )
    return without_addresses(fetch.rows())


def without_addresses(rows):
    return rows | {"issues": [(*row[:12], *row[13:]) for row in rows["issues"]]}


@pytest.mark.parametrize("kind", ["server", "cloud", "github"])
def test_a_recording_replays_at_any_address_any_number_of_times(fetch, kind, tmp_path, monkeypatch):
    monkeypatch.setattr(sync, "PAGE_SIZE", 4)
    with StandIn([issue(f"P-{n}", comments=3) for n in range(1, 12)], kind=kind, cap=2) as tracker:
        tracker.embedded = 2
        live = without_addresses(fetch.afresh(tracker, record=tmp_path))
    assert len(live["issues"]) == 11
    assert replayed(fetch, kind, tmp_path, monkeypatch) == live
    assert replayed(fetch, kind, tmp_path, monkeypatch) == live


@pytest.mark.parametrize("kind", ["server", "github"])
def test_a_recording_made_on_top_of_an_earlier_fetch_stands_alone(
    fetch, kind, tmp_path, monkeypatch
):
    with StandIn([issue("P-1"), issue("P-2")], kind=kind) as tracker:
        fetch(tracker)
        fetch(tracker, record=tmp_path)
    source = {"github": "team/product"} if kind == "github" else {"jira": tracker.url}
    assert fetch.afresh(replay=tmp_path, **source) == fetch.rows()


def test_a_replay_leaves_what_was_downloaded(fetch, tmp_path):
    with StandIn([issue("P-1")]) as jira:
        fetch(jira, record=tmp_path)
        jira.records.add(issue("P-2"))
        fetch(jira)
        copy = fetch.sql("select * from tracker_records")
        fetch(jira, replay=tmp_path)
    assert fetch.numbers() == [1]
    assert set(copy) < set(fetch.sql("select * from tracker_records"))


def test_a_recording_is_private_and_holds_no_reporters_address(fetch, tmp_path):
    reporter = {"name": "ada", "emailAddress": "ada@example.invalid"}
    with StandIn([issue("P-1", reporter=reporter)]) as jira:
        fetch(jira, record=tmp_path)
    files = list(tmp_path.glob("P-jira/*"))
    text = "".join(file.read_text() for file in files)
    assert '"ada"' in text
    assert "ada@" not in text
    if os.name == "posix":
        assert {path.stat().st_mode & 0o077 for path in [tmp_path / "P-jira", *files]} == {0}


def test_a_failed_recording_leaves_the_earlier_one_whole(fetch, tmp_path, monkeypatch):
    with StandIn([issue("P-1")]) as jira:
        fetch(jira, record=tmp_path)
        jira.before = lambda request: Reply("No", 403) if "search" in request.path else None
        with pytest.raises(TrackerError):
            fetch(jira, record=tmp_path)
    assert [path.name for path in tmp_path.iterdir()] == ["P-jira"]
    assert len(replayed(fetch, "server", tmp_path, monkeypatch)["issues"]) == 1


def test_what_was_not_recorded_is_an_error(fetch, tmp_path):
    with pytest.raises(InputError, match="no recording"):
        fetch(jira=ELSEWHERE, replay=tmp_path)
    with StandIn([issue("P-1")]) as jira:
        fetch(jira, record=tmp_path)
    next(tmp_path.rglob("versions-*")).unlink()
    with pytest.raises(
        TrackerError, match="no recorded answer to GET /rest/api/2/project/P/versions"
    ):
        fetch(jira=ELSEWHERE, replay=tmp_path)


def test_a_folder_of_the_users_own_is_not_replaced(fetch, tmp_path):
    (tmp_path / "P-jira").mkdir()
    (tmp_path / "P-jira" / "notes.txt").write_text("Mine")
    with StandIn([issue("P-1")]) as jira, pytest.raises(InputError, match="not written by"):
        fetch(jira, record=tmp_path)
    assert (jira.requests, [path.name for path in tmp_path.rglob("*.*")]) == ([], ["notes.txt"])
