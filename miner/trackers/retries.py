"""When a request is made again, and after how long."""

import re
import time
from contextlib import suppress
from typing import Any, Self

import requests
from urllib3 import BaseHTTPResponse, Retry
from urllib3.exceptions import InvalidHeader, MaxRetryError, ReadTimeoutError

from miner.common.progress import log

TIMEOUT = (15, 180)  # seconds to connect, and between two bytes of an answer
_LONGEST_WAIT = 900
_GATEWAY_TIMEOUTS = (504, 524)
_PAGE_OF_SEVERAL = re.compile(r"expand=changelog.*&maxResults=(?!1\b)")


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

    def increment(self, method: Any = None, url: Any = None, *args: Any, **kwargs: Any) -> Self:
        response, error = kwargs.get("response"), kwargs.get("error")
        status = 0 if response is None else response.status
        wait = (response is not None and self.get_retry_after(response)) or 0
        too_slow = isinstance(error, ReadTimeoutError) or status in _GATEWAY_TIMEOUTS
        # The same page would take as long again, so the Jira client asks for a smaller one.
        too_large = too_slow and _PAGE_OF_SEVERAL.search(url or "")
        if too_large or (status == 403 and not wait) or wait > _LONGEST_WAIT:
            raise MaxRetryError(None, "", error)  # type: ignore[arg-type]
        if wait >= 5:
            log.info("The server asks for a pause of %d seconds.", wait)
        return super().increment(method, url, *args, **kwargs)


POLICY = _Policy(
    total=6,
    connect=2,
    other=1,
    allowed_methods=None,  # nothing sent here changes anything on the server
    status_forcelist=(403, 429, 500, 502, 503, 504),
    backoff_factor=1,
    backoff_jitter=0.5,
    raise_on_status=False,
)


def is_secondary_limit(response: requests.Response) -> bool:
    """GitHub's limit on bursts is a 403 that may say so only in its text."""
    return response.status_code == 403 and bool(
        re.search(rb"secondary rate limit|abuse detection", response.content, re.IGNORECASE)
    )
