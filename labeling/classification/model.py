"""A logistic model as plain data, and fitting one. Issues' types and fixes each have their own."""

import json
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from functools import cache
from importlib.resources import files
from math import tanh
from typing import NamedTuple

from labeling.classification.words import is_term

Features = Mapping[str, float]
THRESHOLD = 0.5

_LEAST_EXAMPLES = 3
_LEAST_WEIGHT = 0.2  # of a word
_ANCHOR = 30  # how many of a project's own verdicts the shipped model is worth
_UNPENALISED = 10.0


class Example(NamedTuple):
    project: str
    features: Features
    is_bug: bool  # a true bug, or the fix of one
    weight: float = 1.0


class Model(NamedTuple):
    projects: list[str]  # that it has seen
    intercept: float
    weights: dict[str, float]

    def score(self, features: Features) -> float:
        """The log odds of a true bug, or of a fix."""
        return self.intercept + sum(self.weights.get(n, 0) * v for n, v in features.items())

    def probability(self, features: Features) -> float:
        return (1 + tanh(self.score(features) / 2)) / 2

    def to_json(self) -> str:
        """With a line for each weight."""
        return json.dumps(self._asdict(), indent=0)


@cache
def shipped(name: str) -> Model:
    """The model of "types" or that of "fixes"."""
    return Model(**json.loads(files(__package__).joinpath(f"{name}.json").read_text("utf-8")))


def trained(examples: Sequence[Example], c: float = 4) -> Model:
    """Words that only one project uses, such as its people's names, are left out.

    `c` is the inverse of the penalty on large weights.
    """
    uses = Counter(name for example in examples for name in example.features)
    users = defaultdict(set)
    for project, features, *_ in examples:
        for name in features:
            users[name.partition(":")[2]].add(project)

    def is_general(name: str) -> bool:
        shared = len(users[name.partition(":")[2]]) > 1 and uses[name] >= _LEAST_EXAMPLES
        return shared or not is_term(name)

    general = set(filter(is_general, uses))
    rows = [{n: v for n, v in e.features.items() if n in general} for e in examples]
    answers, counts = [e.is_bug for e in examples], [e.weight for e in examples]
    intercept, weights = _fit(rows, answers, counts, c)
    kept = {n: round(w, 3) for n, w in weights.items() if abs(w) >= _LEAST_WEIGHT * is_term(n)}
    return Model(sorted({e.project for e in examples}), round(intercept, 3), kept)


def refined(model: Model, own: Sequence[Example], others: Sequence[Features]) -> Model:
    """Correct a model by a project's verdicts.

    Its score is one more feature. Its own answers on `others` count as a few verdicts too, so a
    small or one-sided oracle moves it only a little.
    """
    rows = [{**e.features, "": _UNPENALISED * model.score(e.features)} for e in own]
    answers, counts = [e.is_bug for e in own], [1.0] * len(own)
    for features in others:
        chance, count = model.probability(features), _ANCHOR / len(others)
        rows += [{**features, "": _UNPENALISED * model.score(features)}] * 2
        answers += [True, False]
        counts += [chance * count, (1 - chance) * count]
    intercept, weights = _fit(rows, answers, counts, c=0.3)
    trust = _UNPENALISED * weights.pop("")
    for name, weight in model.weights.items():
        weights[name] = weights.get(name, 0) + trust * weight
    return Model(model.projects, intercept + trust * model.intercept, weights)


def _fit(
    rows: Sequence[Features], answers: Sequence[bool], counts: Sequence[float], c: float
) -> tuple[float, dict[str, float]]:
    from sklearn.feature_extraction import DictVectorizer
    from sklearn.linear_model import LogisticRegression

    columns = DictVectorizer()
    fitted = LogisticRegression(C=c, solver="newton-cg", tol=1e-7)
    fitted.fit(columns.fit_transform(rows), answers, counts)
    weights = zip(columns.feature_names_, fitted.coef_[0].tolist(), strict=True)
    return float(fitted.intercept_[0]), dict(weights)
