"""Company networks, Cloud's gateway and slow servers, all on loopback."""

import select
import socket
import ssl
import time
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread

import pytest
import trustme

from fixtures.standin import DROP, Reply, StandIn, issue
from miner.common.errors import InputError, TrackerError
from miner.trackers import retries
from miner.trackers.jira import source

TOKEN, CLOUD_ID = "s3cret-t0ken-value", "11111111-2222-3333-4444-555555555555"


@pytest.fixture(autouse=True)
def plain_network(monkeypatch):
    for name in ("http_proxy", "https_proxy", "all_proxy", "no_proxy"):
        monkeypatch.delenv(name, raising=False)
        monkeypatch.delenv(name.upper(), raising=False)
    for name in ("REQUESTS_CA_BUNDLE", "CURL_CA_BUNDLE", "SSL_CERT_FILE"):
        monkeypatch.delenv(name, raising=False)


@pytest.fixture
def authority(tmp_path):
    made = trustme.CA()
    made.cert_pem.write_to_path(tmp_path / "ca.pem")
    return made


@pytest.fixture
def tls(authority):
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    authority.issue_cert("127.0.0.1").configure_cert(context)
    return context


@pytest.mark.parametrize("variable", ["REQUESTS_CA_BUNDLE", "SSL_CERT_FILE"])
def test_a_companys_own_authority(fetch, tls, tmp_path, monkeypatch, variable):
    with StandIn([issue("P-1")], tls=tls) as jira:
        with pytest.raises(TrackerError, match=r"not trusted.*REQUESTS_CA_BUNDLE"):
            fetch(jira)
        monkeypatch.setenv(variable, str(tmp_path / "missing.pem"))
        with pytest.raises(InputError, match=f"{variable} names"):
            fetch(jira)
        monkeypatch.setenv(variable, str(tmp_path / "ca.pem"))
        fetch(jira)
    assert fetch.numbers() == [1]


@pytest.mark.parametrize("kind", ["server", "github"])
def test_a_client_certificate(fetch, authority, tls, tmp_path, monkeypatch, kind):
    authority.configure_trust(tls)
    tls.verify_mode = ssl.CERT_REQUIRED
    ours, prefix = (
        authority.issue_cert("ada@example.invalid"),
        "JIRA" if kind == "server" else "GITHUB",
    )
    ours.cert_chain_pems[0].write_to_path(tmp_path / "ada.pem")
    ours.private_key_pem.write_to_path(tmp_path / "ada.key")
    monkeypatch.setenv("REQUESTS_CA_BUNDLE", str(tmp_path / "ca.pem"))
    with StandIn([issue("P-1")], kind=kind, tls=tls) as tracker:
        for variable, name in (("CERT", "ada.pem"), ("KEY", "ada.key")):
            with pytest.raises(TrackerError, match=f"{prefix}_CLIENT_CERT"):
                fetch(tracker)
            monkeypatch.setenv(f"{prefix}_CLIENT_{variable}", str(tmp_path / name))
        fetch(tracker)
    assert fetch.numbers() == [1]


class Proxy(BaseHTTPRequestHandler):
    """Tunnels to a port of this machine for ada, whose password is "open-sesame"."""

    def do_CONNECT(self):
        admitted = self.headers["Proxy-Authorization"] == "Basic YWRhOm9wZW4tc2VzYW1l"
        self.send_response(200 if admitted else 407)
        self.end_headers()
        if not admitted:
            return
        port = int(self.path.rpartition(":")[2])
        with socket.create_connection(("127.0.0.1", port)) as far, suppress(OSError):
            other = {far: self.connection, self.connection: far}
            while data := (end := select.select(other, [], [])[0][0]).recv(2**16):
                other[end].sendall(data)

    def log_message(self, *_):
        pass


def test_a_proxy(fetch, tls, tmp_path, monkeypatch):
    monkeypatch.setenv("REQUESTS_CA_BUNDLE", str(tmp_path / "ca.pem"))
    with (
        StandIn([issue("P-1")], tls=tls) as jira,
        ThreadingHTTPServer(("127.0.0.1", 0), Proxy) as proxy,
    ):
        Thread(target=proxy.serve_forever, args=[0.01], daemon=True).start()
        monkeypatch.setenv("HTTPS_PROXY", f"http://ada:wrong-word@127.0.0.1:{proxy.server_port}")
        with pytest.raises(TrackerError, match="HTTPS_PROXY") as error:
            fetch(jira)
        monkeypatch.setenv("HTTPS_PROXY", f"http://ada:open-sesame@127.0.0.1:{proxy.server_port}")
        fetch(jira)
        proxy.shutdown()
    assert "wrong-word" not in str(error.value)
    assert fetch.numbers() == [1]


