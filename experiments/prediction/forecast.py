"""The one procedure that ranks a commit's files, for today and for the record alike."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd

from experiments.prediction.features import Features
from experiments.prediction.model import Model, learn, simple_rule
from experiments.prediction.points import Point
from experiments.prediction.reasons import reasons
from experiments.prediction.training import LEAST_BUGS, Snapshot, Snapshots
from labeling.datasets.past import Past

_LEAST_DEFECTIVE = 3
_EXPLANATIONS = {
    "affected": (
        "Risk is the chance that a bug reported against this version is fixed in the file. It is "
        "learnt from {bugs} bugs that list one of the last {count} releases."
    ),
    "issues": (
        "Risk is the chance that a reported bug is fixed in the file within six months. It is "
        "learnt from {bugs} bugs of the last three years."
    ),
    "predicted": (
        "Risk is the chance that a commit which calls itself a fix, as a model reads it, changes "
        "the file within six months. It is learnt from {bugs} such commits of the last three "
        "years, since no tracker shows enough recent bugs."
    ),
    "keywords": (
        "Risk is the chance that a commit which calls itself a fix changes the file within six "
        "months. It is learnt from {bugs} such commits of the last three years, since no tracker "
        "shows enough recent bugs."
    ),
}


class Forecast(NamedTuple):
    point: Point
    table: pd.DataFrame
    model: Model
    training: Sequence[Snapshot]  # none, if the model is the simple rule
    by_issues: bool

    @property
    def basis(self) -> str:
        return self.training[0].labels if self.training else "simple rule"

    @property
    def explanation(self) -> str:
        if not self.training:
            return (
                f"There is too little history to learn from, which takes {LEAST_BUGS} bugs fixed "
                "after a commit that is six months old. Files are ranked by a simple rule, and "
                "each risk is only a rough guess."
            )
        bugs = len({bug for snapshot in self.training for bug in snapshot.bugs})
        return _EXPLANATIONS[self.basis].format(bugs=bugs, count=len(self.training))

    def files(self) -> pd.DataFrame:
        table, model = self.table, self.model
        rows = table[["lines"]].assign(risk=model.risk(table), reasons=reasons(table, model))
        return rows.rename_axis("path").reset_index().round({"risk": 6})


def forecasts(features: Features, points: Sequence[Point]) -> Iterator[Forecast]:
    """One for each point that has any files, from what was known there."""
    past, commits = features.past, features.past.facts.commits
    plans = [(point, *_training(past, point)) for point in points]
    earlier = [snapshot.point for _, snapshots, _ in plans for snapshot in snapshots]
    features.read(commits[point.commit].hash for point in (*points, *earlier))

    def has_files(point: Point) -> bool:
        return bool(features.files(commits[point.commit].hash))

    for point, planned, by_issues in plans:
        if has_files(point):
            table = features.table(point, by_issues=by_issues)
            training = [snapshot for snapshot in planned if has_files(snapshot.point)]
            tables = [features.table(one.point, by_issues=by_issues) for one in training]
            labels = [t.index.isin(s.defective) for t, s in zip(tables, training, strict=True)]
            # The bugs may all have been in files that are not ranked.
            if sum(map(np.sum, labels)) < _LEAST_DEFECTIVE:
                yield Forecast(point, table, simple_rule(table), [], by_issues)
            else:
                yield Forecast(point, table, learn(table, tables, labels), training, by_issues)


def _training(past: Past, point: Point) -> tuple[list[Snapshot], bool]:
    """What a ranking at this point learns from, and whether its fixes are found by their issues."""
    snapshots = Snapshots.known_at(past, point)
    past.fix_commits(point.commit, point.moment, snapshots.by_issues)  # while its judge is at hand
    return snapshots.training, snapshots.by_issues
