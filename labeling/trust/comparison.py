"""`labeling diff`: where two labelings differ, and why."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import pandas as pd

from labeling.facts import Facts
from labeling.judging.causes import Cause
from labeling.judging.judge import Evidence, Judge
from labeling.judging.rules import KINDS, Rules
from labeling.selection import Selected, selection
from miner.common.errors import InputError
from miner.common.locations import DEFAULT_DB, StrPath
from miner.common.progress import log
from miner.history.snapshots import File
from miner.versions.releases import Release

CAUSE_COLUMNS = [cause.column for cause in Cause]
SIDES = ("noisy", "clean")


@dataclass(frozen=True)
class Labeling:
    """The heuristic or the affected-version labels under a set of rules."""

    kind: str
    rules: Rules = Rules()  # noqa: RUF009 (Rules is frozen)

    def __post_init__(self) -> None:
        if self.kind not in KINDS:
            raise InputError(f"There is no {self.kind!r} labeling. Use heuristic or affected.")

    def __str__(self) -> str:
        return self.kind if self.rules == Rules() else f"{self.rules.name}:{self.kind}"


class Disagreement(NamedTuple):
    side: str  # the one of SIDES that calls the file defective
    cause: Cause
    evidence: Evidence


class Comparison(NamedTuple):
    facts: Facts
    release: Release
    files: int
    bugs: int
    both: int
    disagreements: list[Disagreement]
    incomplete: bool


def rates(files: int, both: int, noisy_only: int, clean_only: int) -> dict[str, float]:
    """The filter paper's measures. Each is undefined when its denominator is zero."""
    noisy, clean = both + noisy_only, both + clean_only
    fractions = {
        "noise_level": (noisy_only + clean_only, files),
        "p_to_n": (clean_only, clean),
        "n_to_p": (noisy_only, files - clean),
        "ir": (files - clean, clean),
        "nir": (files - noisy, noisy),
    }
    return {name: a / b if b else float("nan") for name, (a, b) in fractions.items()}


def nearest_miss(
    judge: Judge, kind: str, release: Release, evidence: Sequence[Evidence]
) -> tuple[Cause, Evidence] | None:
    """The change that came closest to labelling the file. None if one of them does label it."""
    objections = [(judge.objection(kind, release, seen), seen) for seen in evidence]
    misses = [(cause, seen) for cause, seen in objections if cause]
    if len(misses) < len(objections):
        return None
    return min(misses, key=lambda miss: (-miss[0].nearness, miss[1].commit, miss[1].key or ""))


def comparisons(selected: Selected, noisy: Labeling, clean: Labeling) -> Iterator[Comparison]:
    for facts, releases in selected:
        judges = {side.rules: Judge(facts, side.rules) for side in (noisy, clean)}
        left_out = 0
        for release in releases:
            one, other = (set(judges[side.rules].files(release)) for side in (noisy, clean))
            left_out += len(one ^ other)
            yield _compare(release, sorted(one & other), judges, noisy, clean)
        if left_out:
            log.warning(
                "%s: files left out, as only one of the two labels them: %d.",
                facts.project.key,
                left_out,
            )


def _compare(
    release: Release,
    files: list[File],
    judges: dict[Rules, Judge],
    noisy: Labeling,
    clean: Labeling,
) -> Comparison:
    of_noisy, of_clean = (judges[s.rules].labels(s.kind, release) for s in (noisy, clean))
    judge, disagreements, bugs, both = judges[clean.rules], [], set[str](), 0
    for file in files:
        by_noisy, by_clean = of_noisy.get(file.path, []), of_clean.get(file.path, [])
        bugs.update(map(judge.bug, by_clean))
        if by_noisy and by_clean:
            both += 1
        elif by_noisy or by_clean:
            side, denier = ("noisy", clean) if by_noisy else ("clean", noisy)
            miss = nearest_miss(judges[denier.rules], denier.kind, release, by_noisy or by_clean)
            assert miss, "a judge cannot disagree with its own labels"
            disagreements.append(Disagreement(side, *miss))
    incomplete = any(judge.is_incomplete(release) for judge in judges.values())
    return Comparison(judge.facts, release, len(files), len(bugs), both, disagreements, incomplete)


def summary(compared: Sequence[Comparison]) -> pd.DataFrame:
    rows = []
    for facts, release, files, bugs, both, disagreements, incomplete in compared:
        only = Counter(found.side for found in disagreements)
        causes = Counter(found.cause for found in disagreements)
        rows.append(
            {
                "project": facts.project.key,
                "release": release.name,
                "date": release.date,
                "files": files,
                "bugs": bugs,
                **{side: both + only[side] for side in SIDES},
                "both": both,
                **{f"{side}_only": only[side] for side in SIDES},
                "neither": files - both - len(disagreements),
                **rates(files, both, only["noisy"], only["clean"]),
                "incomplete": incomplete,
                **{cause.column: causes[cause] for cause in Cause},
            }
        )
    return pd.DataFrame(rows)


def listing(compared: Sequence[Comparison], noisy: Labeling, clean: Labeling) -> pd.DataFrame:
    names = {"noisy": str(noisy), "clean": str(clean)}
    rows = [
        (
            c.facts.project.key,
            c.release.name,
            seen.path,
            names[side],
            cause.value,
            seen.key,
            c.facts.commits[seen.commit].hash,
        )
        for c in compared
        for side, cause, seen in c.disagreements
    ]
    columns = ["project", "release", "path", "defective_in", "cause", "issue", "commit"]
    return pd.DataFrame(rows, columns=columns)


def both_kinds(rules: Rules | None) -> tuple[Labeling, Labeling]:
    return Labeling("heuristic", rules or Rules()), Labeling("affected", rules or Rules())


def compare(
    noisy: Labeling,
    clean: Labeling,
    db: StrPath = DEFAULT_DB,
    project: str | None = None,
    releases: Sequence[str] = (),
) -> pd.DataFrame:
    """A row per release: counts, noise measures with `clean` as the truth, and a column a cause."""
    with selection(db, project, releases) as selected:
        return summary(list(comparisons(selected, noisy, clean)))


def compare_files(
    noisy: Labeling,
    clean: Labeling,
    db: StrPath = DEFAULT_DB,
    project: str | None = None,
    releases: Sequence[str] = (),
) -> pd.DataFrame:
    """A row for each file that only one of the two calls defective, with the cause."""
    with selection(db, project, releases) as selected:
        return listing(list(comparisons(selected, noisy, clean)), noisy, clean)


def diff(
    db: StrPath = DEFAULT_DB,
    project: str | None = None,
    releases: Sequence[str] = (),
    rules: Rules | None = None,
) -> pd.DataFrame:
    """`compare` for heuristic against affected-version labels, with columns named after them."""
    frame = compare(*both_kinds(rules), db, project, releases)
    pairs = zip(SIDES, KINDS, strict=True)
    return frame.rename(columns={s + end: k + end for s, k in pairs for end in ("", "_only")})


def diff_files(
    db: StrPath = DEFAULT_DB,
    project: str | None = None,
    releases: Sequence[str] = (),
    rules: Rules | None = None,
) -> pd.DataFrame:
    """`compare_files` for heuristic against affected-version labels."""
    return compare_files(*both_kinds(rules), db, project, releases)
