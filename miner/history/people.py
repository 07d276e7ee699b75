"""One person is one developer: .mailmap, the project's aliases, equal address, equal full name."""

import re
from collections import Counter
from collections.abc import Iterable
from fnmatch import fnmatchcase
from typing import NamedTuple

from miner.git.log import Commit
from miner.git.repository import Repository, text
from miner.project import Project

Identity = tuple[str, str]  # name and address, as a commit gives them

# Addresses that unrelated people share say nothing about who someone is.
_NOBODY = re.compile(r"(none|nobody|unknown|no-?reply|dev-?null|root|you)@.*|[^@]*")


class Person(NamedTuple):
    name: str
    is_bot: bool


def is_bot(project: Project, *names: str) -> bool:
    return any(fnmatchcase(name.lower(), bot.lower()) for bot in project.bots for name in names)


def identify(
    repository: Repository, project: Project, commits: Iterable[Commit]
) -> dict[Identity, Person]:
    """The person behind each identity, named after the identity that they used most."""
    used = Counter((commit.author_name, commit.author_email) for commit in commits)
    mapped = _mailmap(repository, list(used))
    aliases = {alias.casefold(): name for alias, name in project.aliases.items()}
    leader: dict[str, str] = {}

    def find(mark: str) -> str:
        while leader.setdefault(mark, mark) != mark:
            mark = leader[mark]
        return mark

    for name, email in mapped.values():
        for mark in _marks(name, email, aliases):
            leader[find(mark)] = find(f"{name} <{email}>")

    names: dict[str, str] = {}
    people = {}
    for identity in sorted(used, key=lambda identity: (-used[identity], identity)):
        name, email = mapped[identity]
        person = names.setdefault(find(f"{name} <{email}>"), f"{name} <{email}>")
        people[identity] = Person(person, is_bot(project, name, email, email.partition("@")[0]))
    return people


def _marks(name: str, email: str, aliases: dict[str, str]) -> list[str]:
    """What shows two identities to be one person. A one-word name is not a full name."""
    name, email = " ".join(name.casefold().split()), email.casefold()
    targets = {target.casefold() for target in aliases.values()}
    marks = [aliases[known].casefold() for known in (name, email) if known in aliases]
    if " " in name or name in targets:
        marks.append(name)
    if not _NOBODY.fullmatch(email) or email in targets:
        marks.append(email)
    return marks


def _mailmap(repository: Repository, identities: list[Identity]) -> dict[Identity, Identity]:
    # A bare repository reads HEAD:.mailmap.
    written = (f"{name} <{email}>" for name, email in identities)
    lines = text(repository.run("check-mailmap", "--stdin", lines=written)).split("\n")
    parts = (line.removesuffix(">").rpartition("<") for line in lines)
    return {known: (p[0].strip(), p[2]) for known, p in zip(identities, parts, strict=False)}
