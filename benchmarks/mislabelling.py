"""The two mislabelling studies on Lucene, against a plain scikit-learn loop on the same cores.

Both sides get the same rows, bootstraps and worker processes, and report the same scores and
importances. The loop borrows our labelings, tendencies, rebalancing and early stop, so only its
forests, redundancy analysis, scores and importances are plain.
"""

from functools import partial
from pathlib import Path

import joblib
import numpy as np
from sklearn.ensemble import RandomForestClassifier
from sklearn.inspection import permutation_importance
from sklearn.linear_model import LinearRegression
from sklearn.metrics import precision_recall_fscore_support, roc_auc_score

import miner
from benchmarks import measure
from experiments.datasets import mined_datasets
from experiments.engine.runner import compute
from experiments.engine.storage import open_storage
from experiments.engine.study import Inputs
from experiments.settings import Settings, choose_backend
from experiments.studies import registry
from experiments.studies.mislabelling import impact, randomness
from experiments.studies.mislabelling.bootstrap import OUT_OF_SAMPLE, PAPER, PROTOCOLS, rebalanced
from experiments.studies.mislabelling.breiman import TREES, candidates
from experiments.studies.mislabelling.redundancy import spline
from experiments.studies.mislabelling.releases import KINDS
from experiments.studies.mislabelling.significance import permutation_test
from labeling.classification.truth import import_oracle

TARGET = 3
# The proportions of a default run, at a size that keeps the plain loop under a minute.
BOOTSTRAPS, PERMUTATIONS = 8, 15


def run(work: Path) -> list[dict[str, object]]:
    db, data = work / "lucene.db", measure.data()
    repo = measure.repos() / "lucene.git"
    miner.fetch("LUCENE", db, repo=repo, issues=data / "issues/LUCENE.xml", metrics="process")
    import_oracle(data / "oracle/lucene_classification_vs_type.csv", db)
    return compare(db, work, BOOTSTRAPS, PERMUTATIONS)


def compare(db: Path, work: Path, bootstraps: int, permutations: int) -> list[dict[str, object]]:
    datasets, cores, rows = mined_datasets(db)[0], joblib.cpu_count(), []
    backends = list(dict.fromkeys([choose_backend(None), "sklearn"]))

    def units(study, backend, bootstraps, permutations, seed=0):
        settings = Settings(
            bootstraps=bootstraps, permutations=permutations, backend=backend, seed=seed
        )
        plan = registry.load(study).plan(Inputs(datasets, settings, db))
        return [unit for part in plan.parts.values() for unit in part]

    def plainly(planned):
        longest_first = sorted(planned, key=lambda unit: -unit.seconds)
        with joblib.parallel_config("loky", inner_max_num_threads=1):
            joblib.Parallel(cores, batch_size=1, max_nbytes=None)(
                joblib.delayed(_PLAIN[unit.function])(*unit.arguments) for unit in longest_first
            )

    with open_storage(work / "out") as storage:
        # Neither side is charged for starting workers or importing libraries.
        warm_up = units("randomness", backends[0], 2, 1, seed=1)
        compute(warm_up, storage, cores)
        plainly(warm_up)
        for study in ("randomness", "mislabel-impact"):
            plans = {name: units(study, name, bootstraps, permutations) for name in backends}
            plain = measure.timed(partial(plainly, plans["sklearn"]))
            for backend, planned in plans.items():
                ours = measure.timed(partial(compute, planned, storage, cores))
                row = {"study": study, "backend": backend, "cores": cores, "seconds": ours}
                rows.append(row | {"plain": plain, "ratio": plain / ours, "target": TARGET})
    return rows


def _redun(x):
    terms = [spline(column, *np.quantile(column, [0.1, 0.5, 0.9])) for column in x.T]

    def r_squared(target, kept):
        others = np.column_stack([term for k in kept if k != target for term in terms[k]])
        return LinearRegression().fit(others, x[:, target]).score(others, x[:, target])

    kept, dropped = [k for k in range(x.shape[1]) if np.ptp(x[:, k])], []
    while len(kept) > 1:
        best, candidate = max((r_squared(k, kept), k) for k in kept)
        rest = [k for k in kept if k != candidate]
        if best < 0.9 or any(r_squared(k, rest) < 0.9 for k in dropped):
            break
        kept, dropped = rest, [*dropped, candidate]
    return kept


