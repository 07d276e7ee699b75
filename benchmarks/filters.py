"""The study `filters` against loops of imbalanced-learn pipelines, and two workers against one.

Every contestant scores the same models on the same two folds, with two warm workers. The whole
command is set against five halves of the loop's time on two folds.
"""

import warnings
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from statistics import mean
from typing import Any

import numpy as np
import pandas as pd
from imblearn.ensemble import BalancedBaggingClassifier
from imblearn.pipeline import make_pipeline
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import average_precision_score, matthews_corrcoef
from sklearn.model_selection import cross_validate
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.svm import SVC
from sklearn.tree import DecisionTreeClassifier

from benchmarks import measure
from experiments.datasets import read_datasets
from experiments.engine.folds import Fold, make_folds
from experiments.engine.runner import compute
from experiments.engine.storage import open_storage
from experiments.engine.study import Inputs
from experiments.engine.treatments import scoring_units
from experiments.engine.workers import on_cores
from experiments.filters import BALANCERS, FILTERS
from experiments.models.forests import forest
from experiments.settings import Settings

DATASETS = ("jruby-1.1", "hbase-0.94.0", "activemq-5.0.0")
WHOLE = "camel-1.4.0"
CORES = 2
_RUNS = 3  # of ours, which is short enough for a busy moment to sway it
_TABLE_3 = ("noisy", "filters")
_KEYS = ["fold", "treatment", "balancer", "classifier"]


def pipelines(seed: int, memory: str | None = None) -> Iterator[tuple[tuple[str, ...], Any]]:
    """Table III's 176 distinct models, each named by its treatment, balancer and classifier."""
    classifiers = {
        "DT": DecisionTreeClassifier(),
        "LR": LogisticRegression(),
        "NB": GaussianNB(),
        "SVM": SVC(),
        "KNN": KNeighborsClassifier(),
        "RF": RandomForestClassifier(),
        "BagNB": BalancedBaggingClassifier(GaussianNB()),
        "BagDT": BalancedBaggingClassifier(),
    }
    for treatment, kind in {"noisy": None, **FILTERS}.items():
        for balancer, balancing in BALANCERS.items():
            for name, classifier in classifiers.items():
                if balancing and (name.startswith("Bag") or (kind and kind.balances)):
                    continue
                steps = [*(step() for step in (balancing, kind) if step), classifier]
                for step in steps:
                    if "random_state" in step.get_params(deep=False):
                        step.set_params(random_state=seed)
                yield (treatment, balancer, name), make_pipeline(*steps, memory=memory)


def _on_clean_labels(truth: Any, model: Any, X: Any, _noisy: Any) -> dict[str, float]:
    margins = hasattr(model, "decision_function")
    ranking = model.decision_function(X) if margins else model.predict_proba(X)[:, 1]
    return {
        "mcc": matthews_corrcoef(truth, model.predict(X)),
        "average_precision": average_precision_score(truth, ranking),
    }


def loop(fold: Fold, memory: str | None = None) -> pd.DataFrame:
    """Each pipeline under `cross_validate`. With `memory`, balancers and filters are cached."""
    X, y, rows = np.log1p(fold.source.metrics), fold.source.noisy.astype(int), []
    scorer = partial(_on_clean_labels, fold.source.clean[fold.test_rows])
    for names, pipeline in pipelines(fold.seed, memory):
        with warnings.catch_warnings(action="ignore"):
            try:
                scores = cross_validate(
                    pipeline, X, y, cv=[(fold.train_rows, fold.test_rows)], scoring=scorer
                )
            except ValueError:  # the library's bagging fails when a sample has one class
                continue
        rows.append(
            [fold.number, *names, scores["test_mcc"][0], scores["test_average_precision"][0]]
        )
    return pd.DataFrame(rows, columns=[*_KEYS, "mcc", "average_precision"])


def _on_workers(function: Any, arguments: list[Any]) -> list[Any]:
    return list(on_cores(function, [(argument,) for argument in arguments], CORES))


def _warm(fold: Fold) -> None:
    split = fold.split()
    forest("sklearnex", 0).fit(split.train, split.noisy)
    for unit in scoring_units([fold], "noisy", Inputs([])):
        unit.function(*unit.arguments)


def _ours(
    folds: list[Fold], treatments: tuple[str, ...], backend: str, out: Path
) -> tuple[float, pd.DataFrame]:
    units = [
        u
        for t in treatments
        for u in scoring_units(folds, t, Inputs([], Settings(backend=backend)))
    ]
    with open_storage(out) as storage:
        seconds = measure.timed(lambda: compute(units, storage, CORES))
        return seconds, storage.table([(unit.key, dict(unit.tags)) for unit in units])


def against_loops(path: Path, work: Path) -> list[dict[str, object]]:
    (dataset,), _ = read_datasets([path])
    folds = make_folds([dataset], Settings())[0][:CORES]
    _on_workers(_warm, folds)
    theirs: list[pd.DataFrame] = []
    plain = measure.timed(lambda: theirs.extend(_on_workers(loop, folds)))
    cached = measure.timed(lambda: _on_workers(partial(loop, memory=str(work / "steps")), folds))
    fast = mean(_ours(folds, _TABLE_3, "sklearnex", work / f"fast-{n}")[0] for n in range(_RUNS))
    stock, ours = _ours(folds, _TABLE_3, "sklearn", work / "stock")
    both = pd.concat(theirs).merge(ours, on=_KEYS)
    equal = f"{((both['mcc_x'] - both['mcc_y']).abs() < 1e-9).sum()} of {len(both)}"
    contestants = [
        ("fast extra", fast, (15, 2.5), None),
        ("no fast extra", stock, (6, None), equal),
    ]
    return [
        {
            "case": f"{dataset.name} ({len(dataset)} files), {name}",
            "seconds": seconds,
            "against": rival,
            "its seconds": its,
            "ratio": its / seconds,
            "target": target,
            "equal MCCs": same,
        }
        for name, seconds, targets, same in contestants
        for rival, its, target in zip(
            ("plain loop", "cached loop"), (plain, cached), targets, strict=True
        )
    ]


def whole_command(path: Path, work: Path) -> list[dict[str, object]]:
    """From its start to the finished report, with the controls that the loop lacks."""
    (dataset,), _ = read_datasets([path])
    folds = make_folds([dataset], Settings())[0]
    line = ("experiments", "run", "filters", "--data", path, "--jobs")
    one = measure.command(*line, 1, "--out", work / "alone").seconds
    runs = (measure.command(*line, CORES, "--out", work / f"whole-{n}") for n in range(_RUNS))
    first = next(runs).seconds
    plain = measure.timed(lambda: _on_workers(loop, folds[:CORES])) * len(folds) / CORES
    two = mean([first, *(run.seconds for run in runs)])
    return [
        {
            "case": f"{dataset.name}, the whole command",
            "seconds": two,
            "against": rival,
            "its seconds": its,
            "ratio": its / two,
            "target": target,
            "equal MCCs": None,
        }
        for rival, its, target in (("plain loop", plain, 10), ("one worker", one, 1.6))
    ]


def run(work: Path) -> list[dict[str, object]]:
    folder = measure.data() / "yatish"
    rows = [row for name in DATASETS for row in against_loops(folder / f"{name}.csv", work / name)]
    return [*rows, *whole_command(folder / f"{WHOLE}.csv", work)]
