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
    """What `tip` has changed since it left `base`. None if they have no history in common."""
    listed = text(repository.run("rev-list", "--boundary", tip, f"^{base}")).split()
    if not listed:
        return []
    if not listed[-1].startswith("-"):
        return None
    fork = text(repository.run("merge-base", tip, base)).strip()
    return read_changes(repository, [f"{tip} {fork}"])[tip]