def _sample(features, random):
    rows = random.integers(len(features), size=len(features))
    return features[:, _redun(features[rows])], rows, np.setdiff1d(range(len(features)), rows)


def _scores(truth, chances):
    scores = precision_recall_fscore_support(
        truth, chances > 0.5, average="binary", zero_division=0
    )
    return scores, roc_auc_score(truth, chances) if len(set(truth)) > 1 else None


def _parts(unseen, protocols):
    return [unseen if protocol == OUT_OF_SAMPLE else ... for protocol in protocols]


def _model(x, rows, unseen, labels, truths, random, protocols=PROTOCOLS, explain=True):
    rows = rebalanced(rows, labels, random)
    seen_x, seen_y = x[rows], labels[rows]
    model = RandomForestClassifier(TREES, max_features=candidates(x.shape[1]), random_state=0)
    chances = model.fit(seen_x, seen_y).predict_proba(x)[:, -1]
    found = [
        _scores(truth[part], chances[part])
        for truth in truths
        for part in _parts(unseen, protocols)
    ]
    if not explain or len(set(seen_y)) < 2:
        return found
    if OUT_OF_SAMPLE in protocols and len(set(labels[unseen])) > 1:
        tested = (model, x[unseen], labels[unseen])
        found.append(permutation_importance(*tested, scoring="roc_auc", n_repeats=1))
    if PAPER not in protocols:
        return found
    for tree, in_bag in zip(model.estimators_, model.estimators_samples_, strict=True):
        out = np.setdiff1d(np.arange(len(rows)), in_bag)
        accuracy = np.mean(tree.predict(seen_x[out]) == seen_y[out])
        for column in range(x.shape[1]):
            shuffled = seen_x[out]
            shuffled[:, column] = random.permutation(shuffled[:, column])
            found.append(accuracy - np.mean(tree.predict(shuffled) == seen_y[out]))
    return found


def _randomness_models(subject, numbers, seed, _):
    random = np.random.default_rng(seed)
    features, labels = subject.table(subject.mislabelled)
    for number in numbers:
        x, rows, unseen = _sample(features, random)
        _model(x, rows, unseen, labels, [labels], random, subject.protocols)
        for part in _parts(unseen, subject.protocols):
            _scores(labels[part], random.random(len(labels))[part])
        if number % randomness.SHUFFLED_EVERY == 0:
            table, shuffled = subject.table(subject.permuted(number))
            _model(
                *_sample(table, random),
                shuffled,
                [shuffled],
                random,
                subject.protocols,
                explain=False,
            )


def _verdict(subject, permutations, seed, _):
    def statistic(mislabelled):
        x, y = subject.table(mislabelled)
        model = RandomForestClassifier(
            TREES,
            max_features=candidates(x.shape[1]),
            min_samples_leaf=5,
            oob_score=True,
            random_state=seed,
        )
        return roc_auc_score(y, model.fit(x, y).oob_decision_function_[:, 1])

    observed = statistic(subject.mislabelled)
    permutation_test(observed, lambda number: statistic(subject.permuted(number)), permutations)


def _impact_models(release, numbers, seed, _):
    random = np.random.default_rng(seed)
    clean = release.defective(release.true_bug)
    defect, non_defect = (release.realistic(kind) for kind in KINDS)
    for number in numbers:
        sample = _sample(release.features, random)
        for labels in (clean, defect):
            _model(*sample, labels, [clean, defect], random)
        drawn = [release.matched(number), *(release.random(kind, number) for kind in KINDS)]
        for labels in (clean, non_defect, *drawn):
            _model(*sample, labels, [clean], random)


_PLAIN = {
    randomness.models: _randomness_models,
    randomness.verdict: _verdict,
    impact.models: _impact_models,
}
