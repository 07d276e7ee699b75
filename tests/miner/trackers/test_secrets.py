"""Tokens go to their own tracker and nowhere else, and users' text never becomes a query."""

import logging
import traceback
from base64 import b64encode

import pytest

from fixtures.standin import Reply, StandIn, issue
from miner.common.errors import InputError, TrackerError
from miner.project import APACHE_JIRA
from miner.trackers.jira.source import token_for

TOKEN = "s3cret-t0ken-value"
BASIC = b64encode(f"ada:{TOKEN}".encode()).decode()
kinds = pytest.mark.parametrize("kind", ["server", "cloud", "github"])


@pytest.fixture(autouse=True)
def tokens(monkeypatch):
    monkeypatch.setenv("JIRA_TOKEN", TOKEN)
    monkeypatch.setenv("GITHUB_TOKEN", TOKEN)


@kinds
def test_a_token_is_kept_nowhere_even_if_the_server_repeats_it(
    fetch, kind, tmp_path, caplog, monkeypatch
):
    caplog.set_level(logging.DEBUG)
    if kind == "cloud":
        monkeypatch.setenv("JIRA_EMAIL", "ada")
    with StandIn([issue("P-1", summary=f"Pasted {TOKEN}")], kind=kind, token=TOKEN) as tracker:
        fetch(tracker, record=tmp_path)
        tracker.before = lambda r: Reply({"message": f"Bad {r.headers['Authorization']}"}, 400)
        with pytest.raises(TrackerError, match="Bad B") as error:
            fetch(tracker)
    kept = [path.read_text() for path in tmp_path.rglob("*.txt")]
    assert kept
    kept += [*fetch.db.conn.iterdump(), caplog.text, *traceback.format_exception(error.value)]
    assert not [text for text in kept if TOKEN in text or BASIC in text]


@pytest.mark.parametrize(
    ("kind", "header"), [("server", "Location"), ("github", "Location"), ("github", "Link")]
)
def test_no_request_follows_a_pointer_to_another_server(fetch, kind, header):
    with StandIn([issue("P-1")], kind=kind) as tracker, StandIn([], kind=kind) as other:
        redirect = Reply("", 302, {"Location": f"{other.url}/login"})
        link = Reply([], headers={"Link": f'<{other.url}/next>; rel="next"'})
        tracker.before = lambda request: link if header == "Link" else redirect
        with pytest.raises(TrackerError, match="another server"):
            fetch(tracker)
    assert other.requests == []


def test_a_redirect_on_the_same_server_is_followed_with_the_token(fetch):
    moved = [Reply("", 301, {"Location": "/repos/team/renamed/milestones"})]
    with StandIn([issue("P-1")], kind="github", token=TOKEN) as tracker:
        tracker.before = lambda request: moved.pop() if moved else None
        fetch(tracker)
    assert fetch.numbers() == [1]


def test_a_token_reaches_the_default_jira_only_on_request(monkeypatch):
    assert (token_for(APACHE_JIRA), token_for("https://jira.example.invalid")) == ("", TOKEN)
    monkeypatch.setenv("JIRA_URL", APACHE_JIRA)
    assert (token_for(APACHE_JIRA), token_for("https://jira.example.invalid")) == (TOKEN, "")


def test_a_token_is_not_sent_unencrypted(fetch):
    with pytest.raises(InputError, match="unencrypted"):
        fetch(jira="http://jira.example.invalid")


def test_a_password_in_the_address_is_refused_without_being_repeated(fetch):
    with pytest.raises(InputError, match="no password") as error:
        fetch(jira=f"https://ada:{TOKEN}@jira.example.invalid")
    assert TOKEN not in str(error.value)


def test_a_badly_copied_token_is_refused_without_being_repeated(fetch, monkeypatch):
    monkeypatch.setenv("JIRA_TOKEN", f"{TOKEN}\nmore")
    with StandIn([]) as jira, pytest.raises(InputError, match="JIRA_TOKEN") as error:
        fetch(jira)
    assert TOKEN not in str(error.value)


def test_a_project_key_cannot_change_a_query(fetch):
    with StandIn([issue("P-1")]) as jira, pytest.raises(InputError, match="not a project key"):
        fetch(jira, key='P" OR project = "Q')
    assert jira.requests == []


@pytest.mark.parametrize(
    "name", ["team", "team/..", "team/product/../other", "a/b is:pr", "a/b?x=1"]
)
def test_a_repository_name_cannot_change_a_request(fetch, name, monkeypatch):
    with StandIn([], kind="github") as tracker:
        monkeypatch.setenv("GITHUB_API_URL", tracker.url)
        with pytest.raises(InputError, match="OWNER/NAME"):
            fetch(github=name)
