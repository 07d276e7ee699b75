"""Comparing two labelings of each release: the counts, the noise, and each file's cause."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import pandas as pd

from labeling.facts import Facts
from labeling.judging.causes import Cause
from labeling.judging.judge import Evidence, Judge
from labeling.judging.kinds import default_pair, lists_versions, no_versions
from labeling.judging.rules import ALL_KINDS, Rules, kinds_named
from labeling.selection import selection
from labeling.trust.marks import Mark, Marker
from labeling.trust.steps import Steps
from miner.common.errors import InputError
from miner.common.locations import Projects, StrPath
from miner.common.progress import log, tracked
from miner.history.snapshots import File
from miner.project import Project
from miner.versions.releases import Release

SIDES = ("noisy", "clean")


@dataclass(frozen=True)
class Labeling:
    """One kind of labels under a set of rules.

    Args:
        kind: "heuristic", "affected" or "traced".
        rules: The label rules.

    Example:
        >>> str(labeling.Labeling("heuristic", labeling.Rules(window=12)))
        'default+window=12:heuristic'
    """

    kind: str
    rules: Rules = Rules()  # noqa: RUF009 (Rules is frozen)

    def __post_init__(self) -> None:
        if self.kind not in ALL_KINDS:
            raise InputError(f"There is no {self.kind!r} labeling. Use {', '.join(ALL_KINDS)}.")

    def __str__(self) -> str:
        return self.kind if self.rules == Rules() else f"{self.rules.name}:{self.kind}"


class Disagreement(NamedTuple):
    side: str  # the one of SIDES that calls the file defective
    cause: Cause
    path: str
    key: str | None
    commit: str
    marks: list[Mark]  # every change behind the label; the first is the one above


class Comparison(NamedTuple):
    noisy: Labeling
    clean: Labeling
    project: Project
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


def near_misses(
    judge: Judge, kind: str, release: Release, evidence: Sequence[Evidence]
) -> list[tuple[Cause, Evidence]]:
    """Why each change does not label the file, the closest first. Empty if one of them does."""
    objections = [(judge.objection(kind, release, seen), seen) for seen in evidence]
    misses = [(cause, seen) for cause, seen in objections if cause]
    if len(misses) < len(objections):
        return []
    return sorted(misses, key=lambda miss: (-miss[0].nearness, miss[1].commit, miss[1].key or ""))


def pairs_of(
    labels: str | Sequence[str], rules: Rules | None, db: StrPath, project: Projects
) -> list[tuple[Labeling, Labeling]]:
    """Each labeling with the last, which is taken for the truth."""
    rules = rules or Rules()
    *others, last = (Labeling(kind, rules) for kind in compared_kinds(labels, rules, db, project))
    return [(other, last) for other in others]


def compared_kinds(
    labels: str | Sequence[str], rules: Rules, db: StrPath, project: Projects
) -> tuple[str, ...]:
    """Two or more. One that is named alone is compared with the heuristic."""
    kinds = kinds_named(labels)
    if len(kinds) > 1:
        return kinds
    return (
        default_pair(db, project, rules) if kinds in ((), ("heuristic",)) else ("heuristic", *kinds)
    )


def comparisons(
    pairs: Sequence[tuple[Labeling, Labeling]],
    db: StrPath,
    project: Projects,
    releases: Sequence[str],
    *,
    explained: bool = False,
) -> list[Comparison]:
    """Each (noisy, clean) pair, in each release. If `explained`, each mark has its step."""
    found = []
    with selection(db, project, releases) as selected:
        for facts, chosen in selected:
            found += _of_project(facts, chosen, pairs, explained)
    return found


def _of_project(
    facts: Facts,
    releases: Sequence[Release],
    pairs: Sequence[tuple[Labeling, Labeling]],
    explained: bool,
) -> list[Comparison]:
    judges = {side.rules: Judge(facts, side.rules) for pair in pairs for side in pair}
    affected = [side for pair in pairs for side in pair if side.kind == "affected"]
    if not all(lists_versions(facts, side.rules) for side in affected):
        raise InputError(no_versions(facts))
    marker = Marker(facts)
    # Finding methods means parsing, which would take several times as long as the quick labelings.
    is_traced = any(side.kind == "traced" for pair in pairs for side in pair)
    steps = {r: Steps(judge, with_methods=is_traced) for r, judge in judges.items() if explained}
    wanted = [(pair, release) for pair in pairs for release in releases]
    found = [
        _compare(release, judges, steps, marker, *pair)
        for pair, release in tracked(f"Labelling the releases of {facts.project.key}", wanted)
    ]
    if left_out := sum(
        len({*judges[c.noisy.rules].files(c.release)} ^ {*judges[c.clean.rules].files(c.release)})
        for c in found
        if c.noisy.rules != c.clean.rules
    ):
        message = "%s: files left out, as only one of the two labels them: %d."
        log.warning(message, facts.project.key, left_out)
    return found


def _compare(
    release: Release,
    judges: dict[Rules, Judge],
    steps: dict[Rules, Steps],
    marker: Marker,
    noisy: Labeling,
    clean: Labeling,
) -> Comparison:
    judge, disagreements, bugs, both = judges[clean.rules], [], set[str](), 0
    files = sorted({*judges[noisy.rules].files(release)} & {*judge.files(release)})
    of_noisy, of_clean = (judges[s.rules].labels(s.kind, release) for s in (noisy, clean))
    for file in files:
        by_noisy, by_clean = of_noisy.get(file.path, []), of_clean.get(file.path, [])
        bugs.update(map(judge.bug, by_clean))
        if by_noisy and by_clean:
            both += 1
        elif by_noisy or by_clean:
            side, claimant, denier = (
                ("noisy", noisy, clean) if by_noisy else ("clean", clean, noisy)
            )
            misses = near_misses(judges[denier.rules], denier.kind, release, by_noisy or by_clean)
            assert misses, "a judge cannot disagree with its own labels"
            marks = []
            for cause, seen in misses:
                step = _step(steps, claimant, denier, release, file, seen) if steps else {}
                marks.append(marker.mark(cause, seen, step))
            disagreements.append(_disagreement(side, file.path, marks))
    incomplete = any(judges[s.rules].is_incomplete(release, [s.kind]) for s in (noisy, clean))
    counts = len(files), len(bugs), both
    return Comparison(
        noisy, clean, judge.facts.project, release, *counts, disagreements, incomplete
    )


def _step(
    steps: dict[Rules, Steps],
    claimant: Labeling,
    denier: Labeling,
    release: Release,
    file: File,
    seen: Evidence,
) -> dict[str, Any]:
    """What the labeling that counts a change says of it, and what the other one adds."""
    claimed = steps[claimant.rules].of(claimant.kind, release, file, seen, None)
    if denier.kind != "traced":
        return claimed
    # It may take the commit for another issue's, or for none's.
    judge = steps[denier.rules].judge
    cause = judge.objection(denier.kind, release, seen)
    readings = [seen._replace(key=key) for key in judge.keys(denier.kind, seen.commit)]
    own = next(one for one in readings if judge.objection(denier.kind, release, one) is cause)
    return steps[denier.rules].of(denier.kind, release, file, own, cause) | claimed


def _disagreement(side: str, path: str, marks: list[Mark]) -> Disagreement:
    return Disagreement(side, marks[0].cause, path, marks[0].key, marks[0].commit.hash, marks)


def summary(compared: Sequence[Comparison]) -> pd.DataFrame:
    rows = []
    for _, _, project, release, files, bugs, both, disagreements, incomplete in compared:
        only = Counter(found.side for found in disagreements)
        causes = Counter(found.cause for found in disagreements)
        rows.append(
            {
                "project": project.key,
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


def summary_by_kind(compared: Sequence[Comparison]) -> pd.DataFrame:
    """`summary` with columns named after the two labelings, or with one that says which."""
    counts, pairs = summary(compared), [(c.noisy.kind, c.clean.kind) for c in compared]
    if len(set(pairs)) > 1:
        counts.insert(2, "compared", [" against ".join(pair) for pair in pairs])
        return counts
    named = zip(SIDES, pairs[0], strict=True)
    return counts.rename(columns={s + end: k + end for s, k in named for end in ("", "_only")})


def listing(compared: Sequence[Comparison]) -> pd.DataFrame:
    rows = [
        (c.project.key, c.release.name, d.path, str(getattr(c, d.side)), d.cause.value, d.key,
         d.commit, f"{c.noisy} against {c.clean}")
        for c in compared
        for d in c.disagreements
    ]  # fmt: skip
    columns = ["project", "release", "path", "defective_in", "cause", "issue", "commit", "compared"]
    files = pd.DataFrame(rows, columns=columns)
    is_one_pair = len({(c.noisy, c.clean) for c in compared}) == 1
    return files.drop(columns="compared") if is_one_pair else files
