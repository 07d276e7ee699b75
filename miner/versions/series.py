"""Which versions and tags are the product's own, and which are another module's."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from datetime import date, timedelta
from typing import NamedTuple

from miner.common.progress import counted, log
from miner.project import Project
from miner.versions.names import Version, parse
from miner.versions.packages import (
    Numbered,
    Packages,
    Stem,
    count_as_one,
    is_modules,
    series_name,
    stem,
)

_SAME_TIME = timedelta(60)


class Claim(NamedTuple):
    """What the tracker says of a version."""

    released: bool | None = None
    day: date | None = None


def own_versions(project: Project, names: Iterable[str]) -> dict[str, tuple[str, Version]]:
    """The product's versions and their prefixes. `core 1.4.3` is a component's; `5.x` is none."""
    parsed = {name: found for name in names if (found := parse(name))}
    counts = Counter(stem(prefix) for prefix, _ in parsed.values())
    commonest = min(counts, key=lambda words: (-counts[words], words), default=())
    own = {words for words in counts if words == commonest or _is_products(project, words)}
    return {name: found for name, found in parsed.items() if stem(found[0]) in own}


def own_tags(
    project: Project,
    tags: Sequence[Numbered],
    claims: Mapping[Version, Claim],
    named: set[Stem],
    packages: Packages,
) -> list[Numbered]:
    """The tags named after the product or after nothing, and those of its other names.

    `named` holds what the tracker calls the product.
    """
    series = defaultdict(list)
    for found in tags:
        series[series_name(found.prefix)].append(found)
    own = _own_by_name(project, series, named, packages)
    plain = [t for words in own for t in series[words] if t.is_dotted or t.version in claims]
    released = {version for version, claim in claims.items() if claim.released is not False}

    def count(found: Iterable[Numbered], among: Collection[Version]) -> int:
        return len({t.version for t in found if t.version in among})

    def standing(words: Stem) -> tuple[int, ...]:
        found = series[words]
        return count(found, claims), sum(t.is_dotted for t in found), -len(words)

    unknown = sorted(words for words in series.keys() - own if not _is_products(project, words))
    others = [words for words in unknown if not plain or not is_modules(series[words][0])]
    if others:
        likeliest = max(others, key=standing)
        if not plain or count(series[likeliest], released) > max(2 * count(plain, released), 1):
            own.add(likeliest)
    for words in others:
        is_part = any(known and words[: len(known)] == known for known in own)
        is_sibling = any(packages.are_siblings(series[words], series[known]) for known in own)
        # As @shop/tax and @shop/web, even if one's folder has since gone.
        is_sibling |= not claims and any(len(k) > 1 and k[0] == words[0] for k in own)
        sure = [t for known in own for t in series[known]]
        if not is_part and not is_sibling and _takes_turns(series[words], sure, claims):
            own.add(words)
    if not plain and (left_out := [series[w][0].prefix for w in others if w not in own]):
        log.info(
            "The releases are the tags that start with %s. The setting tag_prefixes can choose "
            "among the others: %s.",
            series[likeliest][0].prefix,
            counted(left_out),
        )
    return [found for found in tags if series_name(found.prefix) in own]


def _own_by_name(
    project: Project,
    series: Mapping[Stem, Sequence[Numbered]],
    named: set[Stem],
    packages: Packages,
) -> set[Stem]:
    """The series that the settings or the tracker name, or that are named like the product."""
    asked = series.keys() & map(series_name, project.tag_prefixes)
    own = asked | {words for words in series if stem(series[words][0].prefix) in named}
    # A user who asks for one package's tags does not want those of the main product as well.
    wants_package = any(
        packages.is_package(series[words]) and not _is_products(project, words) for words in asked
    )
    alike = {w for w in series.keys() - own if _is_products(project, stem(series[w][0].prefix))}
    # In a repository called shop-api, `api/v1.0` may be one package of several.
    doubtful = {
        w for w in alike if not _is_full_name(project, w) and packages.is_package(series[w])
    }

    def tags_of(names: Iterable[Stem]) -> list[Numbered]:
        return [found for words in names for found in series[words]]

    if not wants_package or count_as_one(tags_of(alike - doubtful), tags_of(own)):
        own |= alike - doubtful
    for words in sorted(doubtful, key=lambda words: (-len(series[words]), words)):
        if count_as_one(series[words], tags_of(own)):
            own.add(words)
    return own


def _product_names(project: Project) -> tuple[Stem, Stem]:
    name = re.split(r"[/\\:]", project.repo.rstrip("/\\").removesuffix(".git").rstrip("/\\"))[-1]
    return stem(project.key), stem(name)


def _is_full_name(project: Project, words: Stem) -> bool:
    return "".join(words) in ("", *map("".join, _product_names(project)))


def _is_products(project: Project, words: Stem) -> bool:
    is_part = any(set(words) <= set(name) for name in _product_names(project))
    return is_part or _is_full_name(project, words)


def _takes_turns(
    series: Sequence[Numbered], own: Sequence[Numbered], claims: Mapping[Version, Claim]
) -> bool:
    """Whether these tags are the product's under an earlier or later name.

    They are if they number other releases than its own tags, and either the tracker gives them the
    same dates, or it knows them and one series carries on from the other.
    """
    versions = {t.version for t in own}
    finals = {t.version: t.day for t in series if t.version.is_final}
    if len(finals) < 2 or 5 * sum(version in versions for version in finals) > len(finals):
        return False
    said = {v: claims[v] for v in finals if v in claims}
    if agree := [abs(c.day - finals[v]) <= _SAME_TIME for v, c in said.items() if c.day]:
        return sum(agree) > max(len(agree) / 2, 1)
    first, last = min(finals.values()), max(finals.values())
    beside = sum(first < t.day < last for t in own)
    is_known = sum(claim.released is not False for claim in said.values()) > 1 or not claims
    return is_known and 10 * beside <= len(finals) and count_as_one(series, own)
