"""Reading a repository through a scratch one that borrows its objects and replace refs.

So the real one is never written to, and nobody's configuration or attributes apply.
"""

import hashlib
import os
import re
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from tempfile import NamedTemporaryFile, TemporaryDirectory

from miner.common.errors import GitError
from miner.common.progress import log
from miner.git.branches import all_tips, default_branch, development_tips, maintenance_tips
from miner.git.clock import corrections
from miner.git.clones import clone_of, is_url, origin_of, update_clone
from miner.git.process import ask, complaint, git, require_git
from miner.git.process import text as text

_SCRATCH_CONFIG = """
[core]
    repositoryFormatVersion = 1
    bare = true
    attributesFile = ""
    # Larger files count as binary, so that one huge file cannot exhaust memory.
    bigFileThreshold = 16m
    deltaBaseCacheLimit = 48m
    # Otherwise each process would keep all that it has read of a large pack mapped.
    packedGitWindowSize = 8m
    packedGitLimit = 256m
    looseCompression = 0
[attr]
    # From 2.43 until May 2024, git would read them from a bare repository's HEAD.
    tree = {empty_tree}
[diff]
    context = 0
[extensions]
    objectFormat = {hashes}
"""
_MISSING_OBJECT = re.compile(
    "(unable to|could not|failed to) read|bad (object|revision|tree)|not a (tree|valid)|corrupt",
    re.IGNORECASE,
)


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
    development: tuple[str, ...]  # the tips of the branches on which releases are prepared
    maintenance: tuple[str, ...]
    branches: tuple[str, ...]  # the tips of all of them

    def environment(self) -> dict[str, str]:
        """What keeps the user's and the system's git settings out."""
        return {
            "GIT_DIR": str(self.path),
            "GIT_CONFIG_GLOBAL": os.devnull,
            # Before 2.32, git looks in these two whatever GIT_CONFIG_GLOBAL says.
            "HOME": str(self.path),
            "XDG_CONFIG_HOME": str(self.path),
            "GIT_CONFIG_NOSYSTEM": "1",
            "GIT_ATTR_NOSYSTEM": "1",
            "GIT_LITERAL_PATHSPECS": "1",
        }

    def run(self, *arguments: str, lines: Iterable[str] = ()) -> bytes:
        """Run git with `lines` on its standard input."""
        return take(self.spool(*arguments, lines=lines))

    def spool(self, *arguments: str, lines: Iterable[str] = ()) -> Path:
        """As `run`, but the output waits in a file for `take`."""
        env = {name: value for name, value in os.environ.items() if not name.startswith("GIT_")}
        with NamedTemporaryFile(dir=self.path, delete=False) as output:
            done = git(self.path, arguments, env | self.environment(), lines, output)
        if done.returncode:
            said = complaint(done)
            raise GitError(f"git {arguments[0]} failed: {said}. {self._likely_cause(said)}.")
        if b"rename detection was skipped" in done.stderr:
            log.warning("A commit moves too many files to compare: only plain moves are followed.")
        return Path(output.name)

    def _likely_cause(self, said: str) -> str:
        # A limit on a file's size kills git before it says anything.
        if not said or re.search("No space left|Disk quota|File too large", said):
            return f"Free some space in {self.path.parent}, or name another folder in TMPDIR"
        if not _MISSING_OBJECT.search(said):
            return "Check the repository with `git fsck`, and the free memory and disk space"
        objects = os.fsdecode((self.path / "objects/info/alternates").read_bytes()[:-1])
        if any(Path(objects).glob("pack/*.promisor")):
            return "This partial clone lacks part of its history. Clone it again without --filter"
        return (
            "The repository lacks part of the history. If it was rewritten, as by a force-push, "
            "run `miner fetch` again. Otherwise it is damaged, so clone it again"
        )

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
        said = (line.partition(" ")[::2] for line in text(dated).splitlines())
        times = {commit: self.time_of(commit, seconds) for commit, seconds in said}
        return [
            Tag(name, commit, int(when or times[commit]), times[commit])
            for name, when, commit in found
        ]

    def time_of(self, commit: str, said: str) -> int:
        """When a commit was made, in seconds, given what git says. See `miner.git.clock`."""
        return self.retimed.get(commit, int(said or 0))

    @cached_property
    def retimed(self) -> dict[str, int]:
        """The time of each commit whose own date cannot be right."""
        listing = self.run(
            *("rev-list", "--timestamp", "--parents", "--topo-order", "--reverse"),
            *("--tags", "--stdin"),
            lines=sorted({self.head, *self.branches}),
        )
        rows = [line.split() for line in text(listing).splitlines()]
        position = {row[1]: at for at, row in enumerate(rows)}
        parents = [[position[parent] for parent in row[2:]] for row in rows]
        found = corrections(parents, [int(row[0]) for row in rows], time.time())
        return {rows[at][1]: seconds for at, seconds in found.items()}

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


def take(spooled: Path) -> bytes:
    data = spooled.read_bytes()
    spooled.unlink()
    return data


def web_address(location: str) -> str:
    """Where a repository's commits can be browsed, without any credentials; "" if unknown."""
    if location and not is_url(location) and Path(location).is_dir():
        location = origin_of(Path(location))
    host = r"https?://(?:[^/]*@)?([\w.:-]+)/|(?:ssh://)?git@([\w.-]+)[:/]"
    found = re.fullmatch(rf"(?:{host})([\w./~-]+?)(?:\.git)?/?", location)
    return f"https://{found[1] or found[2]}/{found[3]}" if found else ""


@contextmanager
def open_repository(location: str, branch: str = "", *, update: bool) -> Iterator[Repository]:
    """Open a local path, or the cached clone of a URL, which `update` brings up to date."""
    require_git()
    if update and is_url(location):
        update_clone(location)
    source = clone_of(location) if is_url(location) else Path(location)
    if not source.is_dir():
        raise GitError(f"There is no repository at {location}. Give a URL or folder with --repo.")
    bare, shallow, hashes, common, *inside = ask(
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
    listing = ask(source, "for-each-ref", "--format=%(refname) %(objectname)")
    refs = dict(line.split(" ") for line in listing.split("\n") if line)
    branch, head = default_branch(source, refs, branch, bare == "true")
    kept = [f"{oid} {ref}\n" for ref, oid in refs.items() if re.match("refs/(tags|replace)/", ref)]
    replacements = "".join(line for line in kept if " refs/replace/" in line)
    with TemporaryDirectory(prefix="defectlab-") as folder:
        # It is laid out by hand, since `git init` would follow its version's defaults.
        path = Path(folder)
        (path / "refs").mkdir()
        (path / "objects/info").mkdir(parents=True)
        objects = (source / common / "objects").resolve()
        (path / "objects/info/alternates").write_bytes(os.fsencode(objects) + b"\n")
        (path / "packed-refs").write_bytes("".join(kept).encode())
        (path / "HEAD").write_bytes(f"{head}\n".encode())
        empty_tree = hashlib.new(hashes, b"tree 0\0").hexdigest()
        (path / "config").write_text(_SCRATCH_CONFIG.format(hashes=hashes, empty_tree=empty_tree))
        tips = development_tips(refs, branch), maintenance_tips(refs), all_tips(refs)
        yield Repository(path, branch, head, replacements, *tips)
