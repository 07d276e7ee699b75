"""Scoring inducing commits, and the releases that they put a bug in."""

from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence

from labeling.facts import Facts
from labeling.judging.judge import Judge
from labeling.tracing.given import (
    NOT_MINED,
    Given,
    Row,
    find_commit,
    find_fix,
    issue_of,
    project_of,
)
from labeling.tracing.timeline import Timeline
from labeling.tracing.tracer import Tracer
from labeling.trust.validation.peer import classic_szz
from labeling.trust.validation.releases import PAIRS, guessed_releases
from labeling.trust.validation.scores import Outcome, Scored, Unscored

INDUCING, HASHES = "inducing commits", "listed hashes"
HIDDEN = "traced, messages hidden"


def score_commits(
    rows: Sequence[Row], judges: dict[Facts, Judge], *, pydriller: bool
) -> Iterator[Outcome]:
    found: defaultdict[Facts, list[tuple[Row, Given]]] = defaultdict(list)
    for row in rows:
        if not row.hashes("inducingcommit"):
            yield Unscored(row, INDUCING, "it names no inducing commit")
        elif not (given := find_fix(row, list(judges)) or _fix_of_issue(row, judges)):
            yield Unscored(row, INDUCING, NOT_MINED)
        elif all(find_commit(row, given.facts, h) is None for h in row.hashes("inducingcommit")):
            yield Unscored(row, INDUCING, "its inducing commit is not in its fix's history")
        else:
            found[given.facts].append((row, given))
    for facts, own in found.items():
        # Tracers of its own are let go with each project.
        tracers = {"traced": Tracer(facts), HIDDEN: Tracer(facts, messages=False)}
        fixes = sorted({commit for _, given in own for commit in given.commits})
        peer = classic_szz(facts, fixes) if pydriller else None
        for row, (_, commits, key) in own:
            guesses: dict[str, set[Hashable]] = {
                method: {inducing for _, inducing in tracer.pairs(commits, key)}
                for method, tracer in tracers.items()
            }
            guesses["newest blamed"] = _newest_blamed(facts, tracers["traced"], commits)
            if peer is not None:
                guesses["PyDriller"] = {c for commit in commits for c in peer.get(commit, ())}
            guesses |= {
                f"{name[:-3]}_szz (stored)": _listed(row, facts, name)
                for name in row.cells
                if name.endswith("szz")
            }
            case, true = (facts.project.key, *commits), _listed(row, facts, "inducingcommit")
            folded = {method: _originals(facts, named) for method, named in guesses.items()}
            yield Scored(row, INDUCING, case, _originals(facts, true), folded)
            yield Scored(row, HASHES, case, true, guesses)
            if facts.has_tracker:
                yield _score_releases(row, judges[facts], Given(facts, commits, key), true)


def _fix_of_issue(row: Row, judges: dict[Facts, Judge]) -> Given | None:
    facts, key = project_of(row, list(judges)), issue_of(row)
    if row.hashes("fixcommit") or not facts or not key or key not in judges[facts].fixes():
        return None
    return Given(facts, judges[facts].fixes()[key], key)


def _listed(row: Row, facts: Facts, column: str) -> set[Hashable]:
    """A hash that the history lacks stays in, as an answer that nothing matches."""
    found = {text: find_commit(row, facts, text) for text in row.hashes(column)}
    return {text if commit is None else commit for text, commit in found.items()}


def _originals(facts: Facts, commits: set[Hashable]) -> set[Hashable]:
    return {facts.original(c) if isinstance(c, int) else c for c in commits}


def _newest_blamed(facts: Facts, tracer: Tracer, commits: Sequence[int]) -> set[Hashable]:
    """The last commit to write any line of code that the fix deletes."""
    fix = tracer.fix(commits)
    blamed = {
        facts.lines.writer(part.before.ids[number - 1]).commit
        for part in fix.parts
        for spot in part.spots
        for number, code in zip(spot.hunk.old, part.before.code(spot.hunk.old), strict=True)
        if code
    }
    return set(sorted(blamed - fix.own)[-1:])


def _score_releases(row: Row, judge: Judge, given: Given, inducing: set[Hashable]) -> Outcome:
    """Over each line's first release, from the one that holds an inducing commit up to the fix."""
    facts, commits, key = given
    if key is None or key not in facts.issues:
        return Unscored(row, PAIRS, "its issue was not mined")
    timeline = Timeline(facts)
    before = timeline.releases[: timeline.fixing_by(commits)]
    holding = (facts.shipped_in[commit] for commit in inducing if isinstance(commit, int))
    true = {release.name for bits in holding for release in before if bits & release.bit}
    guesses = guessed_releases(judge, key, before)
    return Scored(row, PAIRS, (facts.project.key, key), true, guesses)
