"""Rating mined commits, and a branch as one change. Both go through `_rating`."""

from collections.abc import Collection, Iterator, Sequence
from functools import cache
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from experiments.prediction.changes.branches import Branch
from experiments.prediction.changes.edits import changes_code, read_edit
from experiments.prediction.changes.history import Features, History, stored_edit
from experiments.prediction.changes.model import Model, percentile, risk_terms
from experiments.prediction.changes.reasons import reasons, why_lowest
from labeling.judging.judge import Judge
from miner.common.progress import log
from miner.git.diffs import Change
from miner.lines.unmined import AFTER

COLUMNS = ("project", "commit", "risk", "percentile", "reasons")
_FEW_CHANGES = 50


def rate_commits(history: History, model: Model, commits: Collection[int]) -> pd.DataFrame:
    """Indexed by position in the graph. A merge has no row: it changes nothing of its own."""
    judge, facts, rows = history.judge, history.facts, {}
    wanted = {commit for commit in commits if len(facts.graph.parents[commit]) < 2}
    judge.ahead.do(f"Reading the changes of {facts.project.key}", sorted(wanted), _read_commit)
    for commit, scores, fixes in _with_recent_scores(history, model, wanted):
        if changes_code(judge, facts.lines, commit):
            rating = _rating(model, history.features(commit), scores, fixes)
        else:
            rating = _lowest(judge, facts.changes(commit))
        rows[commit] = {"project": facts.project.key, "commit": facts.commits[commit].hash} | rating
    return pd.DataFrame(list(rows.values()), list(rows), list(COLUMNS))


def _with_recent_scores(
    history: History, model: Model, commits: Collection[int]
) -> Iterator[tuple[int, NDArray[np.float64], int]]:
    """Each of these commits, the scores of the changes before it, and how many were fixes."""
    score = cache(lambda commit: model.score(history.features(commit)))
    for commit, recent in history.recent_before_each():
        if commit in commits:
            yield commit, np.fromiter(map(score, recent), float), history.count_fixes(recent)


def rate_branch(history: History, model: Model, branch: Branch) -> pd.DataFrame:
    """One row, for all that the branch changes."""
    judge, key = history.judge, history.facts.project.key
    changes = branch.lines.changes(AFTER)
    if changes_code(judge, branch.lines, AFTER):
        edit, recent = read_edit(judge, branch.lines, AFTER), history.recent(branch.base)
        features = history.describe(edit, changes, branch.base, branch.moment)
        scores = np.array([model.score(history.features(commit)) for commit in recent])
        rating = _rating(model, features, scores, history.count_fixes(recent))
        if len(recent) < _FEW_CHANGES:
            message = "%s has only %d earlier changes to code, so the percentile is rough."
            log.warning(message, key, len(recent))
    else:
        rating = _lowest(judge, changes)
    return pd.DataFrame([{"project": key, "commit": branch.tip} | rating])


def _read_commit(judge: Judge, commit: int) -> object:
    return stored_edit(judge, commit), changes_code(judge, judge.facts.lines, commit)


def _rating(
    model: Model, features: Features, recent: NDArray[np.float64], fixes: int
) -> dict[str, Any]:
    score = model.score(features)
    return {
        "risk": round(model.probability(risk_terms(score, fixes, len(recent))), 4),
        "percentile": round(percentile(score, recent), 1),
        "reasons": reasons(model, features),
    }


def _lowest(judge: Judge, changes: Sequence[Change]) -> dict[str, Any]:
    return {"risk": 0.0, "percentile": 0.0, "reasons": why_lowest(judge, changes)}
