"""Opening the repository that a project was mined from."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

from miner.common.errors import GitError
from miner.git.repository import Repository, open_repository
from miner.project import Project


@contextmanager
def mined_repository(project: Project) -> Iterator[Repository]:
    with ExitStack() as stack:
        try:
            opened = stack.enter_context(
                open_repository(project.repo, project.branch, update=False)
            )
        except GitError as error:
            raise GitError(
                f"A prediction reads the repository of {project.key}. Run `miner fetch` for it "
                f"again. {error}"
            ) from error
        yield opened
