"""Starting git, and wording its failures."""

import os
import re
import subprocess
from collections.abc import Iterable
from functools import cache
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO

from miner.common.errors import GitError

OLDEST_GIT = (2, 29)
_INSTALL = f"Install git {OLDEST_GIT[0]}.{OLDEST_GIT[1]} or later."
# These would point git at another repository than the one named, as they do inside a git hook.
_REDIRECTS = re.compile(r"GIT_(DIR|WORK_TREE|COMMON_DIR|NAMESPACE|OBJECT_.*|ALTERNATE_.*)")

Finished = subprocess.CompletedProcess[bytes]


def text(data: bytes) -> str:
    """Git's bytes as text. Undecodable bytes become escapes, so distinct paths stay distinct."""
    return data.decode(errors="backslashreplace")


def git(
    folder: Path,
    arguments: Iterable[str],
    env: dict[str, str],
    lines: Iterable[str] = (),
    output: IO[bytes] | int = subprocess.PIPE,
) -> Finished:
    """Input is a file, as output can be: on a pipe, git would wait whenever Python is busy."""
    with TemporaryFile() as given:
        given.write("".join(f"{line}\n" for line in lines).encode())
        given.seek(0)
        try:
            return subprocess.run(
                ["git", *arguments],
                cwd=folder,
                env=env | {"LC_ALL": "C"},
                stdin=given,
                stdout=output,
                stderr=subprocess.PIPE,
            )
        except FileNotFoundError as error:
            raise GitError(f"git is not installed, or not on PATH. {_INSTALL}") from error


def as_user(folder: Path, *arguments: str) -> Finished:
    """Finding and fetching a repository needs the user's proxies and credential helpers."""
    env = {name: value for name, value in os.environ.items() if not _REDIRECTS.fullmatch(name)}
    # With safe.bareRepository=explicit, git uses a bare repository only if it is named.
    named = ["--git-dir=."] if (folder / "HEAD").is_file() and (folder / "refs").is_dir() else []
    return git(folder, [*named, *arguments], env | {"GIT_TERMINAL_PROMPT": "0"})


def ask(folder: Path, *arguments: str, remedy: str = "Check the repository") -> str:
    done = as_user(folder, *arguments)
    if done.returncode:
        raise GitError(f"git {arguments[0]} failed in {folder}: {complaint(done)}. {remedy}.")
    return text(done.stdout)


def complaint(done: Finished) -> str:
    return " ".join(text(done.stderr).split())[:500].rstrip(".")


@cache
def require_git() -> str:
    """Its version."""
    said = text(git(Path.cwd(), ["--version"], dict(os.environ)).stdout).strip()
    if tuple(map(int, re.findall(r"\d+", said)[:2])) < OLDEST_GIT:
        raise GitError(f"This is {said}. {_INSTALL}")
    return said.removeprefix("git version ")
