"""Scoring which releases hold a bug, and which of a release's files are defective."""

from collections import defaultdict
from collections.abc import Hashable, Iterator, Mapping, Sequence
from functools import cache, partial
from itertools import takewhile
from math import inf
from operator import eq

from labeling.facts import Facts
from labeling.judging.judge import Judge
from labeling.tracing.given import Given, Row, find_fix, issue_of
from labeling.tracing.tracer import Tracer
from labeling.trust.validation.baselines import has_some, newest_blamed
from labeling.trust.validation.scores import Outcome, Scored, Unscored
from miner.common.progress import log
from miner.history.snapshots import File
from miner.versions.names import matching
from miner.versions.releases import Release

PAIRS, FILES = "(bug, release) pairs", "defective files"
HIDDEN = "traced, messages hidden"
NO_ISSUE = "its issue was not mined"
_NO_RELEASE = "its release matches no tag"


class ReleaseGuesses:
    """Which releases hold a bug, by each method. Releases are named by their positions."""

    def __init__(self, judge: Judge) -> None:
        self._judge, self._facts = judge, judge.facts.whole
        self.tracers = {
            "traced": Tracer.of(self._facts),
            HIDDEN: Tracer(self._facts, messages=False),
        }
        self._newest_blamed = cache(partial(newest_blamed, self._facts))

    def of_fix(self, given: Given, releases: Sequence[Release]) -> dict[str, set[Hashable]]:
        facts, commits, key = given
        traced = self._judge.traced
        lacking = [r for r in releases if any(traced.lacks(r, c, commits, key) for c in commits)]
        found = {
            method: [r for r in lacking if traced.is_likely(traced.chance(r, commits, key, tracer))]
            for method, tracer in self.tracers.items()
        }
        blamed = self._newest_blamed(tuple(commits))
        holders = 0 if blamed is None else facts.shipped_in[blamed]
        found["newest blamed"] = [release for release in lacking if holders & release.bit]
        found["every earlier release"] = lacking
        by_issue = self._listed(key, releases) if key and key in facts.issues else {}
        return _positions(found | by_issue)

    def of_issue(self, key: str, releases: Sequence[Release]) -> dict[str, set[Hashable]]:
        traced = [release for release in releases if self._judge.holds(key, release)]
        return _positions({"traced": traced} | self._listed(key, releases))

    def _listed(self, key: str, releases: Sequence[Release]) -> dict[str, list[Release]]:
        facts = self._judge.facts
        listed = facts.listed.get(key, [])
        lines = {place.line for place in listed}
        first = listed[0].position if listed else inf
        since = [r for r in releases if r.line in lines or r.position > first]
        fix = facts.issue_commits.get(key, ())
        return {
            "listed versions": [release for release in releases if release.line in lines],
            "since the first listed": [r for r in since if not has_some(facts, r, fix)],
        }


def score_bugs(rows: Sequence[Row], judge: Judge) -> Iterator[Outcome]:
    """Without labels the rows are all that is true, and each line's first release is judged too."""
    facts, guess = judge.facts.whole, ReleaseGuesses(judge)
    tagged = {release.tag: release for release in facts.releases}
    for row in rows:
        given, key = find_fix(row, facts), issue_of(row)
        release = tagged.get(row.cells.get("tag", "")) or _release(facts, row.cells["release"])
        if not given.commits and (key is None or key not in facts.issues):
            yield Unscored(row, PAIRS, NO_ISSUE)
        elif not release:
            yield Unscored(row, PAIRS, _NO_RELEASE)
        else:
            others = [r for r in facts.releases if r.opens_line] if row.label is None else []
            judged = [release, *others]
            guesses = (
                guess.of_fix(given, judged) if given.commits else guess.of_issue(key or "", judged)
            )
            case = facts.project.key, tuple(given.commits) or key
            true = set() if row.label is False else {release.position}
            yield Scored(row, PAIRS, case, true, guesses, {r.position for r in judged}, True)


def _positions(found: Mapping[str, Sequence[Release]]) -> dict[str, set[Hashable]]:
    return {method: {release.position for release in own} for method, own in found.items()}


def score_files(rows: Sequence[Row], judge: Judge) -> Iterator[Outcome]:
    """A file's releases are resampled together, since one bug labels it in many."""
    facts, kinds = judge.facts.whole, ("traced", *judge.kinds())
    find = cache(partial(_release, facts))

    @cache
    def labelled(release: Release) -> tuple[dict[str, list[File]], dict[str, set[str]]]:
        by_name = defaultdict(list)
        for file in facts.files(release):
            by_name[file.path.rpartition("/")[2]].append(file)
        return by_name, {kind: set(judge.labels(kind, release)) for kind in kinds}

    respelt = 0
    for row in rows:
        path = row.cells["path"].replace("\\", "/").removeprefix("./")
        if not (release := find(row.cells["release"])):
            yield Unscored(row, FILES, _NO_RELEASE)
        elif not release.studied:
            yield Unscored(row, FILES, "its release is not studied")
        elif not (file := _meant(path, labelled(release)[0][path.rpartition("/")[2]])):
            yield Unscored(row, FILES, "its path fits no one file of the release")
        elif rule := judge.leaves_out(file):
            yield Unscored(row, FILES, f"its file is labelled only with --{rule.replace('_', '-')}")
        else:
            respelt += file.path != path
            defective, marked = labelled(release)[1], {(release.name, file.path)}
            guesses = {kind: marked if file.path in defective[kind] else set() for kind in kinds}
            case = facts.project.key, file.file_id
            yield Scored(row, FILES, case, marked if row.label else set(), guesses, marked)
    if respelt:
        log.info("%s: %d paths were matched by their endings.", facts.project.key, respelt)


def _meant(path: str, namesakes: Sequence[File]) -> File | None:
    """Datasets spell a file's path alike in all releases, though `lang` became `lang3` and
    `src/java` became `src/main/java`. So the longest shared ending decides, past the name."""

    def folders(text: str) -> list[str]:
        return [folder.rstrip("0123456789") for folder in text.split("/")[-2::-1]]

    def shared(file: File) -> float:
        alike = takewhile(bool, map(eq, folders(path), folders(file.path)))
        return inf if file.path == path else sum(alike)

    most = max(map(shared, namesakes), default=0)
    best = [file for file in namesakes if shared(file) == most]
    return best[0] if len(best) == 1 and most else None


def _release(facts: Facts, name: str) -> Release | None:
    found = matching(name, [release.name for release in facts.releases])
    return next((release for release in facts.releases if [release.name] == found), None)
