"""Fetching and tracing every fix, beside PyDriller reading the history and running its SZZ.

PyDriller's times are scaled from seeded samples.
"""

from pathlib import Path
from random import Random

import pydriller

import labeling
from benchmarks.measure import command, fetch, sources, timed
from labeling.judging.judge import Judge
from labeling.selection import selection
from labeling.trust.validation.peer import blamed
from miner.git.repository import open_repository
from miner.project import Project

_COMMITS, _FIXES = 600, 100


def run(work: Path) -> list[dict[str, object]]:
    return [_project(key, work / f"{key}.db") for key in ("JCR", "AMQ")]


def _project(key: str, db: Path) -> dict[str, object]:
    fetched = fetch(key, db, "--metrics", "process", **sources(key))
    traced = command("labeling", "trace", "--db", db)
    with selection(db, key) as selected:
        [(facts, _)] = selected
        judged = {c for commits in Judge(facts, labeling.Rules()).fixes().values() for c in commits}
        fixes = [facts.commits[commit].hash for commit in sorted(judged)]
        commits = [commit.hash for commit in facts.commits]
    sample = Random(0).sample(fixes, _FIXES)
    blaming = timed(lambda: blamed(facts.project, sample)) * len(fixes) / _FIXES
    whole = _szz(facts.project, sample) * len(fixes) / _FIXES
    reading = _reading(facts.project, Random(0).sample(commits, _COMMITS)) * len(commits) / _COMMITS
    return {
        "project": key,
        "fixes": len(fixes),
        "fetch_seconds": fetched.seconds,
        "trace_seconds": traced.seconds,
        "peak_mb": round(max(fetched.peak_mb, traced.peak_mb)),
        "pydriller_reading": reading,
        "pydriller_szz": whole,
        "ratio": (reading + whole) / (fetched.seconds + traced.seconds),
        "szz_of_product_files": blaming,
        "its_ratio": (reading + blaming) / (fetched.seconds + traced.seconds),
        "target": 50,
    }


def _szz(project: Project, fixes: list[str]) -> float:
    """As its documentation calls it: on every file of a fix."""
    with open_repository(project.repo, update=False) as scratch:
        git = pydriller.Git(str(scratch.path))
        commits = map(git.get_commit, fixes)
        return timed(lambda: list(map(git.get_commits_last_modified_lines, commits)))


def _reading(project: Project, commits: list[str]) -> float:
    with open_repository(project.repo, update=False) as scratch:
        git = pydriller.Git(str(scratch.path))
        files = (file for commit in commits for file in git.get_commit(commit).modified_files)
        return timed(lambda: [(file.added_lines, file.deleted_lines) for file in files])
