"""Matching a tracker's versions to tags, and settling each release's date and last commit."""

import re
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from datetime import UTC, date, datetime, timedelta

from miner.common.errors import InputError
from miner.common.progress import counted
from miner.git.graph import Graph
from miner.git.log import Commit
from miner.git.repository import Tag
from miner.project import Project
from miner.versions.names import Version, parse, pick
from miner.versions.releases import Place, Release

STRAY_DAYS = 7
# A tag this much younger than its commit was made again later, as in a move from Subversion.
_RETAGGED_DAYS = 90
_PLAIN_PREFIXES = {"", "v", "r", "rel", "release", "version"}


def day(seconds: int) -> date:
    return datetime.fromtimestamp(seconds, UTC).date()


def own_versions(project: Project, names: Sequence[str]) -> dict[str, Version]:
    """The versions of the product itself. `core 1.4.3` is a component's; `5.x` is none."""
    parsed = {name: found for name in names if (found := parse(name))}
    words = {name: re.sub(r"[\W_]+", "", prefix) for name, (prefix, _) in parsed.items()}
    counts = Counter(words.values())
    commonest = min(counts, key=lambda word: (-counts[word], word), default="")
    own = _PLAIN_PREFIXES | {project.key.lower(), commonest}
    return {name: version for name, (_, version) in parsed.items() if words[name] in own}


def match_releases(
    project: Project, dates: Mapping[str, date | None], tags: Sequence[Tag]
) -> tuple[list[Release], dict[str, Place]]:
    """The releases in version order, and the place of each of the tracker's versions in `dates`."""
    own = own_versions(project, list(dates))
    dates = dict.fromkeys(project.tags) | dict(dates or _named_by_tags(project, tags))
    versions = own_versions(project, sorted(dates))
    chosen = _match_tags(
        project, {n: v for n, v in versions.items() if n not in project.tags}, dates, tags
    )
    chosen |= _mapped_tags(project, tags)
    if not chosen:
        raise InputError(
            f"No tag matches any version of {project.key}. Versions: {counted(sorted(dates))}. "
            f"Tags: {counted([tag.name for tag in tags])}. Check that the clone has its tags "
            '(`git fetch --tags`), or map them in a --config file: tags = { "1.0" = "first" }.'
        )
    names_of: defaultdict[Tag, list[str]] = defaultdict(list)
    for name in sorted(
        chosen, key=lambda n: (n not in versions, n in project.tags, not dates[n], n)
    ):
        names_of[chosen[name]].append(name)
    found = {}
    for tag, names in names_of.items():
        when = dates[names[0]] or _tag_date(tag)
        numbered = parse(names[0]) or parse(tag.name, project.tag_prefixes)
        version = numbered[1] if numbered else Version((when.year, int(f"{when:%m%d}")))
        found[names[0]] = tag, when
        own |= dict.fromkeys(names, version)
    order = {version: index for index, version in enumerate(sorted(set(own.values())))}
    release_of = {name: names[0] for names in names_of.values() for name in names}
    places = {n: Place(order[v], v.line, v.is_final, release_of.get(n)) for n, v in own.items()}
    releases = [
        Release(n, *places[n][:2], tag.name, tag.commit, str(when), str(dates[n] or "") or None)
        for n, (tag, when) in sorted(found.items(), key=lambda item: (own[item[0]], item[0]))
    ]
    return _chosen(project, releases, places), places


def _match_tags(
    project: Project,
    versions: Mapping[str, Version],
    dates: Mapping[str, date | None],
    tags: Sequence[Tag],
) -> dict[str, Tag]:
    candidates: defaultdict[Version, list[tuple[str, Tag]]] = defaultdict(list)
    for tag in tags:
        if found := parse(tag.name, project.tag_prefixes):
            candidates[found[1]].append((found[0], tag))
    matched = set(versions.values())
    counts = Counter(prefix for version in matched for prefix, _ in candidates[version])
    known = {prefix.lower() for prefix in project.tag_prefixes}
    dated = {version: when for name, version in versions.items() if (when := dates[name])}

    def preference(version: Version, prefix: str, tag: Tag) -> tuple[object, ...]:
        distance = abs((_tag_date(tag) - dated[version]).days) if version in dated else 0
        foreign = bool(known) and prefix not in known and prefix != ""
        return foreign, -counts[prefix], distance, -tag.tagged, tag.name

    return {
        name: min(candidates[version], key=lambda found: preference(version, *found))[1]
        for name, version in versions.items()
        if candidates[version]
    }


def _named_by_tags(project: Project, tags: Sequence[Tag]) -> dict[str, None]:
    """When the tracker names no version at all, the tags say which releases there are."""
    parsed = ((tag.name, parse(tag.name, project.tag_prefixes)) for tag in tags)
    return {name[len(found[0]) :].replace("_", "."): None for name, found in parsed if found}


def _mapped_tags(project: Project, tags: Sequence[Tag]) -> dict[str, Tag]:
    by_name = {tag.name: tag for tag in tags}
    for name, tag in project.tags.items():
        if tag and tag not in by_name:
            raise InputError(
                f"The setting tags maps {name!r} to {tag!r}, but there is no tag {tag}. Spell it "
                "as `git tag` does."
            )
    return {name: by_name[tag] for name, tag in project.tags.items() if tag}


def _chosen(project: Project, releases: list[Release], places: dict[str, Place]) -> list[Release]:
    """Mark each line's first final release, what precedes each release, and what is studied."""
    names = [release.name for release in releases]
    wanted = {
        pick(name, names, "Choose among those, or map its tag with the setting `tags`")
        for name in project.releases
        if name not in ("default", "all")
    }
    openers = not project.releases or "default" in project.releases
    marked, previous, opener = [], None, None
    for release in releases:
        if opener and opener.line != release.line:
            previous, opener = opener.name, None
        if opens := not opener and places[release.name].is_final:
            opener = release
        studied = release.name in wanted or "all" in project.releases or (openers and opens)
        marked.append(release._replace(previous=previous, opens_line=opens, studied=studied))
    if not any(release.studied for release in marked):
        raise InputError(
            f"Only pre-releases have tags: {counted(names)}. Pick some with --release."
        )
    return marked


def without_strays(
    releases: Sequence[Release], commits: Sequence[Commit], graph: Graph
) -> list[Release]:
    """Move each release back past the commits that were added to its tag afterwards.

    An undated release cannot be younger than a later release of its line, which bounds it.
    """

    def moved(release: Release) -> Release:
        later = (r for r in releases if r.line == release.line and r.position > release.position)
        dates = [other.tracker_date for other in later if other.tracker_date]
        if not (bound := release.tracker_date or min(dates, default=None)):
            return release
        last = str(date.fromisoformat(bound) + timedelta(STRAY_DAYS))
        commit, strays = commits[graph.position[release.commit]], 0
        while commit.parents and commit.committed[:10] > last:
            commit, strays = commits[graph.position[commit.parents[0]]], strays + 1
        if not strays or commit.committed[:10] > last:
            return release
        when = release.tracker_date or commit.committed[:10]
        return release._replace(commit=commit.hash, strays=strays, date=when)

    return list(map(moved, releases))


def _tag_date(tag: Tag) -> date:
    retagged = (day(tag.tagged) - day(tag.committed)).days > _RETAGGED_DAYS
    return day(tag.committed if retagged else tag.tagged)
