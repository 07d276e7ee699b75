"""The commit level: each commit's change metrics, and the bugs that it induced."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np
import pandas as pd

from labeling.datasets.kamei import CHANGE_METRICS, change_metrics
from labeling.datasets.past import Past
from labeling.judging.judge import Judge
from miner.common.progress import log
from miner.versions.releases import Release

COMMIT_COLUMNS = (
    *("project", "commit", "authored", "committed", "is_merge", *CHANGE_METRICS),
    *("induced_bugs", "fixed_at", "known_at", "incomplete"),
)


def commit_rows(past: Past, releases: Sequence[Release]) -> pd.DataFrame:
    """Parents first. Given releases, only the commits that were made during them."""
    facts, induced = past.facts, _induced(past.judge)
    bugs = [induced.get(facts.original(commit), {}) for commit in range(len(facts.commits))]
    rows = change_metrics(past).assign(
        project=facts.project.key,
        commit=[commit.hash for commit in facts.commits],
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
        incomplete=[bool(facts.coverage.gap(commit.committed)) for commit in facts.commits],
    )
    wanted = np.full(len(rows), not releases)
    for release in releases:
        held = past.behind(facts.graph.position[release.commit])
        wanted |= held & ~past.behind_previous(release)
    wanted[list(facts.unmerged)] = False
    return rows[wanted]


def _induced(judge: Judge) -> dict[int, dict[str, tuple[str, str]]]:
    """Each inducing commit's bugs, with when each was first fixed, and known as a fixed bug."""
    found: defaultdict[int, dict[str, tuple[str, str]]] = defaultdict(dict)
    facts, untraced = judge.facts, 0
    for bug, commits in judge.traced.to_trace():
        fixed = min(facts.commits[commit].committed for commit in commits)
        known = max(fixed, judge.bugs.closed(bug)) if bug in facts.issues else fixed
        inducing = judge.traced.trace(bug).inducing
        untraced += not inducing
        for commit in inducing:
            found[facts.original(commit)][bug] = fixed, known
    if untraced:
        bugs = len(judge.fixes())
        log.info("%d of %d bugs have no inducing commit, and label none.", untraced, bugs)
    return found
