"""The commit level: each change's metrics, and the bugs that it induced."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

import numpy as np
import pandas as pd

from labeling.datasets.kamei import CHANGE_METRICS, change_metrics
from labeling.datasets.past import Past
from labeling.facts import Facts
from labeling.judging.delays import ENOUGH, days_between
from labeling.judging.judge import Judge
from miner.common.progress import log
from miner.versions.releases import Release

COMMIT_COLUMNS = (
    *("project", "commit", "backport_of", "author", "issues", "authored", "committed", "is_merge"),
    *CHANGE_METRICS,
    *("induced_bugs", "fixed_at", "known_at", "incomplete", "bugs_shown"),
)


def commit_rows(
    past: Past, releases: Sequence[Release] = (), *, backports: bool = False
) -> pd.DataFrame:
    """A row for each change, parents first, indexed by its commit's position in the graph.

    Given releases, only the changes that were made during them. With `backports`, a row for each
    commit, and the column `backport_of`.
    """
    facts, induced = past.facts, induced_bugs(past.judge)
    everything = range(len(facts.commits))
    originals = [facts.original(commit) for commit in everything]
    bugs = [induced.get(original, {}) for original in originals]
    delays, coverage = past.judge.delays, facts.coverage
    shown = [delays.shown_by_commit(days_between(c.committed, coverage.end)) for c in facts.commits]
    rows = change_metrics(past).assign(
        project=facts.project.key,
        commit=[commit.hash for commit in facts.commits],
        author=_pseudonyms(author.name for author in past.authors),
        issues=[" ".join(sorted(facts.keys.get(commit, ()))) for commit in everything],
        authored=[commit.authored for commit in facts.commits],
        committed=[commit.committed for commit in facts.commits],
        is_merge=[len(commit.parents) > 1 for commit in facts.commits],
        induced_bugs=list(map(len, bugs)),
        fixed_at=pd.Series(
            [min(fixed for fixed, _ in own.values()) if own else None for own in bugs]
        ),
        known_at=pd.Series(
            [min(known for _, known in own.values()) if own else None for own in bugs]
        ),
        incomplete=[
            share < ENOUGH or bool(coverage.gap(commit.committed))
            for commit, share in zip(facts.commits, shown, strict=True)
        ],
        bugs_shown=np.round(shown, 3),
    )
    if delays.are_known:
        log.info(
            "%s: half of its bugs take over %.0f days to come to light. A commit is incomplete "
            "until it has had time to show %.0f%% of its own; --follow-up gives each one's share.",
            *(facts.project.key, delays.median, 100 * ENOUGH),
        )
    wanted = commits_during(past, releases)
    if backports:
        hashes = [
            facts.commits[o].hash if o != commit else "" for commit, o in enumerate(originals)
        ]
        return rows.assign(backport_of=hashes).iloc[wanted]
    once = _one_for_each_change(wanted, originals)
    if len(once) < len(wanted):
        log.info(
            "%s: left out %d backports, which repeat another row. --backports keeps them.",
            *(facts.project.key, len(wanted) - len(once)),
        )
    return rows.iloc[once]


def commits_during(past: Past, releases: Sequence[Release]) -> list[int]:
    """Those made during these releases, or else all, as far as the rules take them in."""
    during = np.full(len(past.facts.commits), not releases)
    for release in releases:
        held = past.behind(past.facts.graph.position[release.commit])
        during |= held & ~past.behind_previous(release)
    searched = list(filter(past.judge.is_searched, np.flatnonzero(during).tolist()))
    known = list(filter(past.facts.knows, searched))
    if len(known) < len(searched):
        message = "%s: left out %d commits that were made on or after %s."
        key, day = past.facts.project.key, past.judge.rules.known_by
        log.info(message, key, len(searched) - len(known), day)
    return known


def _one_for_each_change(commits: Sequence[int], originals: Sequence[int]) -> list[int]:
    """Where the original is not among these commits, its first backport stands for it."""
    chosen: dict[int, int] = {}
    for commit in commits:
        original = originals[commit]
        if commit == original or original not in chosen:
            chosen[original] = commit
    return sorted(chosen.values())


def _pseudonyms(people: Iterable[str]) -> list[str]:
    """Numbered as they first appear, since a hash of a name can be looked up."""
    numbers: dict[str, int] = {}
    return [f"author-{numbers.setdefault(person, len(numbers) + 1)}" for person in people]


def induced_bugs(judge: Judge) -> dict[int, dict[str, tuple[str, str]]]:
    """Each inducing change's bugs, with when each was first fixed, and known as a fixed bug."""
    found: defaultdict[int, dict[str, tuple[str, str]]] = defaultdict(dict)
    facts, untraced, unlabelled = judge.facts, 0, 0
    judge.ahead.trace_bugs()
    for bug in judge.fixes():
        if not (fix := judge.labelling_fix(bug)):
            unlabelled += 1
            continue
        fixed, known = judge.fixed_at(bug), judge.known_at(bug)
        inducing = judge.traced.trace(bug).inducing
        untraced += not inducing
        for commit in inducing:
            found[facts.original(_part_at_fault(facts, commit, fix))][bug] = fixed, known
    if untraced or unlabelled:
        log.info(
            "%s: of %d bugs, %d have no inducing commit, and %d are fixed only in files or on "
            "branches that the rules leave out. These label nothing.",
            *(facts.project.key, len(judge.fixes()), untraced, unlabelled),
        )
    return found


def _part_at_fault(facts: Facts, inducing: int, fix: Sequence[int]) -> int:
    """Of the commits that one backport carries, the first that changes a fixed file."""
    fixed = {change.file_id for commit in fix for change in facts.changes(commit)}
    for source in facts.sources.get(inducing, ()):
        if any(change.file_id in fixed for change in facts.changes(source)):
            return source
    return inducing
