"""The one place that builds HTTP sessions: timeouts, retries, credentials and their limits."""

import os
import time
from base64 import b64encode
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any, Self
from urllib.parse import urlsplit

import requests
from requests.adapters import HTTPAdapter
from urllib3 import BaseHTTPResponse, Retry
from urllib3.exceptions import InvalidHeader, MaxRetryError, ProtocolError

from miner.common.errors import InputError, TrackerError
from miner.common.progress import log
from miner.trackers.model import Job
from miner.trackers.recordings import Recording, recording

_TIMEOUT = (15, 180)  # seconds to connect, and between two bytes of an answer
_LONGEST_WAIT = 900
_USER_AGENT = "defectlab (research tool for mining defect data)"
GO_ON = "Run the same command later: it goes on from the last page."


class RefusalError(TrackerError):
    """The tracker answered with an error status."""

    def __init__(self, status: int, message: str) -> None:
        super().__init__(message)
        self.status = status


class _Policy(Retry):
    """urllib3's retries, taught the ways in which trackers say "slow down"."""

    def get_retry_after(self, response: BaseHTTPResponse) -> float | None:
        headers = response.headers
        with suppress(InvalidHeader):
            if (asked := super().get_retry_after(response)) is not None:
                return asked
        reset = headers.get("X-RateLimit-Reset", "")
        if headers.get("X-RateLimit-Remaining") == "0" and reset.isdecimal():
            return max(int(reset) - time.time(), 0) + 1
        return 60 if response.status == 429 else None

    def increment(self, *args: Any, **kwargs: Any) -> Self:
        if (response := kwargs.get("response")) is not None:
            wait = self.get_retry_after(response)
            forbidden = response.status == 403 and not wait
            if forbidden or (wait or 0) > _LONGEST_WAIT:
                raise MaxRetryError(kwargs["_pool"], "")
            if (wait or 0) >= 5:
                log.info("The server asks for a pause of %d seconds.", wait)
        return super().increment(*args, **kwargs)


_POLICY = _Policy(
    total=6,
    connect=2,
    other=1,
    allowed_methods=None,  # nothing sent here changes anything on the server
    status_forcelist=(403, 429, 500, 502, 503, 504),
    backoff_factor=1,
    backoff_jitter=0.5,
    raise_on_status=False,
)


class _Site(HTTPAdapter):
    """Talks to one origin and no other, and takes secrets out of whatever comes back."""

    def __init__(self, site: str, secrets: list[str], tape: Recording | None) -> None:
        super().__init__(max_retries=_POLICY)
        self._site, self._tape = site, tape
        # Replacing a very short secret would damage ordinary text.
        self._secrets = [secret.encode() for secret in secrets if len(secret) >= 8]

    def _whole(
        self, request: requests.PreparedRequest, options: dict[str, Any], policy: Retry
    ) -> requests.Response:
        # requests reads the body after urllib3 has returned, so a cut there needs the policy too.
        response = super().send(request, **options)
        try:
            _ = response.content
        except (requests.exceptions.ChunkedEncodingError, requests.ConnectionError) as error:
            try:
                policy = policy.increment(request.method, error=ProtocolError())
            except MaxRetryError:
                raise error from None
            policy.sleep()
            return self._whole(request, options, policy)
        return response

    def send(
        self, request: requests.PreparedRequest, *args: Any, **kwargs: Any
    ) -> requests.Response:
        if origin(request.url or "") != origin(self._site):
            raise TrackerError(
                f"{self._site} points to another server, {origin(request.url or '')}, which is "
                "not followed. If the tracker has moved, give its new address. If that is a "
                "sign-on page, set a token."
            )
        if self._tape and self._tape.replaying:
            return self._tape.play(request)
        try:
            response = self._whole(request, kwargs | {"timeout": _TIMEOUT}, _POLICY)
        except requests.RequestException as error:
            raise TrackerError(f"No answer from {self._site}: {_cause(error)}. {GO_ON}") from None
        for secret in self._secrets:
            response._content = response.content.replace(secret, b"***")
            for name, value in response.headers.items():
                response.headers[name] = value.replace(secret.decode(), "***")
        if self._tape:
            self._tape.keep(request, response)
        return response


