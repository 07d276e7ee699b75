"""Reading history, and a whole fetch, beside one PyDriller pass over the default branch."""

import csv
from collections import Counter
from pathlib import Path

import pydriller

from benchmarks.measure import fetch, sources, timed
from miner.git.diffs import read_changes
from miner.git.log import read_commits
from miner.git.repository import Repository, open_repository

Lines = dict[tuple[str, str], tuple[int, int]]


def run(work: Path) -> list[dict[str, object]]:
    return [row for key in ("JCR", "AMQ") for row in _project(key, work / f"{key}.db")]


def _project(key: str, db: Path) -> list[dict[str, object]]:
    ours: Lines = {}
    theirs: Lines = {}
    with open_repository(str(sources(key)["repo"]), update=False) as repository:
        commits = len(read_commits(repository, [repository.head]))
        reading = timed(lambda: _read(repository, ours))
        peer = timed(lambda: _drill(repository, theirs))
        print(f"{key}: file changes, against PyDriller: {_agreement(repository, ours, theirs)}")
    whole = fetch(key, db, "--metrics", "process", **sources(key))
    mined = int(next(csv.DictReader(whole.output.splitlines()))["commits"])
    return [
        {
            "project": key,
            "job": job,
            "commits": count,
            "seconds": seconds,
            "commits_per_second": round(count / seconds),
            "ratio": count / seconds / (commits / peer),
            "target": target,
        }
        for job, count, seconds, target in (
            ("PyDriller", commits, peer, ""),
            ("reading history", commits, reading, 25),
            ("miner fetch --metrics process", mined, whole.seconds, 15),
        )
    ]


def _read(repository: Repository, lines: Lines) -> None:
    commits = [c.hash for c in read_commits(repository, [repository.head]) if len(c.parents) < 2]
    for commit, changes in read_changes(repository, commits).items():
        lines.update({(commit, c.path): (c.added or 0, c.deleted or 0) for c in changes})


def _drill(repository: Repository, lines: Lines) -> None:
    for commit in pydriller.Repository(str(repository.path)).traverse_commits():
        for file in commit.modified_files:
            path = str(file.new_path or file.old_path)
            lines[commit.hash, path] = file.added_lines, file.deleted_lines


def _agreement(repository: Repository, ours: Lines, theirs: Lines) -> dict[str, int]:
    """How many file changes are equal, and each kind of difference."""
    git, kinds = pydriller.Git(str(repository.path)), Counter[str]()
    unpaired = {commit for commit, _ in ours.keys() ^ theirs.keys()}
    for place in ours.keys() | theirs.keys():
        commit, path = place
        if ours.get(place) == theirs.get(place):
            kinds["equal"] += 1
        elif place not in theirs and ours[place] == (0, 0):
            kinds["no lines, and not listed by PyDriller"] += 1
        elif commit in unpaired:
            kinds[f"other paths or renames in {commit[:10]}"] += 1
        else:
            [patch] = [
                file.diff.split("\n")
                for file in git.get_commit(commit).modified_files
                if (file.new_path or file.old_path) == path
            ]
            headers = [sum(line.startswith(mark) for line in patch) for mark in ("+++", "---")]
            gap = [one - other for one, other in zip(ours[place], theirs[place], strict=True)]
            kinds["lines taken for headers" if gap == headers else f"other in {commit[:10]}"] += 1
    return dict(kinds)
