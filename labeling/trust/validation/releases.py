"""Scoring which releases hold a bug, and which of a release's files are defective."""

from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence
from functools import cache, partial
from itertools import takewhile
from math import inf
from operator import eq

from labeling.facts import Facts
from labeling.judging.judge import Judge
from labeling.tracing.given import Row, issue_of
from labeling.trust.validation.scores import Outcome, Scored, Unscored
from miner.common.progress import log
from miner.history.snapshots import File
from miner.versions.names import matching
from miner.versions.releases import Release

PAIRS, FILES = "(bug, release) pairs", "defective files"
NO_ISSUE = "its issue was not mined"
_NO_RELEASE = "its release matches no tag"


def guessed_releases(
    judge: Judge, key: str, releases: Sequence[Release]
) -> dict[str, set[Hashable]]:
    """Which of these releases hold a bug, by each method."""
    listed = judge.facts.listed.get(key, [])
    lines = {place.line for place in listed}
    since = [r for r in releases if listed and (r.line in lines or r.position > listed[0].position)]
    return {
        "traced": {release.name for release in releases if judge.holds(key, release)},
        "listed versions": {release.name for release in releases if release.line in lines},
        "since the first listed": {r.name for r in since if not _has_fix(judge.facts, key, r)},
    }


def score_bugs(rows: Sequence[Row], judge: Judge) -> Iterator[Outcome]:
    """Without labels the rows are all that is true, and each line's first release is judged too."""
    facts = judge.facts.whole
    for row in rows:
        if (key := issue_of(row)) is None or key not in facts.issues:
            yield Unscored(row, PAIRS, NO_ISSUE)
        elif not (release := _release(facts, row.cells["release"])):
            yield Unscored(row, PAIRS, _NO_RELEASE)
        else:
            others = [r for r in facts.releases if r.opens_line] if row.label is None else []
            true = set() if row.label is False else {release.name}
            yield Scored(row, PAIRS, key, true, guessed_releases(judge, key, [release, *others]))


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
            yield Scored(row, FILES, case, marked if row.label else set(), guesses)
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


def _has_fix(facts: Facts, key: str, release: Release) -> bool:
    return any(facts.shipped_in[commit] & release.bit for commit in facts.fixes.get(key, ()))
