"""Ownership of the lines that a file has at a release, as `git blame` would give them."""

from collections import Counter
from collections.abc import Iterable, Iterator
from functools import cache

import numpy as np

from miner.history.assembly import History
from miner.history.ignored import ignored_commits
from miner.history.snapshots import File
from miner.lines.origins import Origins
from miner.lines.versions import NUMBER_BITS
from miner.metrics import MINOR_SHARE

Ownership = tuple[float, int, int] | tuple[None, None, None]
UNKNOWN: Ownership = (None, None, None)


def ownership(history: History, files: Iterable[tuple[int, File]]) -> Iterator[Ownership]:
    """For each commit and file. It is quickest when each file's versions follow one another."""
    lines, ignored = history.lines, ignored_commits(history)
    origins = Origins(history.graph, lines)

    @cache
    def writer(edit: int) -> int:
        return lines.writer(edit << NUMBER_BITS).commit

    def passed_over(line: int) -> int:
        """An ignored commit's line is the one that it reformatted, or else the one it replaced."""
        while writer(line >> NUMBER_BITS) in ignored:
            if not (
                earlier := origins.forerunner(line) or next(iter(origins.predecessors(line)), 0)
            ):
                break
            line = earlier
        return writer(line >> NUMBER_BITS)

    for commit, file in files:
        ids = np.asarray(lines.at(commit, file.path, file.blob).ids, dtype=np.int64)
        edits, counts = np.unique(ids >> NUMBER_BITS, return_counts=True)
        written: Counter[int] = Counter()
        for edit, count in zip(edits.tolist(), counts.tolist(), strict=True):
            if writer(edit) in ignored:
                written.update(map(passed_over, ids[ids >> NUMBER_BITS == edit].tolist()))
            else:
                written[writer(edit)] += count
        is_text = written or lines.is_text(file.path, file.blob)
        yield _shares(written, history) if is_text else UNKNOWN


def _shares(written: Counter[int], history: History) -> Ownership:
    by_person: Counter[str] = Counter()
    for position, count in written.items():
        commit = history.commits[position]
        if not (person := history.people[commit.author_name, commit.author_email]).is_bot:
            by_person[person.name] += count
    total = written.total()
    shares = [count / total for count in by_person.values()]
    minor = sum(share < MINOR_SHARE for share in shares)
    return max(shares, default=0.0), minor, len(shares) - minor
