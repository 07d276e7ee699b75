"""Telling the tags of two packages in one repository from those of a product that was renamed."""

import re
from collections import defaultdict
from collections.abc import Sequence
from datetime import date
from functools import cached_property
from typing import NamedTuple

from miner.git.repository import Repository, Tag, text
from miner.versions.names import Version

_PLAIN_WORDS = {"v", "ver", "version", "r", "rel", "release", "releases", "tag", "tags"}
# Maven names a tag after the module at the root.
_PLAIN_WORDS |= {"apache", "parent", "project", "root", "reactor", "incubator"}
_MODULE_WORDS = re.compile(
    "plugins?|extensions?|addons?|modules?|bindings?|connectors?|operator|helm|charts?|docker|docs?|"
    "api|sdk|cli|client|ui|lib|tools?|utils?|storage|gradle|maven|vscode|python|py|js|node|go"
)
_DEEPEST_PACKAGE = 3  # as in packages/plugins/tax
_LINES_PER_SLIP = 10  # one line in this many may be tagged out of turn

Stem = tuple[str, ...]


class Numbered(NamedTuple):
    """A tag that reads as a version."""

    tag: Tag
    prefix: str
    version: Version
    day: date

    @property
    def is_dotted(self) -> bool:
        return bool(re.match(r"\d+[._-]\d", self.tag.name[len(self.prefix) :]))


def stem(prefix: str) -> Stem:
    """The words of a prefix that name something: none in `rel/v`, one in `storage-release-`."""
    return tuple(w for w in re.findall(r"[^\W\d_]+", prefix.lower()) if w not in _PLAIN_WORDS)


def series_name(prefix: str) -> Stem:
    """The stem, and the digits of a package's name, which tell `oauth1@` from `oauth2@`."""
    package = re.fullmatch(r"(.*)[@/]v?", prefix)
    digits = re.findall(r"(?<=[a-z])\d+", package[1]) if package and stem(prefix) else []
    return (*stem(prefix), *digits)


class Packages:
    """What the default branch's folders say of a series of tags."""

    def __init__(self, repository: Repository) -> None:
        self._repository = repository

    def is_package(self, series: Sequence[Numbered]) -> bool:
        """Whether the tags are named like a module's, or after a folder."""
        return is_modules(series[0]) or bool(self._parents_of(series))

    def are_siblings(self, one: Sequence[Numbered], other: Sequence[Numbered]) -> bool:
        """Whether the two series are named after two folders that lie side by side."""
        return bool(self._parents_of(one) & self._parents_of(other))

    def _parents_of(self, series: Sequence[Numbered]) -> set[str]:
        prefix = series[0].prefix
        without_scope = re.sub(r"^@[^/]*/", "", prefix)
        return self._parents[stem(prefix)] | self._parents[stem(without_scope)]

    @cached_property
    def _parents(self) -> defaultdict[Stem, set[str]]:
        """The folders that hold a folder of each name."""
        parents = defaultdict(set)
        listing = self._repository.run("ls-tree", "-r", "-d", "-z", "--name-only", "HEAD")
        for folder in text(listing).split("\0"):
            parent, _, name = folder.rpartition("/")
            if stem(name) and folder.count("/") < _DEEPEST_PACKAGE:
                parents[stem(name)].add(parent)
        return parents


def is_modules(found: Numbered) -> bool:
    """As in `gradle-plugin-v2.0`, `tax/v2.0` and `@shop/tax@2.0`."""
    folder = found.prefix.replace("@", "/").rpartition("/")[0]
    return bool(stem(folder)) or any(map(_MODULE_WORDS.fullmatch, stem(found.prefix)))


def count_as_one(series: Sequence[Numbered], others: Sequence[Numbered]) -> bool:
    """Whether the numbers of both rise together with time, as one product's do."""
    ours, theirs = _openings(series), _openings(others)
    slips = 0
    for version, day in ours.items():
        lower_came_later = any(v < version and d >= day for v, d in theirs.items())
        higher_came_sooner = any(v > version and d <= day for v, d in theirs.items())
        slips += lower_came_later or higher_came_sooner
    return slips * _LINES_PER_SLIP <= len(ours)


def _openings(series: Sequence[Numbered]) -> dict[Version, date]:
    """The day on which each major.minor was first released."""
    days: dict[Version, date] = {}
    for found in sorted(series, key=lambda found: found.day):
        if found.version.is_final:
            days.setdefault(Version((*found.version.numbers, 0)[:2]), found.day)
    return days
