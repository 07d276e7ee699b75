"""The one module that runs git.

Results are read through a scratch repository that borrows the real one's objects and replace
refs. So the real one is never written to, and nobody's configuration or attributes apply.
"""

import hashlib
import os
import re
import subprocess
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

from miner.common.errors import GitError
from miner.common.locations import cache_dir
from miner.common.progress import log

_USUAL_BRANCHES = ("main", "master", "trunk")
# These would point git at another repository than the one named, as they do inside a git hook.
_REDIRECTS = re.compile(r"GIT_(DIR|WORK_TREE|COMMON_DIR|NAMESPACE|OBJECT_.*|ALTERNATE_.*)")
_SCRATCH_CONFIG = """
[core]
    attributesFile = ""
    # Larger files count as binary, so that one huge file cannot exhaust memory.
    bigFileThreshold = 16m
    deltaBaseCacheLimit = 64m
"""


@dataclass(frozen=True)
class Tag:
    name: str
    commit: str
    tagged: int  # the tagger's time, or the commit's for a lightweight tag
    committed: int


@dataclass(frozen=True)
class Repository:
    """A scratch repository whose HEAD is the default branch's tip."""

    path: Path
    branch: str
    head: str
    replacements: str

    def environment(self) -> dict[str, str]:
        """What keeps the user's and the system's git settings out."""
        return {
            "GIT_DIR": str(self.path),
            "GIT_CONFIG_GLOBAL": os.devnull,
            "GIT_CONFIG_NOSYSTEM": "1",
            "GIT_ATTR_NOSYSTEM": "1",
            "GIT_LITERAL_PATHSPECS": "1",
        }

    def run(self, *arguments: str, lines: Iterable[str] = ()) -> bytes:
        """Run git with `lines` on its standard input."""
        env = {name: value for name, value in os.environ.items() if not name.startswith("GIT_")}
        data = "".join(f"{line}\n" for line in lines).encode()
        done = _git(self.path, arguments, env | self.environment(), data)
        if done.returncode:
            raise GitError(
                f"git {arguments[0]} failed: {_complaint(done)}. If the repository is damaged or "
                "a partial clone, clone it again without --filter."
            )
        if b"rename detection was skipped" in done.stderr:
            log.warning("A commit moves too many files to compare: only plain moves are followed.")
        return done.stdout

    def tags(self) -> list[Tag]:
        """The tags that lead to a commit."""
        listing = self.run(
            "for-each-ref", "--format=%(refname:strip=2) %(taggerdate:unix)", "refs/tags"
        )
        names = [line.partition(" ")[::2] for line in text(listing).split("\n") if line]
        peeled = self.describe(f"refs/tags/{name}^{{commit}}" for name, _ in names)
        found = [(*tag, commit[0]) for tag, commit in zip(names, peeled, strict=True) if commit]
        dated = self.run(
            "log", "--no-walk", "--stdin", "--format=%H %ct", lines=(f[2] for f in found)
        )
        times = dict(line.partition(" ")[::2] for line in text(dated).splitlines())
        return [
            Tag(name, commit, int(when or times[commit] or 0), int(times[commit] or 0))
            for name, when, commit in found
        ]

    def describe(self, names: Iterable[str]) -> list[tuple[str, int] | None]:
        """The hash and size of each object named; None for one that does not exist."""
        listing = self.run("cat-file", "--batch-check=%(objectname) %(objectsize)", lines=names)
        parts = (line.rpartition(" ") for line in text(listing).split("\n")[:-1])
        return [(name, int(size)) if size.isdigit() else None for name, _, size in parts]

    def blobs(self, names: Iterable[str]) -> Iterator[bytes]:
        """The content of each object named; empty for one that does not exist."""
        data, start = self.run("cat-file", "--batch", lines=names), 0
        while start < len(data):
            end = data.index(b"\n", start)
            size = data[start:end].rpartition(b" ")[2]
            if size.isdigit():
                yield data[end + 1 : end + 1 + int(size)]
                end += int(size) + 1
            else:
                yield b""
            start = end + 1


def text(data: bytes) -> str:
    """Git's bytes as text. Undecodable bytes become escapes, so distinct paths stay distinct."""
    return data.decode(errors="backslashreplace")


def is_url(location: str) -> bool:
    return bool(re.match(r"\w[\w+.-]*://|[\w.-]+@[\w.-]+:", location))


def web_address(location: str) -> str:
    """Where a repository's commits can be browsed, without any credentials; "" if unknown."""
    if location and not is_url(location) and Path(location).is_dir():
        origin = _git(Path(location), ["config", "remote.origin.url"], _user_env())
        location = text(origin.stdout).strip()
    host = r"https?://(?:[^/]*@)?([\w.:-]+)/|(?:ssh://)?git@([\w.-]+)[:/]"
    found = re.fullmatch(rf"(?:{host})([\w./~-]+?)(?:\.git)?/?", location)
    return f"https://{found[1] or found[2]}/{found[3]}" if found else ""


