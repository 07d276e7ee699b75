"""`labeling estimate`: store estimates, and score each method on the bugs that list versions."""

from collections.abc import Sequence
from random import Random

import pandas as pd

from labeling.judging.judge import Judge
from labeling.judging.rules import Rules
from labeling.selection import selection
from labeling.tracing.timeline import METHODS, Timeline, store_estimates
from miner.common.locations import DEFAULT_DB, Projects, StrPath
from miner.common.progress import log


def estimate(
    db: StrPath = DEFAULT_DB, project: Projects = None, method: str = "newest"
) -> pd.DataFrame:
    """Estimate, and store, the releases of the fixed bugs that list no usable version.

    Args:
        db: The database.
        project: A project's key, or several. By default, all.
        method: "newest", "proportion" or "szz".

    Returns:
        A row for each `issue_key` and each `release` that it is taken to affect, with the `project`
        and the `method`.

    Example:
        >>> labeling.estimate("defects.db", method="proportion")
    """
    rules = Rules(estimate=method)
    rows = []
    with selection(db, project, write=True) as selected:
        for facts, _ in selected:
            judge = Judge(facts, rules)
            stored = store_estimates(facts, method, judge.estimates)
            rows += [(facts.project.key, *row) for row in stored]
            wanted = len(judge.unversioned_bugs())
            log.info(
                "%s: %d fixed bugs list no usable version; %s places %d of them.",
                *(facts.project.key, wanted, method, len(judge.estimates)),
            )
    return pd.DataFrame(rows, columns=["project", "method", "issue_key", "release"])


def score_estimates(
    db: StrPath = DEFAULT_DB,
    project: Projects = None,
    methods: Sequence[str] = METHODS,
    sample: int | None = None,
    seed: int = 0,
) -> pd.DataFrame:
    """Hide the versions that bugs list, and score each estimate over (bug, release) pairs.

    The truth is every release from the earliest listed up to the fix.

    Args:
        db: The database.
        project: A project's key, or several. By default, all.
        methods: Any of "newest", "proportion" and "szz".
        sample: How many bugs to draw. By default, all are scored.
        seed: For the draw.

    Returns:
        A row for each `project` and `method`: the `bugs`, how many it leaves `unplaced`, and
        `precision`, `recall` and `f1`. `f1_released` leaves out the bugs that never reached a
        release, and `f1_listed` takes only the listed releases as true.

    Example:
        >>> labeling.score_estimates("defects.db", sample=300)
    """

    for method in methods:
        Rules(estimate=method)  # refuses an unknown one
    rows = []
    with selection(db, project) as selected:
        for facts, _ in selected:
            judge = Judge(facts, Rules())
            timeline = Timeline(facts, judge.inducing)
            keys = sorted(
                k for k in facts.issue_commits if judge.is_fixed_bug(k) and timeline.listed(k)
            )
            drawn = Random(seed).sample(keys, min(sample or len(keys), len(keys)))
            rows += [_score(timeline, method, drawn) for method in methods]
    return pd.DataFrame(rows)


def _score(timeline: Timeline, method: str, keys: Sequence[str]) -> dict[str, object]:
    placed = timeline.firsts(method, keys)
    guessed = {(key, i) for key, first in placed.items() for i in timeline.affected(key, first)}
    true = {(key, i) for key in keys for i in timeline.affected(key, min(timeline.listed(key)))}
    released = {key for key, _ in true}

    def share(part: int, whole: int) -> float:
        return part / whole if whole else float("nan")

    def f1(one: set[tuple[str, int]], other: set[tuple[str, int]]) -> float:
        return share(2 * len(one & other), len(one) + len(other))

    return {
        "project": timeline.facts.project.key,
        "method": method,
        "bugs": len(keys),
        "unplaced": len(keys) - len(placed),
        "precision": share(len(guessed & true), len(guessed)),
        "recall": share(len(guessed & true), len(true)),
        "f1": f1(guessed, true),
        "f1_released": f1({pair for pair in guessed if pair[0] in released}, true),
        "f1_listed": f1(guessed, {(key, i) for key, i in true if i in timeline.listed(key)}),
    }
