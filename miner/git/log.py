"""Reading commits in bulk."""

import re
import sys
from collections.abc import Iterable
from typing import NamedTuple

from miner.common.times import from_epoch
from miner.git.clock import EARLIEST, SLACK
from miner.git.repository import Repository, text

_SVN_TRAILER = re.compile(r"^\s*git-svn-id:.*$", re.MULTILINE)


class Commit(NamedTuple):
    hash: str
    parents: tuple[str, ...]
    author_name: str
    author_email: str
    authored: str  # as `utc` spells it
    committed: str  # to be trusted: see `miner.git.clock`
    message: str


def own_words(message: str) -> str:
    """A message without git-svn's trailer, whose branch name may hold a key or a keyword."""
    return _SVN_TRAILER.sub("", message) if "git-svn-id:" in message else message


def read_commits(repository: Repository, tips: Iterable[str]) -> list[Commit]:
    """Every commit reachable from the tips, parents first."""
    form = "--format=%H%x00%P%x00%an%x00%ae%x00%at%x00%ct%x00%B"
    output = repository.run(
        "log", "--stdin", "-z", "--date-order", "--reverse", form, lines=sorted(set(tips))
    )
    fields = iter(text(output).split("\0"))
    commits = []
    for hash_, parents, name, email, authored, said, message in zip(*[fields] * 7, strict=False):
        committed = repository.time_of(hash_, said)
        is_possible = EARLIEST <= int(authored or 0) <= committed + SLACK
        commits.append(
            Commit(
                hash_,
                tuple(parents.split()),
                sys.intern(name),
                sys.intern(email),
                from_epoch(authored if is_possible else committed),
                from_epoch(committed),
                message.rstrip(),
            )
        )
    return commits
