"""Which versions and tags are the product's own, and which are another module's."""

import re
from bisect import bisect_left, bisect_right
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from datetime import date, timedelta
from typing import NamedTuple

from miner.git.repository import Tag
from miner.project import Project
from miner.versions.names import Version, parse

_PLAIN_WORDS = {"v", "ver", "version", "r", "rel", "release", "releases", "tag", "tags"}
# Maven names a tag after the module at the root.
_PLAIN_WORDS |= {"apache", "parent", "project", "root", "reactor", "incubator"}
_MODULE_WORDS = re.compile(
    "plugins?|extensions?|addons?|modules?|bindings?|connectors?|operator|helm|charts?|docker|docs?|"
    "api|sdk|cli|client|ui|lib|tools?|utils?|storage|gradle|maven|vscode|python|py|js|node|go"
)
_SAME_TIME = timedelta(60)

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


class Claim(NamedTuple):
    """What the tracker says of a version."""

    released: bool | None = None
    day: date | None = None


def stem(prefix: str) -> Stem:
    """The words of a prefix that name something: none in `rel/v`, one in `storage-release-`."""
    return tuple(w for w in re.findall(r"[^\W\d_]+", prefix.lower()) if w not in _PLAIN_WORDS)


def own_versions(project: Project, names: Iterable[str]) -> dict[str, tuple[str, Version]]:
    """The product's versions and their prefixes. `core 1.4.3` is a component's; `5.x` is none."""
    parsed = {name: found for name in names if (found := parse(name))}
    counts = Counter(stem(prefix) for prefix, _ in parsed.values())
    commonest = min(counts, key=lambda words: (-counts[words], words), default=())
    own = {words for words in counts if words == commonest or _is_products(project, words)}
    return {name: found for name, found in parsed.items() if stem(found[0]) in own}


def own_tags(
    project: Project, tags: Sequence[Numbered], claims: Mapping[Version, Claim], named: set[Stem]
) -> list[Numbered]:
    """The tags named after the product or after nothing, and those of its other names.

    `named` holds what the tracker calls the product.
    """
    series = defaultdict(list)
    for found in tags:
        series[stem(found.prefix)].append(found)
    named = named | set(map(stem, project.tag_prefixes))
    own = {words for words in series if words in named or _is_products(project, words)}
    plain = [t for words in own for t in series[words] if t.is_dotted or t.version in claims]
    released = {version for version, claim in claims.items() if claim.released is not False}

    def count(found: Iterable[Numbered], among: Collection[Version]) -> int:
        return len({t.version for t in found if t.version in among})

    def standing(words: Stem) -> tuple[int, ...]:
        found = series[words]
        return count(found, claims), sum(t.is_dotted for t in found), -len(words)

    others = [w for w in sorted(series.keys() - own) if not plain or not _is_modules(series[w][0])]
    if others:
        likeliest = max(others, key=standing)
        if not plain or count(series[likeliest], released) > max(2 * count(plain, released), 1):
            own.add(likeliest)
    sure = [t for words in own for t in series[words]]
    versions, days = {t.version for t in sure}, sorted(t.day for t in sure)
    for words in others:
        is_part = any(known and words[: len(known)] == known for known in own)
        if not is_part and _takes_turns(series[words], versions, days, claims):
            own.add(words)
    return [found for found in tags if stem(found.prefix) in own]


def _is_products(project: Project, words: Stem) -> bool:
    name = re.split(r"[/\\:]", project.repo.rstrip("/\\").removesuffix(".git").rstrip("/\\"))[-1]
    names = stem(project.key), stem(name)
    return any(set(words) <= set(known) or "".join(words) == "".join(known) for known in names)


def _is_modules(found: Numbered) -> bool:
    """As in `gradle-plugin-v2.0`, `tax/v2.0` and `@shop/tax@2.0`."""
    folder = found.prefix.replace("@", "/").rpartition("/")[0]
    return bool(stem(folder)) or any(map(_MODULE_WORDS.fullmatch, stem(found.prefix)))


def _takes_turns(
    series: Sequence[Numbered],
    versions: Collection[Version],
    days: Sequence[date],
    claims: Mapping[Version, Claim],
) -> bool:
    """Whether these tags are the product's under an earlier or later name.

    They are if they number other releases than its own tags, and either the tracker gives them the
    same dates, or it knows them and the two series did not run side by side.
    """
    finals = {t.version: t.day for t in series if t.version.is_final}
    if len(finals) < 2 or 5 * sum(version in versions for version in finals) > len(finals):
        return False
    said = {v: claims[v] for v in finals if v in claims}
    if agree := [abs(c.day - finals[v]) <= _SAME_TIME for v, c in said.items() if c.day]:
        return sum(agree) > max(len(agree) / 2, 1)
    first, last = min(finals.values()), max(finals.values())
    beside = bisect_left(days, last) - bisect_right(days, first)
    is_known = sum(claim.released is not False for claim in said.values()) > 1 or not claims
    return is_known and 10 * beside <= len(finals)
