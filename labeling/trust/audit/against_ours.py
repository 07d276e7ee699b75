"""Comparing a dataset's labels with ours, by cause."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from labeling.facts import Facts
from labeling.judging.judge import Evidence, Judge
from labeling.judging.rules import Rules
from labeling.selection import Selected
from labeling.trust.audit.sheet import Sheet
from labeling.trust.comparison import near_misses
from miner.common.release_cells import with_points
from miner.common.tables import plain
from miner.versions.names import parse
from miner.versions.releases import Release


def against_ours(sheet: Sheet, selected: Selected, rules: Rules, named: bool) -> Iterator[str]:
    """`named` says that the user chose the release, so the file's name need not say it."""
    if "path" not in sheet.ids:
        return
    for facts, release, rows in _parts(sheet, selected, named):
        ours = Judge(
            facts, replace(rules, keep_tests=True, keep_excluded=True, keep_auxiliary=True)
        )
        known = {file.path for file in ours.files(release)}
        paths = sheet.ids["path"][rows]
        title = f"{facts.project.key} {release.name}"
        if unknown := int((~paths.isin(known)).sum()):
            yield f"{unknown} of {len(paths)} paths are not in {title}, and are left out."
        for column in _label_columns(sheet):
            kind = "heuristic" if re.match("heu|noisy", plain(column)) else ours.kinds()[-1]
            theirs = set(paths[sheet.labels[column][rows]]) & known
            yield from _compared(
                ours, kind, release, theirs, set(paths), f"{column} against {title}'s {kind} labels"
            )


def _label_columns(sheet: Sheet) -> list[str]:
    """A flag and its count are one label."""
    distinct: dict[tuple[bytes, str], str] = {}
    for name in map(str, sheet.labels):
        distinct.setdefault((sheet.labels[name].to_numpy().tobytes(), plain(name)[:3]), name)
    return list(distinct.values())


def _parts(
    sheet: Sheet, selected: Selected, named: bool
) -> Iterator[tuple[Facts, Release, list[bool]]]:
    """The mined releases that the file describes, each with its rows."""
    from_name = parse(Path(sheet.name).stem)
    one_named = named and sum(len(releases) for _, releases in selected) == 1
    for facts, releases in selected:
        for release in releases:
            version = (found := parse(release.name)) and found[1]
            if "release" in sheet.ids:
                same = {
                    n: n == release.name or bool((p := parse(with_points(n))) and p[1] == version)
                    for n in set(sheet.ids["release"])
                }
                rows = sheet.ids["release"].map(same)
                if "project" in sheet.ids:
                    rows &= sheet.ids["project"].str.upper() == facts.project.key
            elif one_named or (from_name and from_name[1] == version):
                rows = sheet.ids["path"].notna()
            else:
                continue
            # A version number alone does not say whose it is; the paths do.
            known = {file.path for file in facts.files(release)}
            if rows.any() and (one_named or sheet.ids["path"][rows].isin(known).mean() > 0.5):
                yield facts, release, rows.tolist()


def _compared(
    ours: Judge, kind: str, release: Release, theirs: set[str], listed: set[str], title: str
) -> Iterator[str]:
    """Their rules are unknown, so the published datasets' rules stand in for them."""
    usual = Judge(ours.facts.whole, Rules.preset("yatish"))
    by_us, by_usual = (_by_path(judge, kind, release, listed) for judge in (ours, usual))
    agree, total = len(theirs & by_us.keys()), len(theirs) + len(by_us)
    yield (
        f"{title}: {len(theirs)} defective there, {len(by_us)} here, {agree} in both "
        f"(F {2 * agree / total if total else 1:.2f})."
    )
    for where, paths, evidence, denier in (
        ("there", theirs - by_us.keys(), by_usual, ours),
        ("here", by_us.keys() - theirs, by_us, usual),
    ):
        misses = (
            near_misses(denier, kind, release, evidence[path]) if path in evidence else None
            for path in sorted(paths)
        )
        causes = Counter(
            miss[0][0].value if miss else "no known rule explains it" for miss in misses
        )
        for cause, count in causes.most_common():
            yield f"{title}: {count} defective only {where}: {cause}."


def _by_path(
    judge: Judge, kind: str, release: Release, listed: set[str]
) -> dict[str, list[Evidence]]:
    found = defaultdict(list)
    for seen in judge.evidence(kind, release):
        if seen.path in listed:
            found[seen.path].append(seen)
    return dict(found)
