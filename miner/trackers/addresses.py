"""Trackers' addresses."""

import re
from urllib.parse import urlsplit

from miner.common.errors import InputError

_API_PATH = re.compile(r"/(?:rest/api/|repos/|repositories/|search/issues).*")
_SIGN_ON = re.compile(r"log[io]n|sign.?[io]n|\bsso\b|saml|oauth|oidc|\bauth", re.IGNORECASE)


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


def new_home(redirect: str) -> str | None:
    """The site that a redirect leads to, unless that is a sign-on page."""
    parts = urlsplit(redirect)
    path, is_api = _API_PATH.subn("", parts.path)
    if not is_api and _SIGN_ON.search(f"{parts.hostname}{path}"):
        return None
    return origin(redirect) + (path if is_api else "")
