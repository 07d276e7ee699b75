"""Matching a tracker's versions to tags, and settling each release's date and last commit."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from datetime import date, timedelta

from miner.common.errors import InputError
from miner.common.progress import counted
from miner.git.repository import Repository, Tag
from miner.project import Project
from miner.trackers.model import Version as Listed
from miner.versions.choosing import ERA, choose_tags, name_from_tag, of_another_era
from miner.versions.dating import GRACE, Ending, Endings
from miner.versions.names import Version, parse, pick
from miner.versions.numbering import Numbering
from miner.versions.packages import Numbered, Packages, stem
from miner.versions.releases import Place, Release
from miner.versions.series import Claim, own_tags, own_versions
from miner.versions.tags import MAP_TAGS

_WITHDRAWN_WITHIN = timedelta(14)


def find_releases(
    project: Project,
    repository: Repository,
    tags: Sequence[Tag],
    listed: Iterable[Listed],
    end: str | None,
) -> tuple[list[Release], dict[str, Place]]:
    """The releases in version order, and each version's place. The issues reach up to `end`."""
    said = dict.fromkeys(project.tags, Claim()) | {v.name: _claim(v) for v in listed}
    parsed = own_versions(project, sorted(said))
    own = {name: version for name, (_, version) in parsed.items()}
    claims = {own[name]: said[name] for name in sorted(own, key=lambda n: bool(said[n].day))}
    mapped = set(project.tags.values())
    read = {tag: parse(tag.name, project.tag_prefixes) for tag in tags}
    endings = Endings(repository, [tag for tag in tags if read[tag] or tag.name in mapped])
    numbered = [Numbered(tag, *found, endings.of(tag).day) for tag, found in read.items() if found]
    named = {stem(prefix) for prefix, _ in parsed.values()}
    # The setting adds to the tracker's versions, or to the tags if there are none.
    has_versions = bool(own.keys() - project.tags.keys())
    evidence = claims if has_versions else {}
    series = own_tags(project, numbered, evidence, named, Packages(repository))
    best = choose_tags(project, series, evidence, named)
    line = Numbering({version: found.day for version, found in best.items()}).line

    due = _due_dates(claims, [*best, *claims], line)
    days = {version: endings.of(found.tag, due[version]).changed for version, found in best.items()}
    for version in of_another_era(days, claims):
        del best[version]
    unnamed = best.keys() - claims.keys()
    if has_versions:
        unnamed = _unnamed(project, best, claims, end, line)
    own |= {name_from_tag(v, best[v]): v for v in sorted(unnamed) if best[v].tag.name not in mapped}
    by_name = {tag.name: tag for tag in tags}
    chosen = {n: best[v].tag for n, v in own.items() if v in best and n not in project.tags}
    chosen |= {name: by_name[tag] for name, tag in project.tags.items() if tag}
    if project.has_tracker and not chosen:
        raise InputError(
            f"No tag matches any version of {project.key}. Versions: {counted(sorted(said))}. "
            f"Tags: {counted(list(by_name))}. {MAP_TAGS}"
        )

    def standing(name: str) -> tuple[object, ...]:
        """Of the names of one tag, the first is the release's."""
        is_final, day = name in own and own[name].is_final, said.get(name, Claim()).day
        return name not in own, name in project.tags, not is_final, not day, name

    names_of = defaultdict(list)
    for name in sorted(chosen, key=standing):
        names_of[chosen[name]].append(name)
    releases = []
    for tag, (name, *others) in names_of.items():
        day = said.get(name, Claim()).day
        ending = endings.of(tag, day or (due.get(own[name]) if name in own else None))
        releases.append(_release(name, tag, ending, day))
        found = parse(name) or read[tag]
        version = found[1] if found else Version((ending.day.year, int(f"{ending.day:%m%d}")))
        own |= dict.fromkeys([name, *others], version)
    release_of = {name: names[0] for names in names_of.values() for name in names}
    order = {version: index for index, version in enumerate(sorted(set(own.values())))}
    places = {n: Place(order[v], line(v), v.is_final, release_of.get(n)) for n, v in own.items()}
    releases = [
        r._replace(position=places[r.name].position, line=places[r.name].line) for r in releases
    ]
    return _chosen(project, sorted(releases, key=lambda r: (r.position, r.name)), places), places


def _claim(version: Listed) -> Claim:
    """The date of an unreleased version is only a plan."""
    day = version.release_date if version.released is not False else None
    return Claim(version.released, date.fromisoformat(day) if day else None)


def _due_dates(
    claims: Mapping[Version, Claim], versions: Iterable[Version], line: Callable[[Version], str]
) -> dict[Version, date | None]:
    """An undated release cannot be younger than a later release of its line."""
    due: dict[Version, date | None] = {}
    soonest: dict[str, date] = {}
    for version in sorted(set(versions), reverse=True):
        if day := claims.get(version, Claim()).day:
            soonest[line(version)] = min(day, soonest.get(line(version), day))
        due[version] = day or soonest.get(line(version))
    return due


def _unnamed(
    project: Project,
    best: Mapping[Version, Numbered],
    claims: Mapping[Version, Claim],
    end: str | None,
    line: Callable[[Version], str],
) -> set[Version]:
    """The releases that the tracker does not list: each line's first, and those asked for."""
    wanted = {found[1] for name in project.releases if (found := parse(name))}
    matched = [found for version, found in best.items() if version in claims]
    is_dotted = all(found.is_dotted for found in matched)
    # A date or a build's number is no version of a product that counts 1.0, 1.1.
    largest = 10 * (max(version.numbers[0] for version in claims) + 2)
    finals = sorted(
        version
        for version, found in best.items()
        if version.is_final
        and version.numbers[0] < largest
        and (found.is_dotted or not is_dotted)
        and (not end or str(found.day) <= end)
    )
    firsts = {line(version): version for version in reversed(finals)}
    for version in finals:
        # A first tag was withdrawn if Jira's whole list lacks it, or a release at once replaced it.
        if (claim := claims.get(version)) and (first := firsts[line(version)]) not in claims:
            is_soon = claim.day and best[version].day - best[first].day <= _WITHDRAWN_WITHIN
            firsts[line(version)] = version if project.jira or is_soon else first
    chosen = finals if "all" in project.releases else firsts.values()
    return (wanted & best.keys()).union(chosen) - claims.keys()


def _release(name: str, tag: Tag, ending: Ending, said: date | None) -> Release:
    """The tracker dates a release, unless its tag shows that to be a plan or a slip."""
    when = said if said and -ERA <= ending.changed - said <= GRACE else ending.day
    return Release(
        name, 0, "", tag.name, ending.commit, str(when), str(said) if said else None, ending.strays
    )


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
    if project.has_tracker and not any(release.studied for release in marked):
        raise InputError(
            f"Only pre-releases have tags: {counted(names)}. Pick some with --release."
        )
    return marked
