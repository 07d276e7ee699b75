"""Scoring inducing commits, and the releases that they put a bug in."""

from collections.abc import Hashable, Iterator, Mapping, Sequence

from labeling.facts import Facts
from labeling.judging.judge import Judge
from labeling.tracing.given import Given, Row, find_commit, find_fix, listed_commits
from labeling.trust.validation.baselines import first_releases_before, newest_blamed
from labeling.trust.validation.peer import classic_szz
from labeling.trust.validation.releases import PAIRS, ReleaseGuesses
from labeling.trust.validation.scores import Outcome, Scored, Unscored

INDUCING, HASHES, FIRST = "inducing commits", "listed hashes", "first suspect"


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
    releases = ReleaseGuesses(judge)
    tracers = releases.tracers
    fixes = sorted({commit for _, given in found for commit in given.commits})
    peer = classic_szz(facts, fixes) if pydriller else None
    for row, given in found:
        _, commits, key = given
        guesses: dict[str, set[Hashable]] = {
            method: {inducing for _, inducing in tracer.pairs(commits, key)}
            for method, tracer in tracers.items()
        }
        blamed = newest_blamed(facts, commits)
        guesses["newest blamed"] = set() if blamed is None else {blamed}
        firsts: dict[str, set[Hashable]] = {
            method: {suspect.commit for suspect in tracer.trace(commits, key).candidates[:1]}
            for method, tracer in tracers.items()
        }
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
        yield _score_first(row, given, true, firsts | {"newest blamed": guesses["newest blamed"]})
        yield _score_releases(row, given, true, releases)


def _originals(facts: Facts, commits: set[Hashable]) -> set[Hashable]:
    return {facts.original(c) if isinstance(c, int) else c for c in commits}


def _score_first(
    row: Row, given: Given, true: set[Hashable], firsts: Mapping[str, set[Hashable]]
) -> Scored:
    """Each row has one answer, so recall is the share of fixes whose likeliest suspect is right."""
    facts = given.facts
    true = _originals(facts, true)
    guesses: dict[str, set[Hashable]] = {
        method: {commit in true for commit in _originals(facts, first)}
        for method, first in firsts.items()
    }
    return Scored(row, FIRST, row.line, {True}, guesses)


def _score_releases(
    row: Row, given: Given, inducing: set[Hashable], guess: ReleaseGuesses
) -> Scored:
    """Over each line's first release, from the one that holds an inducing commit up to the fix."""
    facts, commits, _ = given
    before = first_releases_before(facts, commits)
    holders = [facts.shipped_in[commit] for commit in inducing if isinstance(commit, int)]
    true = {r.position for r in before if any(bits & r.bit for bits in holders)}
    case, judged = (facts.project.key, *commits), {release.position for release in before}
    return Scored(row, PAIRS, case, true, guess.of_fix(given, before), judged, is_ordered=True)