class Session(requests.Session):
    """Every request gives a JSON answer or raises TrackerError."""

    def __init__(self, site: str, variable: str, authorization: str) -> None:
        super().__init__()
        self.site, self._variable, self.signed_in = site, variable, bool(authorization)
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
            raise TrackerError(
                f"{self.site} did not accept the token in {self._variable}. Make a new one."
                if self.signed_in
                else f"{self.site} needs a login. Put a token in {self._variable}."
            )
        # Data Center sends "Retry-After: 0" with every answer while some allowance remains.
        limited = (
            headers.get("Retry-After", "0") != "0" or headers.get("X-RateLimit-Remaining") == "0"
        )
        if status == 429 or (status == 403 and limited):
            token = "" if self.signed_in else f" A token in {self._variable} may raise the limit."
            raise RefusalError(status, f"{said} Its rate limit is used up. {GO_ON}{token}")
        if status >= 500:
            raise RefusalError(status, f"{said} {GO_ON}")
        if status >= 400:
            raise RefusalError(
                status,
                f"{said} Check the address and the project, and that {self._variable} holds a "
                "token that may read it.",
            )
        if not response.content[:200].lstrip().startswith((b"{", b"[")):
            raise TrackerError(
                f"{self.site} answered with a web page, probably a sign-on page, instead of "
                f"data. Check the address, and put a token in {self._variable}."
            )


@contextmanager
def tracker_session(
    job: Job, name: str, site: str, variable: str, token: str, user: str = ""
) -> Iterator[Session]:
    """A session with one tracker. `variable` is where the token comes from, for messages."""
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
    with recording(job, name, site) as tape, Session(site, variable, authorization) as session:
        adapter = _Site(site, [token, secret], tape)
        for scheme in ("http://", "https://"):
            session.mount(scheme, adapter)
        yield session


def token_in(variable: str) -> str:
    token = os.environ.get(variable, "").strip()
    if not (token.isascii() and token.isprintable()):
        raise InputError(f"{variable} holds a character that no token has. Copy the token again.")
    return token


def site_address(text: str, setting: str) -> str:
    """A server's address, checked, without a trailing slash."""
    try:
        parts = urlsplit(text.strip())
        usable = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    except ValueError:
        usable = False
    if not usable or "@" in parts.netloc or parts.query:
        # The text is not repeated, since it may hold a password.
        raise InputError(
            f"{setting} must be a plain address such as https://example.org/jira, with no "
            "password or query in it. Tokens are read from the environment."
        )
    return f"{parts.scheme}://{parts.netloc.lower()}{parts.path}".rstrip("/")


def origin(url: str) -> str:
    parts = urlsplit(url)
    port = "" if parts.port in (None, {"http": 80, "https": 443}.get(parts.scheme)) else parts.port
    return f"{parts.scheme}://{parts.hostname}{port and f':{port}'}"


def _complaint(response: requests.Response) -> str:
    if response.ok:
        return ""
    with suppress(ValueError, AttributeError, TypeError):
        body = response.json()
        text = " ".join(body.get("errorMessages") or [body.get("message") or ""])
        if text := "".join(filter(str.isprintable, text))[:300].rstrip(". "):
            return f" ({text})"
    return ""


def _cause(error: requests.RequestException) -> str:
    if isinstance(error, requests.exceptions.SSLError):
        return "its certificate is not trusted (REQUESTS_CA_BUNDLE can name your own authority)"
    if isinstance(error, requests.Timeout) or "timed out" in str(error):
        return "it timed out"
    return "the connection failed, so check the address and the network"
