"""The one place that builds HTTP sessions: timeouts, retries, credentials and their limits."""

import os
from base64 import b64encode
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext, suppress
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import requests
from requests.adapters import HTTPAdapter
from urllib3 import HTTPResponse, Retry
from urllib3.exceptions import MaxRetryError, ProtocolError, ReadTimeoutError

from miner.common.errors import InputError, TrackerError
from miner.trackers import retries
from miner.trackers.addresses import new_home, origin
from miner.trackers.model import Job
from miner.trackers.recordings import Recording, answer_to, recording
from miner.trackers.turns import turn_at

_USER_AGENT = "defectlab (research tool for mining defect data)"
_ADDRESS_SETTINGS = {"jira": "--jira {}", "github": "GITHUB_API_URL={}"}
_PROXY = "Check HTTPS_PROXY, HTTP_PROXY and NO_PROXY."
GO_ON = "Run the same command later: it goes on from the last page."


class RefusalError(TrackerError):
    """The tracker answered with an error status, or with none (0)."""

    def __init__(self, status: int, message: str) -> None:
        super().__init__(message)
        self.status = status


class LoginError(TrackerError):
    """The tracker wants a token, or another one."""


class _Site(HTTPAdapter):
    """Talks to one origin and no other, and takes secrets out of whatever comes back."""

    def __init__(self, name: str, site: str, secrets: list[str], tape: Recording | None) -> None:
        super().__init__(max_retries=retries.POLICY)
        self._name, self._site, self._tape = name, site, tape
        # Replacing a very short secret would damage ordinary text.
        self._secrets = [secret.encode() for secret in secrets if len(secret) >= 8]

    def send(
        self, request: requests.PreparedRequest, *args: Any, **kwargs: Any
    ) -> requests.Response:
        if origin(request.url or "") != origin(self._site):
            raise self._elsewhere(request.url or "")
        if self._tape and self._tape.replaying:
            return self._tape.play(request)
        try:
            response = self._whole(request, kwargs | {"timeout": retries.TIMEOUT}, retries.POLICY)
        except requests.RequestException as error:
            cause = _cause(error, self._name)
            raise RefusalError(0, f"No answer from {self._site}: {cause}. {GO_ON}") from None
        for secret in self._secrets:
            if secret in response.content:
                body = response.content.replace(secret, b"***")
                response = answer_to(request, response.status_code, response.headers, body)
            for name, value in response.headers.items():
                response.headers[name] = value.replace(secret.decode(), "***")
        if self._tape:
            self._tape.keep(request, response)
        return response

    def _whole(
        self, request: requests.PreparedRequest, options: dict[str, Any], policy: Retry
    ) -> requests.Response:
        # requests reads the body after urllib3 has returned, so a fault there needs the policy too.
        response, pause = super().send(request, **options), None
        try:
            _ = response.content
        except (requests.exceptions.ChunkedEncodingError, requests.ConnectionError) as error:
            cause = (
                error.args[0] if isinstance(error.args[0], ReadTimeoutError) else ProtocolError()
            )
            try:
                policy = policy.increment(request.method, request.url, error=cause)
            except MaxRetryError:
                raise error from None
        else:
            if not retries.is_secondary_limit(response) or "Retry-After" in response.headers:
                return response
            try:
                policy = policy.increment(response=(pause := HTTPResponse(status=429)))
            except MaxRetryError:
                return response
        policy.sleep(pause)
        return self._whole(request, options, policy)

    def _elsewhere(self, url: str) -> TrackerError:
        said = f"{self._site} points to another server, {origin(url)}, which is not followed."
        if home := new_home(url):
            setting = _ADDRESS_SETTINGS.get(self._name, "{}").format(home)
            return TrackerError(f"{said} If the tracker has moved there, give {setting}")
        variable = f"{self._name.upper()}_TOKEN"
        return TrackerError(f"{said} That is a sign-on page, so put a token in {variable}.")


