"""A branch as one change, read from the repository, whether or not it was mined."""

from typing import NamedTuple

from labeling.facts import Facts
from miner.common.errors import InputError
from miner.common.progress import log
from miner.git.diffs import read_changes
from miner.git.names import ancestors, commit_time, find_commit, fork_before_merge, fork_point
from miner.git.repository import Repository
from miner.history.paths import PathRules
from miner.lines.texts import LineHistory
from miner.lines.unmined import unmined_lines


class Branch(NamedTuple):
    tip: str
    moment: float  # of its last commit, in days
    base: int  # the latest mined commit that it started from
    lines: LineHistory


def read_branch(facts: Facts, repository: Repository, name: str) -> Branch:
    project, position = facts.project, facts.graph.position
    tip = find_commit(project.repo, name)
    if not tip:
        raise InputError(f"{project.repo} has no branch or commit {name!r}. Fetch it there first.")
    head = facts.commits[facts.graph.head].hash
    fork = fork_point(repository, tip, head)
    if not fork:
        raise InputError(f"{name} shares no history with {repository.branch}. Name another branch.")
    if fork == tip:
        fork = fork_before_merge(repository, tip, head)
    if fork == tip:
        message = "%s has no commit that %s lacks. Without --changed-by, each commit is rated."
        log.warning(message, name, repository.branch)

    changes, paths = read_changes(repository, [f"{tip} {fork}"])[tip], PathRules(project)
    paths.learn_scripts(repository, ((c.path, c.blob or c.old_blob) for c in changes))
    sources = [change for change in changes if paths.is_source(change.path)]
    lines = unmined_lines(facts.db, project.key, repository, sources)
    starts = [fork] if fork in position else ancestors(repository, fork)
    base = next(position[commit] for commit in starts if commit in position)
    return Branch(tip, commit_time(repository, tip) / 86400, base, lines)
