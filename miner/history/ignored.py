"""The commits that a project tells blame to look through."""

import re
from itertools import islice

from miner.history.assembly import History

IGNORED_REVISIONS = "HEAD:.git-blame-ignore-revs"
_HASH = re.compile(r"(?m)^\s*([0-9a-f]{7,64})\b")


def ignored_commits(history: History) -> set[int]:
    [listing] = history.repository.blobs([IGNORED_REVISIONS])
    starts = _HASH.findall(listing.decode("latin-1").lower())
    return {commit for start in starts for commit in islice(history.references.by_hash(start), 1)}
