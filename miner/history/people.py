"""One person is one developer: .mailmap, the project's aliases, equal address, equal full name."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator
from fnmatch import translate
from functools import cache
from itertools import combinations
from typing import NamedTuple

from miner.git.log import Commit
from miner.git.repository import Repository, text
from miner.project import DEFAULT, Project

Identity = tuple[str, str]  # name and address, as a commit gives them

_BOTS = """
    *[[]bot] *-bot *_bot *.bot *-robot bot robot buildbot githubbot dependabot* renovate renovatebot
    greenkeeper* github-actions* action@github.com actions@github.com gitlab-ci travis-ci circleci
    hudson jenkins jenkins-* root hiveqa hadoopqa jiraposter@* phabricator@* no-author cvs2svn
    semantic-release* release-please* *releasebot *-buildmaster maven-release-plugin bors weblate
    ci teamcity copybara* *-buildbot
"""
_BOT_NAMES = (
    "* bot",
    "* robot",
    "github action*",
    "gitlab ci",
    "travis ci*",
    "jenkins ci",
    "azure pipelines",
)
# Accounts that unrelated people share say nothing about who someone is.
_ACCOUNTS = (
    "none|nobody|unknown|no-?reply|dev-?null|root|admin|administrator|you|your\\.?(e?mail|name)|"
    "user|ubuntu|ec2-user|vagrant|pi|anonymous"
)
_NOBODY = re.compile(rf"({_ACCOUNTS})@.*|[^@]*|@.*")
_NO_NAME = re.compile(rf"{_ACCOUNTS}|(your|first|full|no|unknown|cloud|ec2 default) \w*(name|user)")
_GITHUB = re.compile(r"(?:(\d+)\+)?([^@]+)@users\.noreply\.github\.com")
# Letters that Unicode does not take apart into a letter and an accent.
_LETTERS = str.maketrans({"ø": "o", "ł": "l", "đ": "d", "ð": "d", "ı": "i", "æ": "ae", "œ": "oe"})
_UMLAUTS = str.maketrans({"ä": "ae", "ö": "oe", "ü": "ue", "ø": "oe", "å": "aa"})
_ACCENTS = re.compile("[\u0300-\u036f]")


class Person(NamedTuple):
    name: str
    is_bot: bool


def is_bot(project: Project, *names: str) -> bool:
    return any(_bots(project.bots).match(name.lower()) for name in names)


@cache
def _bots(patterns: tuple[str, ...]) -> re.Pattern[str]:
    chosen = [pattern.lower() for pattern in patterns if pattern != DEFAULT]
    if DEFAULT in patterns:
        chosen += [*_BOTS.split(), *_BOT_NAMES]
    return re.compile("|".join(map(translate, chosen)) or "(?!)")


def identify(
    repository: Repository, project: Project, commits: Iterable[Commit]
) -> dict[Identity, Person]:
    """The person behind each identity, named after the identity that they used most."""
    used = Counter((commit.author_name, commit.author_email) for commit in commits)
    mapped = _mailmap(repository, list(used))
    bots = {who for who in mapped.values() if _is_machine(project, *who)}
    # SciPy's DisjointSet would take longer to import than a small project takes to mine.
    leader: dict[Identity | str, Identity | str] = {}

    def find(mark: Identity | str) -> Identity | str:
        while leader.setdefault(mark, mark) != mark:
            leader[mark] = leader[leader[mark]]
            mark = leader[mark]
        return mark

    # A bot that commits under people's names or addresses must not join them.
    for who, mark in _marks(set(mapped.values()) - bots, project):
        leader[find(mark)] = find(who)

    names: dict[Identity | str, str] = {}
    people = {}
    for identity in sorted(used, key=lambda identity: (-used[identity], identity)):
        name, email = who = mapped[identity]
        people[identity] = Person(names.setdefault(find(who), f"{name} <{email}>"), who in bots)
    return people


def _is_machine(project: Project, name: str, email: str) -> bool:
    """Pat Hudson's account may well be `hudson`, and anyone's may be `root`."""
    account = re.sub(r"^\d+\+", "", email.partition("@")[0])
    is_own = len(words := _words(name)) > 1 and account.casefold() == words[-1]
    is_telling = not is_own and not _NOBODY.fullmatch(f"{account}@")
    return is_bot(project, name, email) or (is_telling and is_bot(project, account))


def _marks(identities: Collection[Identity], project: Project) -> Iterator[tuple[Identity, str]]:
    """What shows identities to be one person. A one-word name is not a full name."""
    aliases = {_plain(alias): _plain(name) for alias, name in project.aliases.items()}
    aliases |= {name: name for name in aliases.values() if name not in aliases}
    middles = defaultdict(list)
    for who in identities:
        name, email = map(_plain, who)
        yield from ((who, f"alias {aliases[known]}") for known in (name, email) if known in aliases)
        if found := _GITHUB.fullmatch(email):  # the number outlasts a change of login
            yield from (
                (who, f"github {n} {part}") for n, part in enumerate(found.groups()) if part
            )
        elif not _NOBODY.fullmatch(email):
            yield who, email
        if len(words := _words(who[0])) > 1 and not _NO_NAME.fullmatch(name):
            spelt_out = _words(unicodedata.normalize("NFC", who[0]).lower().translate(_UMLAUTS))
            yield from ((who, " ".join(spelling)) for spelling in (words, spelt_out))
            middles[words[0], words[-1]].append((who, words[1:-1]))
    for (first, last), namesakes in middles.items():
        if len(first) > 1 and len(last) > 1 and _agree({tuple(m) for _, m in namesakes if m}):
            yield from ((who, f"{first} {last}") for who, _ in namesakes)


def _agree(middles: Collection[tuple[str, ...]]) -> bool:
    """Ann B. Lee is Ann Lee, unless there is an Ann C. Lee too. Wang Xiao Ming is not Wang Ming."""
    has_initials = any(len(word) == 1 for middle in middles for word in middle)
    return has_initials and all(
        a.startswith(b) or b.startswith(a)
        for one, other in combinations(middles, 2)
        for a, b in zip(one, other, strict=False)
    )


def _plain(written: str) -> str:
    """Without case, accents or Unicode's choice of forms."""
    letters = _ACCENTS.sub("", unicodedata.normalize("NFKD", written).casefold())
    return " ".join(letters.translate(_LETTERS).split())


def _words(name: str) -> list[str]:
    """A name's words, given name first, without a nickname or a team's name in brackets."""
    family, _, given = re.sub(r"\(.*?\)|\[.*?\]", " ", _plain(name)).partition(", ")
    is_suffix = given.rstrip(".") in ("jr", "sr", "ii", "iii")
    ordered = f"{family} {given}" if is_suffix else f"{given} {family}"
    return [] if "@" in ordered else re.sub("['\"’]", "", ordered).replace(".", " ").split()


def _mailmap(repository: Repository, identities: list[Identity]) -> dict[Identity, Identity]:
    # A bare repository reads HEAD:.mailmap.
    written = (f"{name} <{email}>" for name, email in identities)
    lines = text(repository.run("check-mailmap", "--stdin", lines=written)).split("\n")
    parts = (line.removesuffix(">").rpartition("<") for line in lines)
    return {known: (p[0].strip(), p[2]) for known, p in zip(identities, parts, strict=False)}
