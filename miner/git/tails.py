"""The last few commits of many tags, read without walking the history."""

from collections.abc import Iterable
from typing import NamedTuple

from miner.git.repository import Repository, text

_LENGTH = 12


class Step(NamedTuple):
    hash: str
    tree: str
    parent: str  # the first; "" for a root
    committed: int
    message: str


def read_tails(repository: Repository, tips: Iterable[str]) -> dict[str, list[Step]]:
    """Each tip and its nearest first parents, newest first."""
    if not (distinct := sorted(set(tips))):
        return {}
    output = repository.run(
        *("log", "--ignore-missing", "--stdin", "--no-walk", "-z"),
        "--format=%H%x00%T%x00%P%x00%ct%x00%B",
        lines=(f"{tip}~{back}" for tip in distinct for back in range(_LENGTH)),
    )
    fields = iter(text(output).split("\0"))
    steps = {
        commit: Step(
            commit, tree, parents.partition(" ")[0], repository.time_of(commit, committed), message
        )
        for commit, tree, parents, committed, message in zip(*[fields] * 5, strict=False)
    }
    tails = {tip: [steps[tip]] for tip in distinct}
    for tail in tails.values():
        while len(tail) < _LENGTH and tail[-1].parent in steps:
            tail.append(steps[tail[-1].parent])
    return tails


def off_default_branch(repository: Repository, tips: Iterable[str]) -> set[str]:
    """The commits of these tips that the default branch lacks."""
    lines = [*tips, f"^{repository.head}"]
    return set(text(repository.run("rev-list", "--stdin", lines=lines)).split())