@contextmanager
def open_repository(location: str, branch: str = "", *, update: bool) -> Iterator[Repository]:
    """Open a local path, or the cached clone of a URL, which `update` brings up to date."""
    source = _cached_clone(location, update) if is_url(location) else Path(location)
    if not source.is_dir():
        raise GitError(f"There is no repository at {location}. Give a URL or folder with --repo.")
    bare, shallow, hashes, common, *inside = _ask(
        source,
        "rev-parse",
        "--is-bare-repository",
        "--is-shallow-repository",
        "--show-object-format",
        "--git-common-dir",
        "--show-prefix",
        remedy="Give a git repository's URL or folder with --repo",
    ).splitlines()
    if any(inside):
        raise GitError(f"{location} is a folder inside a repository. Give the repository's root.")
    if shallow == "true":
        raise GitError(
            f"{location} is a shallow clone, so most of its history is missing. Run "
            "`git fetch --unshallow --tags` in it."
        )
    listing = _ask(source, "for-each-ref", "--format=%(refname) %(objectname)")
    refs = dict(line.split(" ") for line in listing.split("\n") if line)
    branch, head = _default_branch(source, refs, branch, bare == "true")
    kept = [f"{oid} {ref}\n" for ref, oid in refs.items() if re.match("refs/(tags|replace)/", ref)]
    replacements = "".join(line for line in kept if " refs/replace/" in line)
    with TemporaryDirectory(prefix="defectlab-") as folder:
        scratch = Repository(Path(folder), branch, head, replacements)
        scratch.run("init", "--quiet", "--bare", "--template=", f"--object-format={hashes}")
        objects = (source / common / "objects").resolve()
        (scratch.path / "objects/info/alternates").write_bytes(os.fsencode(objects) + b"\n")
        (scratch.path / "packed-refs").write_bytes("".join(kept).encode())
        (scratch.path / "HEAD").write_bytes(f"{head}\n".encode())
        with (scratch.path / "config").open("a") as config:
            config.write(_SCRATCH_CONFIG)
        yield scratch


def _default_branch(source: Path, refs: dict[str, str], wanted: str, bare: bool) -> tuple[str, str]:
    """In a working clone, HEAD is often a feature branch, so it is the last resort there."""

    def target(name: str) -> str:
        found = _git(source, ["symbolic-ref", "--quiet", name], _user_env()).stdout
        return re.sub("^refs/(heads|remotes/origin)/", "", text(found).strip())

    current = target("HEAD")
    usual = [current] if bare or current in _USUAL_BRANCHES else []
    guesses = [target("refs/remotes/origin/HEAD"), *usual, *_USUAL_BRANCHES, current]
    for name in [wanted] if wanted else guesses:
        for place in ("refs/heads/", "refs/remotes/origin/"):
            if place + name in refs:
                return name, refs[place + name]
    raise GitError(
        f"{source} has no {f'branch {wanted}' if wanted else 'commits on a default branch'}. "
        "Check the repository, or name its main branch with the setting `branch`."
    )


def _cached_clone(url: str, update: bool) -> Path:
    folder = cache_dir() / "repositories" / f"{hashlib.sha256(url.encode()).hexdigest()[:16]}.git"
    if not update:
        return folder
    from filelock import FileLock

    log.info("Fetching %s", url)
    remedy = "Check the address and your access, or give a local clone with --repo"
    folder.mkdir(parents=True, exist_ok=True)
    with FileLock(f"{folder}.lock"):
        _ask(folder, "init", "--quiet", "--bare", "--template=")
        remote_head = _ask(folder, "ls-remote", "--symref", "--", url, "HEAD", remedy=remedy)
        kinds = [f"+refs/{kind}/*:refs/{kind}/*" for kind in ("heads", "tags", "replace")]
        # --prune and "+" make the clone follow deleted refs and rewritten history.
        _ask(
            folder,
            "fetch",
            "--quiet",
            "--prune",
            "--update-shallow",
            "--",
            url,
            *kinds,
            remedy=remedy,
        )
        if named := re.match(r"ref: (refs/heads/\S+)", remote_head):
            _ask(folder, "symbolic-ref", "HEAD", named[1])
    return folder


def _user_env() -> dict[str, str]:
    """Finding and fetching a repository needs the user's proxies and credential helpers."""
    env = {name: value for name, value in os.environ.items() if not _REDIRECTS.fullmatch(name)}
    return env | {"GIT_TERMINAL_PROMPT": "0"}


def _ask(folder: Path, *arguments: str, remedy: str = "Check the repository") -> str:
    done = _git(folder, arguments, _user_env())
    if done.returncode:
        raise GitError(f"git {arguments[0]} failed in {folder}: {_complaint(done)}. {remedy}.")
    return text(done.stdout)


def _git(
    folder: Path, arguments: Iterable[str], env: dict[str, str], data: bytes = b""
) -> subprocess.CompletedProcess[bytes]:
    try:
        return subprocess.run(
            ["git", *arguments],
            cwd=folder,
            env=env | {"LC_ALL": "C"},
            input=data,
            capture_output=True,
        )
    except FileNotFoundError as error:
        raise GitError(
            "git is not installed, or not on PATH. Install git 2.29 or later."
        ) from error


def _complaint(done: subprocess.CompletedProcess[bytes]) -> str:
    return " ".join(text(done.stderr).split())[:500].rstrip(".")
