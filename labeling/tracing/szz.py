"""SZZ through PyDriller: the commits that last changed the lines which a fix removes."""

from collections.abc import Iterator, Sequence

from miner.common.errors import GitError
from miner.common.threads import in_threads, shards
from miner.git.repository import open_repository
from miner.history.paths import PathRules
from miner.project import Project

_SHARD = 10


def trace(project: Project, commits: Sequence[str]) -> Iterator[dict[str, set[str]]]:
    """Each fix's origins, a few fixes at a time. Only the product's own source files count."""
    from git import GitError as LibraryError
    from pydriller import Git

    paths = PathRules(project)

    def counts(path: str | None) -> bool:
        return (
            path is not None
            and paths.is_source(path)
            and not (paths.is_test(path) or paths.is_excluded(path))
        )

    def run(shard: Sequence[str]) -> dict[str, set[str]]:
        found: dict[str, set[str]] = {}
        # PyDriller writes to a repository's configuration, so each thread has a scratch one.
        with open_repository(project.repo, project.branch, update=False) as scratch:
            git = Git(str(scratch.path))
            git.repo.git.update_environment(**scratch.environment())
            try:
                for name in shard:
                    commit, found[name] = git.get_commit(name), set()
                    for file in commit.modified_files:
                        if counts(file.old_path):
                            blamed = git.get_commits_last_modified_lines(commit, file)
                            found[name].update(*blamed.values())
            except (LibraryError, ValueError) as error:
                raise GitError(
                    f"SZZ cannot read {name} in {project.repo}. Run `miner fetch` again."
                ) from error
            finally:
                git.clear()
        return found

    return in_threads(run, shards(commits, _SHARD))
