"""Scoring inducing commits, and the releases that they put a bug in."""

from collections.abc import Hashable, Iterator, Sequence

from labeling.facts import Facts
from labeling.judging.judge import Judge
from labeling.tracing.fix import Fix
from labeling.tracing.given import Given, Row, find_commit, find_fix, listed_commits
from labeling.tracing.timeline import Timeline
from labeling.tracing.tracer import Tracer
from labeling.trust.validation.peer import classic_szz
from labeling.trust.validation.releases import NO_ISSUE, PAIRS, guessed_releases
from labeling.trust.validation.scores import Outcome, Scored, Unscored

INDUCING, HASHES = "inducing commits", "listed hashes"
HIDDEN = "traced, messages hidden"


def score_commits(rows: Sequence[Row], judge: Judge, *, pydriller: bool) -> Iterator[Outcome]:
    facts, found = judge.facts.whole, []
    for row in rows:
        given, inducing = find_fix(row, facts), row.hashes("inducingcommit")
        if not given.commits:
            given = given._replace(commits=judge.fixes().get(given.key or "", []))
        if not inducing:
            yield Unscored(row, INDUCING, "it names no inducing commit")
        elif not given.commits:
            yield Unscored(row, INDUCING, "no commit fixes its issue")
        elif all(find_commit(row, facts, text) is None for text in inducing):
            yield Unscored(row, INDUCING, "its inducing commit was not mined")
        else:
            found.append((row, given))
    tracers = {"traced": Tracer.of(facts), HIDDEN: Tracer(facts, messages=False)}
    fixes = sorted({commit for _, given in found for commit in given.commits})
    peer = classic_szz(facts, fixes) if pydriller else None
    for row, given in found:
        _, commits, key = given
        guesses: dict[str, set[Hashable]] = {
            method: {inducing for _, inducing in tracer.pairs(commits, key)}
            for method, tracer in tracers.items()
        }
        guesses["newest blamed"] = _newest_blamed(facts, commits)
        if peer is not None:
            guesses["PyDriller"] = {c for commit in commits for c in peer[commit]}
        stored = (name for name in row.cells if name.endswith("szz"))
        guesses |= {
            f"{name[:-3]}_szz (stored)": listed_commits(row, facts, name) for name in stored
        }
        case, true = (facts.project.key, *commits), listed_commits(row, facts, "inducingcommit")
        folded = {method: _originals(facts, named) for method, named in guesses.items()}
        yield Scored(row, INDUCING, case, _originals(facts, true), folded)
        yield Scored(row, HASHES, case, true, guesses)
        if facts.has_tracker:
            yield _score_releases(row, judge, given, true)
        elif key:
            yield Unscored(row, PAIRS, NO_ISSUE)


def _originals(facts: Facts, commits: set[Hashable]) -> set[Hashable]:
    return {facts.original(c) if isinstance(c, int) else c for c in commits}


def _newest_blamed(facts: Facts, commits: Sequence[int]) -> set[Hashable]:
    """The last commit to write any line of code that the fix deletes."""
    fix = Fix(facts, commits)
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
        return Unscored(row, PAIRS, NO_ISSUE)
    timeline = Timeline(facts, judge.inducing)
    before = timeline.releases[: timeline.fixing_by(commits)]
    holding = (facts.shipped_in[commit] for commit in inducing if isinstance(commit, int))
    true = {release.name for bits in holding for release in before if bits & release.bit}
    guesses = guessed_releases(judge, key, before)
    return Scored(row, PAIRS, (facts.project.key, key), true, guesses)
