"""Saving a tracker's answers to files, and serving them again without a network."""

import json
import re
from collections import Counter
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager
from hashlib import sha256
from io import BytesIO
from pathlib import Path
from threading import Lock
from urllib.parse import unquote_plus

import requests

from miner.common.destinations import whole_folder
from miner.common.errors import InputError, TrackerError
from miner.common.progress import log
from miner.trackers.model import Job

_HEADERS = ("Link", "Location")  # no cookie, and nothing about who asked
_ADDRESS = re.compile(rb'("(?:emailAddress|email)"\s*:\s*)"[^"\\]*"')  # no reader needs it
_SITE = "{site}"
_LATER_FIELDS = ",parent,issuelinks"
_PAGE_SIZE = re.compile(r"(expand=changelog.*&maxResults=)\d+")


class NotRecordedError(TrackerError):
    """A recording lacks the answer to a request."""


class Recording:
    """One file for each answer, named for its request and how often that has been asked.

    Only their owner may read the files, as they hold the text of issues that may be private.
    """

    def __init__(self, folder: Path, site: str, *, replaying: bool) -> None:
        self.replaying, self.lacks_fields = replaying, False
        self._folder, self._site = folder, site
        self._asked: Counter[str] = Counter()
        self._lock = Lock()

    def keep(self, request: requests.PreparedRequest, response: requests.Response) -> None:
        question, path = self._place(request)
        headers = {
            name: response.headers[name].replace(self._site, _SITE)
            for name in _HEADERS
            if name in response.headers
        }
        head = json.dumps({"request": question, "status": response.status_code, "headers": headers})
        try:
            path.touch(mode=0o600)
            path.write_bytes(head.encode() + b"\n" + _ADDRESS.sub(rb'\1""', response.content))
        except OSError as error:
            raise _unwritable(self._folder.parent, error) from error

    def play(self, request: requests.PreparedRequest) -> requests.Response:
        question, path = self._place(request)
        try:
            first_line, _, body = path.read_bytes().partition(b"\n")
            head = json.loads(first_line)
            self.lacks_fields |= _LATER_FIELDS in question and _LATER_FIELDS not in head["request"]
            headers = {n: value.replace(_SITE, self._site) for n, value in head["headers"].items()}
            return answer_to(request, head["status"], headers, body)
        except (OSError, ValueError, KeyError, TypeError) as error:
            raise NotRecordedError(
                f"{self._folder} holds no recorded answer to {question}. Record the fetch again "
                "with --record."
            ) from error

    def _place(self, request: requests.PreparedRequest) -> tuple[str, Path]:
        target = unquote_plus((request.url or "").removeprefix(self._site))
        body = request.body.decode() if isinstance(request.body, bytes) else request.body or ""
        question = f"{request.method} {target} {body}".strip()
        topic = re.sub(r"\W", "", target.partition("?")[0].rpartition("/")[2])[:30]
        name = f"{topic}-{sha256(_general(question).encode()).hexdigest()[:16]}"
        with self._lock:
            self._asked[name] += 1
            return question, self._folder / f"{name}-{self._asked[name]}.txt"


def answer_to(
    request: requests.PreparedRequest, status: int, headers: Mapping[str, str], body: bytes
) -> requests.Response:
    """A response that comes from no connection."""
    response = requests.Response()
    response.status_code, response.raw = status, BytesIO(body)
    response.request, response.url = request, request.url or ""
    response.headers.update(headers)
    return response


def _general(question: str) -> str:
    """A page answers whatever size was asked for, and with or without the later fields."""
    return _PAGE_SIZE.sub(r"\g<1>500", question.replace(_LATER_FIELDS, ""))


def folder(root: Path, job: Job, name: str) -> Path:
    return root / f"{job.project.key}-{name}"


@contextmanager
def recording(job: Job, name: str, site: str) -> Iterator[Recording | None]:
    """The job's recording of one tracker. A new one replaces the old only once it is whole."""
    if job.replay:
        source = folder(job.replay, job, name)
        if not source.is_dir():
            raise InputError(f"There is no recording at {source}. Make one with --record.")
        yield (tape := Recording(source, site, replaying=True))
        if tape.lacks_fields:
            log.warning("%s holds no sub-tasks or duplicates. Record it again to get them.", source)
    elif job.record:
        with ExitStack() as stack:
            try:
                draft = stack.enter_context(whole_folder(folder(job.record, job, name), _is_answer))
                draft.chmod(0o700)
            except OSError as error:
                raise _unwritable(job.record, error) from error
            yield Recording(draft, site, replaying=False)
    else:
        yield None


def _is_answer(path: Path) -> bool:
    return path.is_file() and bool(re.fullmatch(r"\w*-[0-9a-f]{16}-\d+\.txt", path.name))


def _unwritable(path: Path, error: OSError) -> InputError:
    return InputError(f"Cannot record to {path}: {error.strerror}. Free space, or change --record.")
