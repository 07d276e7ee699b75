"""A whole fetch beside one PyDriller pass over the default branch, and a day's fetch after it."""

import csv
import shutil
import sqlite3
import subprocess
from collections import Counter
from contextlib import closing
from pathlib import Path

import pydriller

from benchmarks.measure import fetch, sources, timed
from miner.git.log import read_commits
from miner.git.repository import Repository, open_repository

Lines = dict[tuple[str, str], tuple[int, int]]
Row = dict[str, object]


def run(work: Path) -> list[Row]:
    return [*(_whole(key, work / f"{key}.db") for key in ("JCR", "AMQ")), _daily(work)]


def _whole(key: str, db: Path) -> Row:
    whole = fetch(key, db, "--metrics", "process", **sources(key))
    mined = int(next(csv.DictReader(whole.output.splitlines()))["commits"])
    theirs: Lines = {}
    with open_repository(str(sources(key)["repo"]), update=False) as repository:
        commits = read_commits(repository, [repository.head])
        peer = timed(lambda: _drill(repository, theirs))
        ours = _stored(db, {commit.hash for commit in commits if len(commit.parents) < 2})
        print(f"{key}: file changes, against PyDriller: {_agreement(repository, ours, theirs)}")
    return {
        "job": f"{key}, --metrics process",
        "commits": mined,
        "seconds": whole.seconds,
        "peak_mb": round(whole.peak_mb),
        "against": f"PyDriller, {len(commits)} commits",
        "its_seconds": peer,
        "ratio": mined / whole.seconds / (len(commits) / peer),
    }


def _daily(work: Path) -> Row:
    places = sources("AMQ")
    places["repo"] = shutil.copytree(places["repo"], work / "daily.git")
    git = ["git", "--git-dir", str(places["repo"])]
    tip = subprocess.check_output([*git, "rev-parse", "HEAD"], text=True).strip()
    costs = []
    for commit in (f"{tip}~10", tip):
        subprocess.run([*git, "update-ref", "HEAD", commit], check=True)
        costs.append(fetch("AMQ", work / "daily.db", **places))
    first, second = costs
    return {
        "job": "AMQ, ten new commits",
        "commits": 10,
        "seconds": second.seconds,
        "peak_mb": round(second.peak_mb),
        "against": f"the first fetch, {first.peak_mb:.0f} MB",
        "its_seconds": first.seconds,
        "ratio": first.seconds / second.seconds,
    }


def _stored(db: Path, commits: set[str]) -> Lines:
    with closing(sqlite3.connect(db)) as store:
        rows = store.execute("select commit_hash, path, added, deleted from changes")
        return {(c, path): (a or 0, d or 0) for c, path, a, d in rows if c in commits}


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
            kinds["lines taken for headers" if gap == headers else "aligned otherwise"] += 1
    return dict(kinds)
