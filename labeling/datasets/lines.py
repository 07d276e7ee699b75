"""The line level: the lines of a release that later fixes delete or rewrite."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from functools import cache
from posixpath import basename

import pandas as pd

from labeling.datasets.fixed import FileEdit, Locator, faulty_lines, fixed_by
from labeling.judging.judge import Evidence, Judge
from labeling.tracing.keys import TraceKeys
from miner.common.progress import log
from miner.versions.releases import Release

LINE_COLUMNS = ("project", "release", "path", "line", "issue")
Labels = Mapping[str, list[Evidence]]  # as the judge gives them
_Faults = Callable[[], list[tuple[FileEdit, list[int]]]]
_Version = tuple[int, str, str]  # a release's commit, and a path and its blob there


def prepare_lines(judge: Judge, labels: Mapping[Release, Labels]) -> None:
    """Find each fix's lines in all of these releases at once, and leave them in the cache."""
    versions: defaultdict[Evidence, list[_Version]] = defaultdict(list)
    for release in labels:
        for version, seen in _fixed_versions(judge, release, labels[release]):
            versions[seen._replace(path="", key=None)].append(version)
    by_file = sorted(versions.items(), key=lambda item: (basename(item[0].changed_path), item[0]))
    judge.ahead.do(f"Finding the defective lines of {judge.facts.project.key}", by_file, _prepare)


def _prepare(judge: Judge, item: tuple[Evidence, list[_Version]]) -> object:
    seen, versions = item
    faults = _faults(judge, seen)
    return [_lines_in(judge, version, seen, faults) for version in versions]


def _fixed_versions(
    judge: Judge, release: Release, labels: Labels
) -> Iterator[tuple[_Version, Evidence]]:
    commit = judge.facts.graph.position[release.commit]
    for file in judge.files(release):
        for seen in labels.get(file.path, ()):
            yield (commit, file.path, file.blob), seen


def _faults(judge: Judge, seen: Evidence) -> _Faults:
    """The parts of a fix with their faulty lines, worked out when they are first asked for."""

    def find() -> list[tuple[FileEdit, list[int]]]:
        parts = fixed_by(judge.facts, seen, tests=judge.rules.keep_tests)
        return [(part, faulty_lines(judge.facts, part)) for part in parts]

    return cache(find)


def _lines_in(judge: Judge, version: _Version, seen: Evidence, faults: _Faults) -> list[int]:
    """The numbers that a fix's faulty lines have in a release's file."""
    facts, (commit, path, _) = judge.facts, version

    def place() -> list[int]:
        text, found = facts.lines.at(*version), list[int]()
        for fix, own in faults():
            found += filter(None, map(Locator(facts, text, fix).number, own))
        return found

    keys = facts.shared(TraceKeys)
    histories = f"{keys.of([seen.commit])} {keys.of_history(commit)}"
    key = f"{histories} {judge.rules.keep_tests} {seen.changed_path}//{path}"
    return facts.lines.cache.recall("defective lines", key, place)


def line_rows(judge: Judge, release: Release, labels: Labels) -> pd.DataFrame:
    facts = judge.facts
    found = {
        (seen.path, number, judge.bug(seen))
        for version, seen in _fixed_versions(judge, release, labels)
        for number in _lines_in(judge, version, seen, _faults(judge, seen))
    }
    if lineless := len(labels.keys() - {path for path, _, _ in found}):
        log.info(
            "%s %s: %d of %d defective files have no defective line, since their fixes only add "
            "or move code, or change lines that were written later.",
            *(facts.project.key, release.name, lineless, len(labels)),
        )
    rows = [(facts.project.key, release.name, *row) for row in sorted(found)]
    return pd.DataFrame(rows, columns=list(LINE_COLUMNS)).astype({"line": int})
