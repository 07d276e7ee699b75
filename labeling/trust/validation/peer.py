"""Classic SZZ through PyDriller: the commits that last changed the lines which a fix removes."""

from collections.abc import Sequence

from labeling.facts import Facts
from miner.common.errors import GitError
from miner.common.progress import log, progress
from miner.common.threads import in_threads, shards
from miner.git.repository import open_repository
from miner.history.paths import PathRules
from miner.project import Project

_SHARD = 10


def classic_szz(facts: Facts, fixes: Sequence[int]) -> dict[int, set[int]] | None:
    """None if the repository cannot be read. It is the one baseline that needs git."""
    position = facts.graph.position
    found: dict[str, set[str]] = {}
    hashes = [facts.commits[commit].hash for commit in fixes]
    try:
        with progress(f"Running PyDriller's SZZ on {facts.project.key}", len(fixes)) as advance:
            for part in in_threads(lambda s: blamed(facts.project, s), shards(hashes, _SHARD)):
                found |= part
                advance(len(part))
    except GitError as error:
        log.warning("PyDriller is left out for %s. %s", facts.project.key, error)
        return None
    return {position[fix]: {position[c] for c in found[fix] if c in position} for fix in found}


def blamed(project: Project, fixes: Sequence[str]) -> dict[str, set[str]]:
    """Only the product's own source files count."""
    from git import GitError as LibraryError
    from pydriller import Git

    paths = PathRules(project)
    found: dict[str, set[str]] = {}
    # PyDriller writes to a repository's configuration, so it gets a scratch one.
    with open_repository(project.repo, project.branch, update=False) as scratch:
        git = Git(str(scratch.path))
        git.repo.git.update_environment(**scratch.environment())
        try:
            for name in fixes:
                commit, found[name] = git.get_commit(name), set()
                for file in commit.modified_files:
                    path = file.old_path
                    if path and paths.is_source(path) and not paths.is_test(path):
                        lines = git.get_commits_last_modified_lines(commit, file)
                        found[name].update(*lines.values())
        except (LibraryError, ValueError) as error:
            raise GitError(f"It cannot read {name} in {project.repo}.") from error
        finally:
            git.clear()
    return found
