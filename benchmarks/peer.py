"""How long PyDriller takes to read a history, and to run its SZZ, scaled from seeded samples.

A few large commits take much of the time. So commits are grouped by how many files they change,
and each group is scaled from its own sample.
"""

import time
from collections import defaultdict
from collections.abc import Callable, Mapping
from pathlib import Path
from random import Random

import pydriller

from miner.git.diffs import read_changes
from miner.git.log import read_commits
from miner.git.repository import Repository, open_repository

_SECONDS_A_GROUP = 1.0
_MOST_READ, _MOST_BLAMED = 512, 32  # files; larger commits cost for each file what smaller ones did


def reading(repo: Path) -> tuple[int, float]:
    """The commits of the default branch, and the seconds to count each file's changed lines."""
    with open_repository(str(repo), update=False) as scratch:
        git, commits = pydriller.Git(str(scratch.path)), read_commits(scratch, [scratch.head])

        def read(commit: str) -> object:
            return [(f.added_lines, f.deleted_lines) for f in git.get_commit(commit).modified_files]

        sizes = _sizes(scratch, [commit.hash for commit in commits if len(commit.parents) < 2])
        return len(commits), _scaled(read, sizes, _MOST_READ, _SECONDS_A_GROUP)


def blaming(repo: Path, fixes: list[str]) -> float:
    """The seconds of its SZZ as its documentation calls it: on every file of each fix."""
    with open_repository(str(repo), update=False) as scratch:
        git = pydriller.Git(str(scratch.path))

        def blame(commit: str) -> object:
            return git.get_commits_last_modified_lines(git.get_commit(commit))

        return _scaled(blame, _sizes(scratch, fixes), _MOST_BLAMED, 3 * _SECONDS_A_GROUP)


def _sizes(repository: Repository, commits: list[str]) -> dict[str, int]:
    changes = read_changes(repository, commits)
    return {commit: max(len(changes.get(commit, ())), 1) for commit in commits}


def _scaled(
    work: Callable[[str], object], sizes: Mapping[str, int], most: int, patience: float
) -> float:
    groups = defaultdict(list)
    for commit in sorted(sizes):
        groups[sizes[commit].bit_length()].append(commit)
    total = each_file = 0.0
    for _, commits in sorted(groups.items()):
        Random(0).shuffle(commits)
        start, files = time.perf_counter(), 0
        for commit in commits:
            if sizes[commit] >= most or time.perf_counter() - start > patience:
                break
            work(commit)
            files += sizes[commit]
            each_file = (time.perf_counter() - start) / files
        total += each_file * sum(sizes[commit] for commit in commits)
    return total
