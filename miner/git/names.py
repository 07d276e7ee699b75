"""What a name that a user typed stands for in their repository."""

from pathlib import Path

from miner.git.clones import clone_of, is_url
from miner.git.diffs import Change, read_changes
from miner.git.process import as_user, text
from miner.git.repository import Repository


def find_commit(location: str, name: str) -> str | None:
    """The hash of a branch, tag or expression such as `HEAD~2`. A branch may be origin's."""
    folder = clone_of(location) if is_url(location) else Path(location)
    if name.startswith(("-", "^")) or "\0" in name or not folder.is_dir():
        return None
    for spelling in (name, f"refs/remotes/origin/{name}"):
        done = as_user(folder, "rev-parse", "--verify", "--quiet", f"{spelling}^{{commit}}")
        if not done.returncode:
            return text(done.stdout).strip()
    return None


def branch_changes(repository: Repository, tip: str, base: str) -> list[Change] | None:
    """What a branch has changed of its own. None if it has no history in common with `base`."""
    fork = fork_point(repository, tip, base)
    return read_changes(repository, [f"{tip} {fork}"])[tip] if fork else None


def fork_point(repository: Repository, tip: str, base: str) -> str | None:
    """Where a branch left `base`, or the default or development branch as these stand now, which
    may have moved on since they were mined. It is the tip if `base` holds all of the branch.
    """
    listed = _listed(repository, "--boundary", tip, f"^{base}")
    if not listed:
        return tip
    if not listed[-1].startswith("-"):
        return None
    lines = sorted({repository.head, *repository.development})
    bases = [base, *filter(None, (_without(repository, line, tip) for line in lines))]
    return text(repository.run("merge-base", tip, *bases)).strip()


def fork_before_merge(repository: Repository, tip: str, base: str) -> str:
    """Where a branch that `base` has merged left it. It is the tip if no merge brought it."""
    line = _without(repository, base, tip)
    shared = line and _listed(repository, "--boundary", tip, f"^{line}")[-1].startswith("-")
    return text(repository.run("merge-base", tip, line)).strip() if line and shared else tip


def ancestors(repository: Repository, commit: str) -> list[str]:
    """Itself first, and then the latest first."""
    return _listed(repository, "--date-order", commit)


def commit_time(repository: Repository, commit: str) -> int:
    """In seconds."""
    return repository.time_of(commit, _listed(repository, "--no-walk", "--timestamp", commit)[0])


def _without(repository: Repository, line: str, tip: str) -> str | None:
    """A commit of this line of development that lacks the branch, unless that is the line."""
    if _listed(repository, "--max-count=1", tip, f"^{line}"):
        return line
    # The line has merged the branch. Take it as it stood when the branch last drew on it.
    apart = _listed(repository, "--first-parent", line, f"^{tip}")
    parents = _listed(repository, "--no-walk", "--parents", apart[-1])[1:] if apart else []
    return parents[0] if parents and parents[0] != tip else None


def _listed(repository: Repository, *arguments: str) -> list[str]:
    return text(repository.run("rev-list", *arguments)).split()
