"""The one procedure that ranks a commit's files, for today and for the record alike."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd

from experiments.prediction.features import Features
from experiments.prediction.lessons import LEAST_BUGS, Hindsight, Lesson
from experiments.prediction.model import Model, learn, simple_rule
from experiments.prediction.points import Point
from experiments.prediction.reasons import reasons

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
    lessons: Sequence[Lesson]  # none, if the model is the simple rule
    by_keywords: bool

    @property
    def basis(self) -> str:
        return self.lessons[0].labels if self.lessons else "simple rule"

    @property
    def explanation(self) -> str:
        if not self.lessons:
            return (
                f"There is too little history to learn from, which takes {LEAST_BUGS} bugs fixed "
                "after a commit that is six months old. Files are ranked by a simple rule, and "
                "each risk is only a rough guess."
            )
        bugs = len({bug for lesson in self.lessons for bug in lesson.bugs})
        return _EXPLANATIONS[self.basis].format(bugs=bugs, count=len(self.lessons))

    def files(self) -> pd.DataFrame:
        table, model = self.table, self.model
        rows = table[["lines"]].assign(risk=model.risk(table), reasons=reasons(table, model))
        return rows.rename_axis("path").reset_index().round({"risk": 6})


def forecasts(features: Features, points: Sequence[Point]) -> Iterator[Forecast]:
    """One for each point that has any files, from what was known there."""
    commits, plans = features.past.facts.commits, []
    for point in points:
        hindsight = Hindsight(features.past, point)
        plans.append((point, hindsight.training, hindsight.by_keywords))
    earlier = [lesson.point for _, lessons, _ in plans for lesson in lessons]
    features.read(commits[point.commit].hash for point in (*points, *earlier))

    def has_files(point: Point) -> bool:
        return bool(features.files(commits[point.commit].hash))

    for point, planned, keywords in plans:
        if has_files(point):
            table = features.table(point, keywords=keywords)
            lessons = [lesson for lesson in planned if has_files(lesson.point)]
            tables = [features.table(lesson.point, keywords=keywords) for lesson in lessons]
            labels = [np.isin(t["file"], s.defective) for t, s in zip(tables, lessons, strict=True)]
            # The bugs may all have been in files that were written since, or are not ranked.
            if sum(map(np.sum, labels)) < _LEAST_DEFECTIVE:
                yield Forecast(point, table, simple_rule(table), [], keywords)
            else:
                yield Forecast(point, table, learn(table, tables, labels), lessons, keywords)