@pytest.mark.parametrize(
    ("path", "advice"),
    [
        ("/jira/rest/api/2/serverInfo?a=b", r"give --jira http://[\d.:]+/jira$"),
        ("/", r"give --jira http://[\d.:]+$"),
        ("/sso/login?next=/rest/api/2/serverInfo", "sign-on page.*JIRA_TOKEN"),
    ],
)
def test_a_tracker_that_has_moved_says_where(fetch, path, advice):
    with StandIn([]) as old, StandIn([]) as new:
        old.before = lambda request: Reply("", 301, {"Location": new.url + path})
        with pytest.raises(TrackerError, match=advice):
            fetch(old)
    assert new.requests == []


@pytest.mark.parametrize("named", ["site", "gateway"])
def test_a_scoped_token_is_used_at_the_gateway_and_links_point_at_the_site(
    fetch, monkeypatch, named
):
    monkeypatch.setenv("JIRA_TOKEN", TOKEN)
    monkeypatch.setenv("JIRA_EMAIL", "ada@example.invalid")
    with (
        StandIn([], kind="cloud", token="one without scopes") as site,
        StandIn([issue("P-1")], kind="cloud", token=TOKEN) as gateway,
    ):
        site.before = lambda r: Reply({"cloudId": CLOUD_ID}) if "tenant_info" in r.path else None
        monkeypatch.setattr(source, "_CLOUD_DOMAIN", "127.0.0.1")
        monkeypatch.setattr(source, "_GATEWAY", gateway.url)
        for summary in ("First", "Second"):
            gateway.records.edit("P-1", summary=summary)
            fetch(jira=site.url if named == "site" else f"{gateway.url}/ex/jira/{CLOUD_ID}")
    assert all(request.path.startswith(f"/ex/jira/{CLOUD_ID}/") for request in gateway.requests)
    assert fetch.sql("select summary, url from issues") == [
        ("Second", "https://jira.example.invalid/browse/P-1")
    ]


@pytest.mark.parametrize(
    "reply", [Reply({"error": "Failed to parse Connect Session Auth Token"}, 403), Reply("", 401)]
)
def test_a_cloud_token_without_an_address_gets_that_advice(fetch, monkeypatch, reply):
    monkeypatch.setenv("JIRA_TOKEN", TOKEN)
    with StandIn([], kind="cloud") as jira:
        jira.before = lambda request: reply
        with pytest.raises(TrackerError, match="set JIRA_EMAIL"):
            fetch(jira)


@pytest.mark.parametrize("kind", ["server", "cloud"])
@pytest.mark.parametrize("fault", ["silence", Reply("Too slow", 504), DROP])
def test_a_page_that_is_too_much_is_asked_for_smaller(fetch, kind, fault, tmp_path, monkeypatch):
    monkeypatch.setattr(retries, "TIMEOUT", (5, 0.5))

    def respond(request):
        large = "expand" in request.query and int(request.query["maxResults"]) > 20
        if large and fault == "silence":
            time.sleep(1)
        elif large:
            return fault, fault
        return StandIn.respond(jira, request)

    with StandIn([issue(f"P-{n}") for n in range(1, 51)], kind=kind) as jira:
        jira.respond = respond
        fetch(jira, record=tmp_path)
    assert fetch.numbers() == list(range(1, 51))
    assert fetch.afresh(jira, replay=tmp_path) == fetch.rows()


def test_githubs_secondary_limit_is_waited_out_for_a_minute(fetch, pauses):
    limit = Reply({"message": "You have exceeded a secondary rate limit."}, 403)
    replies = [limit]
    with StandIn([issue("P-1")], kind="github") as github:
        github.before = lambda request: replies.pop() if replies else None
        fetch(github)
        assert (fetch.numbers(), pauses) == ([1], [60])
        github.before = lambda request: limit
        with pytest.raises(TrackerError, match="rate limit is used up"):
            fetch(github)


@pytest.mark.parametrize(
    "reply",
    [
        Reply({"message": "You have exceeded a secondary rate limit."}, 403),
        Reply({"message": "Forbidden"}, 403),
        Reply("Down", 503),
        Reply({"total_count": 0, "incomplete_results": True}),
        Reply({"total_count": 700}),
        Reply([]),
        DROP,
    ],
)
def test_githubs_count_never_ends_a_fetch(fetch, reply):
    with StandIn([issue("P-1"), issue("P-2")], kind="github") as github:
        github.before = lambda request: reply if "search" in request.path else None
        fetch(github)
    assert fetch.numbers() == [1, 2]
