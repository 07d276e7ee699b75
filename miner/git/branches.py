"""Which branches hold the work that has shipped or will ship."""

import re
from collections.abc import Mapping
from pathlib import Path

from miner.common.errors import GitError
from miner.git.process import as_user, text

_USUAL = ("main", "master", "trunk")
_INTEGRATION = ("develop", "development", "dev")  # git-flow's: fixes wait there for a release
_PLACES = ("refs/heads/", "refs/remotes/origin/")
_MAINTENANCE = re.compile(
    r"refs/(heads|remotes/origin)/((release|maint|stable|support|branch)\w*[/_-])?"
    r"v?\d+([._](\d+|x))*x?(-\w+)?"
)

Refs = Mapping[str, str]


def default_branch(source: Path, refs: Refs, wanted: str, bare: bool) -> tuple[str, str]:
    """Its name and tip. In a working clone HEAD is often a topic branch, so it comes last."""

    def target(name: str) -> str:
        found = as_user(source, "symbolic-ref", "--quiet", name).stdout
        return re.sub("^refs/(heads|remotes/origin)/", "", text(found).strip())

    current = target("HEAD")
    usual = [current] if bare or current in _USUAL else []
    guesses = [target("refs/remotes/origin/HEAD"), *usual, *_USUAL, current]
    for name in [wanted] if wanted else guesses:
        if tips := _tips(refs, name):
            # The local branch stands, unless origin's has commits that it lacks.
            behind = as_user(source, "merge-base", "--is-ancestor", tips[-1], tips[0]).returncode
            return name, tips[-1 if behind else 0]
    raise GitError(
        f"{source} has no {f'branch {wanted}' if wanted else 'commits on a default branch'}. "
        "Check the repository, or name its main branch with the setting `branch`."
    )


def development_tips(refs: Refs, default: str) -> tuple[str, ...]:
    return tuple(sorted({tip for name in (default, *_INTEGRATION) for tip in _tips(refs, name)}))


def maintenance_tips(refs: Refs) -> tuple[str, ...]:
    """Of the branches that are named for a version."""
    return tuple(sorted({tip for name, tip in refs.items() if _MAINTENANCE.fullmatch(name)}))


def all_tips(refs: Refs) -> tuple[str, ...]:
    return tuple(sorted({tip for name, tip in refs.items() if name.startswith(_PLACES)}))


def _tips(refs: Refs, name: str) -> list[str]:
    return [refs[place + name] for place in _PLACES if place + name in refs]
