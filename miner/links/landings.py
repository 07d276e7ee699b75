"""The commits by which pull requests reached the repository, whatever their messages say."""

import re
from collections.abc import Iterator, Sequence

from miner.common.times import seconds
from miner.git.graph import Graph
from miner.git.log import Commit
from miner.trackers.model import Landing

_ONE_REBASE = 5  # seconds between two commits that one rebase writes
_SQUASHED = re.compile(r"[^\n]*\(#\d+\)$", re.MULTILINE)


def landed_pulls(
    landings: Sequence[Landing], commits: Sequence[Commit], graph: Graph
) -> dict[int, str]:
    """For each merge, squash or rebased commit, by position, the key of its pull request."""
    ends = {
        graph.position[found.commit]: found for found in landings if found.commit in graph.position
    }
    pulls = {position: found.pull for position, found in ends.items()}
    for end, found in ends.items():
        for position in _rebased_before(end, found, commits, graph):
            if position in ends:
                break
            pulls[position] = found.pull
    return pulls


def _rebased_before(
    end: int, landing: Landing, commits: Sequence[Commit], graph: Graph
) -> Iterator[int]:
    """GitHub names only the last commit of a rebase.

    The others are known by their subjects, or by the commit that they follow, if the tracker gave
    either. Otherwise they are those that were committed in the same moment.
    """
    if landing.subjects and not _has_subject(commits[end], landing):
        return  # a squash
    base = graph.position.get(landing.base or "")
    later, taken = end, 1
    while len(graph.parents[later]) == 1 and taken != landing.commits:
        [earlier] = graph.parents[later]
        if landing.subjects:
            belongs = _has_subject(commits[earlier], landing)
        elif base is not None:
            belongs = not graph.contains(base, earlier)
        else:
            belongs = _in_one_rebase(commits[earlier], commits[later])
        if not belongs or len(graph.parents[earlier]) != 1:
            return
        yield earlier
        later, taken = earlier, taken + 1


def _has_subject(commit: Commit, landing: Landing) -> bool:
    """GitHub cuts a long subject short with an ellipsis."""
    subject = commit.message.partition("\n")[0].strip()
    return any(
        subject.startswith(known[:-1]) if known.endswith("…") else subject == known
        for known in landing.subjects
    )


def _in_one_rebase(earlier: Commit, later: Commit) -> bool:
    if _SQUASHED.match(earlier.message) or _SQUASHED.match(later.message):
        return False
    return abs(seconds(later.committed) - seconds(earlier.committed)) <= _ONE_REBASE
