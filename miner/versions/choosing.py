"""Choosing the tag of each version, among the product's own tags."""

import re
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from datetime import date, timedelta

from miner.project import Project
from miner.versions.names import Version
from miner.versions.packages import Numbered, Stem, stem
from miner.versions.series import Claim

ERA = timedelta(365)


def choose_tags(
    project: Project, tags: Sequence[Numbered], claims: Mapping[Version, Claim], named: set[Stem]
) -> dict[Version, Numbered]:
    """The best tag of each version that has one, whether or not the tracker knows the version."""
    options, candidates = defaultdict(list), defaultdict(list)
    for found in tags:
        options[found.version].append(found)
        if found.version.is_candidate:
            candidates[Version(found.version.numbers)].append(found)
    counts = Counter(found.prefix for found in tags if found.version in claims or not claims)
    known = {prefix.lower() for prefix in project.tag_prefixes}

    def preference(version: Version, found: Numbered) -> tuple[object, ...]:
        due = claims.get(version, Claim()).day
        distance = abs(found.day - due) if due else timedelta(0)
        is_foreign = bool(known) and found.prefix not in known and found.prefix != ""
        is_named = bool(stem(found.prefix)) and stem(found.prefix) in named
        ranks = distance > ERA, -found.version.step, is_foreign, not is_named, -counts[found.prefix]
        is_build = "+" in found.tag.name[len(found.prefix) :]
        return *ranks, is_build, distance, -found.tag.tagged, found.tag.name

    newest = max((found.version.numbers for found in tags), default=())
    has_finals = any(version.is_final for version in options)
    for version, voted in candidates.items():
        released = claims[version].released if version in claims else False
        # Unless the tracker says, the vote on the newest candidate may still be open.
        is_out = released is None and (version.numbers < newest or not has_finals)
        if version in options:
            if _is_misplaced(options[version], voted, tags):
                options[version] = voted
        elif released or is_out or not (claims or has_finals):
            options[version] = voted
    return {v: min(found, key=lambda t: preference(v, t)) for v, found in options.items()}


def _is_misplaced(
    finals: Sequence[Numbered], candidates: Sequence[Numbered], tags: Sequence[Numbered]
) -> bool:
    """Whether a final tag was moved, long after its candidates, onto a later release's code."""
    version, day = finals[0].version, min(found.day for found in finals)
    return day - max(found.day for found in candidates) > ERA and any(
        other.version > version and other.day <= day for other in tags
    )


def of_another_era(days: Mapping[Version, date], claims: Mapping[Version, Claim]) -> set[Version]:
    """The versions whose tags, made on these days, are of something else with the same number."""
    said = {v: day for v in days if v in claims and (day := claims[v].day)}
    tags_agree, tracker_agrees = _in_order({v: days[v] for v in said}), _in_order(said)
    foreign = {
        version
        for version, day in said.items()
        # A date that is out of order where the tag is not was mistyped, or set long afterwards.
        if abs(days[version] - day) > ERA and version not in tags_agree - tracker_agrees
    }
    oldest = None
    for version in sorted(v for v in days if v.is_final and len(v.numbers) < 3):
        claim = claims.get(version, Claim())
        if oldest and days[version] < oldest - ERA and not (claim.released or claim.day):
            foreign.add(version)
        elif version not in foreign:
            oldest = min(oldest or date.max, days[version])
    return foreign


def _in_order(days: Mapping[Version, date]) -> set[Version]:
    """Those dated between their neighbours: the patches of their line, or other lines' first."""
    kin = defaultdict(list)
    for version in sorted(days):
        kin[version.major_minor if len(version.numbers) > 2 else ""].append(version)
    ordered = set()
    for versions in kin.values():
        dates = [date.min, *(days[version] for version in versions), date.max]
        ordered |= {v for at, v in enumerate(versions) if dates[at] < dates[at + 1] < dates[at + 2]}
    return ordered


def name_from_tag(version: Version, found: Numbered) -> str:
    """What to call a release that the tracker does not."""
    written = found.tag.name[len(found.prefix) :].partition("+")[0]
    if not version.is_final:
        return written.replace("_", ".")
    return re.sub("[_-]", ".", re.split(r"[._ -]?[^\d._-]", written)[0])