class Session(requests.Session):
    """Every request gives a JSON answer or raises TrackerError."""

    def __init__(self, name: str, site: str, authorization: str) -> None:
        super().__init__()
        self.site, self.signed_in = site, bool(authorization)
        self._variable = f"{name.upper()}_TOKEN"
        self.advice = ""  # added to whatever may be a refused login
        self.headers.update({"User-Agent": _USER_AGENT, "Accept": "application/json"})

        def sign(request: requests.PreparedRequest) -> requests.PreparedRequest:
            if authorization:
                request.headers["Authorization"] = authorization
            return request

        self.auth = sign  # set even when anonymous, or requests would sign in from ~/.netrc

    def request(self, *args: Any, **kwargs: Any) -> requests.Response:
        try:
            response = super().request(*args, **kwargs)
        except requests.RequestException as error:
            raise TrackerError(
                f"Cannot use {self.site}: {type(error).__name__}. Check the address."
            ) from None
        self._check(response)
        return response

    def _check(self, response: requests.Response) -> None:
        status, headers = response.status_code, response.headers
        # With a bad token, Jira can answer 200 and show what an anonymous visitor sees.
        failed_login = "FAILED" in headers.get("X-Seraph-LoginReason", "") or (
            self.signed_in and headers.get("X-AUSERNAME") == "anonymous"
        )
        said = f"{self.site} answered {status}{_complaint(response)}."
        if status == 401 or failed_login:
            raise LoginError(
                f"{self.site} did not accept the token in {self._variable}."
                + (self.advice or " Make a new one.")
                if self.signed_in
                else f"{self.site} needs a login. Put a token in {self._variable}."
            )
        # Data Center sends "Retry-After: 0" with every answer while some allowance remains.
        limited = (
            headers.get("Retry-After", "0") != "0" or headers.get("X-RateLimit-Remaining") == "0"
        )
        if status == 429 or (status == 403 and limited) or retries.is_secondary_limit(response):
            token = "" if self.signed_in else f" A token in {self._variable} may raise the limit."
            raise RefusalError(status, f"{said} Its rate limit is used up. {GO_ON}{token}")
        if status == 407:
            raise RefusalError(status, f"The proxy wants a login. {_PROXY}")
        if status >= 500:
            raise RefusalError(status, f"{said} {GO_ON}")
        if status >= 400:
            raise RefusalError(
                status,
                f"{said} Check the address and the project, and that {self._variable} holds a "
                f"token that may read it.{self.advice}",
            )
        if not response.content[:200].lstrip().startswith((b"{", b"[")):
            raise TrackerError(
                f"{self.site} answered with a web page, probably a sign-on page, instead of "
                f"data. Check the address, and put a token in {self._variable}."
            )


@contextmanager
def tracker_session(
    job: Job, name: str, site: str, token: str, user: str = ""
) -> Iterator[Session]:
    """A session with one tracker. Its environment variables start with `name`."""
    variable = f"{name.upper()}_TOKEN"
    if job.replay:
        token = ""
    parts = urlsplit(site)
    if (
        token
        and parts.scheme != "https"
        and parts.hostname not in ("localhost", "127.0.0.1", "::1")
    ):
        raise InputError(f"{site} would receive {variable} unencrypted. Use its https address.")
    secret = b64encode(f"{user}:{token}".encode()).decode() if user and token else token
    authorization = token and f"{'Basic' if user else 'Bearer'} {secret}"
    with (
        nullcontext() if job.replay else turn_at.get()(origin(site)),
        recording(job, name, site) as tape,
        Session(name, site, authorization) as session,
    ):
        if not job.replay:
            _use_certificates(session, name.upper())
        adapter = _Site(name, site, [token, secret], tape)
        for scheme in ("http://", "https://"):
            session.mount(scheme, adapter)
        yield session


def _use_certificates(session: Session, prefix: str) -> None:
    """requests itself reads the first two variables, and the proxies'."""
    authorities = ("REQUESTS_CA_BUNDLE", "CURL_CA_BUNDLE", "SSL_CERT_FILE")
    if authority := next(filter(None, map(_path_in, authorities)), None):
        session.verify = authority
    if certificate := _path_in(f"{prefix}_CLIENT_CERT"):
        key = _path_in(f"{prefix}_CLIENT_KEY")
        session.cert = (certificate, key) if key else certificate


def _path_in(variable: str) -> str:
    path = os.environ.get(variable, "")
    if path and not Path(path).exists():
        raise InputError(f"{variable} names {path}, which does not exist. Name a PEM file.")
    return path


def token_in(variable: str) -> str:
    token = os.environ.get(variable, "").strip()
    if not (token.isascii() and token.isprintable()):
        raise InputError(f"{variable} holds a character that no token has. Copy the token again.")
    return token


def _complaint(response: requests.Response) -> str:
    if response.ok:
        return ""
    with suppress(ValueError, AttributeError, TypeError):
        body = response.json()
        text = " ".join(
            body.get("errorMessages") or [body.get("message") or body.get("error") or ""]
        )
        if text := "".join(filter(str.isprintable, text))[:300].rstrip(". "):
            return f" ({text})"
    return ""


def _cause(error: requests.RequestException, name: str) -> str:
    """Never the error's own text, which may hold a proxy's password."""
    text, certificate = str(error), f"{name.upper()}_CLIENT_CERT"
    if isinstance(error, requests.exceptions.ProxyError):
        return f"the proxy refused, or cannot be reached. {_PROXY.rstrip('.')}"
    if "CERTIFICATE_VERIFY_FAILED" in text:
        return "its certificate is not trusted (REQUESTS_CA_BUNDLE can name your own authority)"
    if isinstance(error, requests.exceptions.SSLError):
        return (
            f"no secure connection was made. If it wants a client certificate, {certificate} and "
            f"{name.upper()}_CLIENT_KEY name PEM files without a password. Check "
            "REQUESTS_CA_BUNDLE too"
        )
    if isinstance(error, requests.Timeout) or "timed out" in text:
        return "it timed out"
    return f"the connection failed, so check the address, the network and any {certificate}"
