"""What can be done to a training fold, as units that any study can ask for."""

from collections.abc import Callable, Sequence

import numpy as np
from scipy.stats import rankdata

from experiments.datasets import Labels
from experiments.engine.folds import Fold, Split
from experiments.engine.lineup import Lineup
from experiments.engine.scoring import Bench
from experiments.engine.study import Inputs
from experiments.engine.units import Row, Unit, derive_seed
from experiments.filters import RUS, Rows
from experiments.models.classifiers import Predictions
from experiments.models.forests import backend_of
from experiments.settings import Settings
from miner.common.errors import InputError

MOST_PREDICTIONS = 10_000_000
Random = np.random.Generator


def _drawn(pool: Labels, count: float, random: Random) -> Labels:
    chosen = np.zeros(len(pool), dtype=bool)
    chosen[random.choice(np.flatnonzero(pool), round(count), replace=False)] = True
    return chosen


def _like_the_noise(split: Split, classes: Labels, random: Random) -> Labels:
    """Random rows: in each class, as many as are mislabelled."""
    wrong = split.noisy != split.clean
    first, second = (_drawn(pool, int(wrong[pool].sum()), random) for pool in (classes, ~classes))
    return first | second


def _random_noise(split: Split, random: Random, share: float) -> Rows:
    return Rows.of(split.train, split.clean ^ _like_the_noise(split, split.clean, random))


def _random_removal(split: Split, random: Random, share: float) -> Rows:
    return Rows.of(split.train, split.noisy).take(~_like_the_noise(split, split.noisy, random))


def _perfect_filter(split: Split, random: Random, share: float) -> Rows:
    return Rows.of(split.train, split.noisy).take(split.noisy == split.clean)


def _perfect_majority(split: Split, random: Random, share: float) -> Rows:
    rows = Rows.of(split.train, split.noisy)
    return rows.take((split.noisy == split.clean) | (rows.y == rows.minority))


def _flipped(split: Split, pool: Labels, random: Random, share: float) -> Rows:
    return Rows.of(split.train, split.clean ^ _drawn(pool, share * int(pool.sum()), random))


# Each makes the training set that the balancers start from. Only P→N and N→P use `share`.
TRAINING_SETS: dict[str, Callable[[Split, Random, float], Rows]] = {
    "noisy": lambda split, random, share: Rows.of(split.train, split.noisy),
    "clean": lambda split, random, share: Rows.of(split.train, split.clean),
    "random noise": _random_noise,
    "perfect filter": _perfect_filter,
    "random removal": _random_removal,
    "ideal under-sampling": _perfect_majority,
    "P→N": lambda split, random, share: _flipped(split, split.clean & ~split.noisy, random, share),
    "N→P": lambda split, random, share: _flipped(split, ~split.clean & split.noisy, random, share),
}


def scoring_units(
    folds: Sequence[Fold], treatment: str, inputs: Inputs, share: float = 1.0
) -> list[Unit]:
    """The units of `filters`, `size`, or a key of TRAINING_SETS such as `noisy`.

    They give a row for each model, and for `filters` for each model and filter, with the columns
    project, dataset, repeat, fold, treatment (for `filters`, the filter's name), balancer (`none`,
    `ENN`, `RUS`, `SMOTE`, `Tomek`), classifier, note and those of `Split.score`. The scores are
    NaN where the test rows have one class. `size` has no units where no metric counts lines.
    """
    if treatment == "size":
        sized = (fold for fold in folds if fold.target.size_column is not None)
        return [Unit(score_sizes, (fold,), fold.tags, 0.02) for fold in sized]
    settings, backend = inputs.settings, backend_of(inputs.settings)
    filtered = treatment == "filters"
    _limit_predictions(folds, inputs.lineup, filtered)
    function: Callable[..., list[Row]] = score_filters if filtered else score_models
    rest = (settings.balancing,) if filtered else (treatment, share)
    tags = {"share": share} if treatment in ("P→N", "N→P") else {}
    parts = list(inputs.lineup.parts(filtered=filtered))
    return [
        Unit(
            function,
            (fold, part, backend, *rest),
            fold.tags | tags,
            _seconds(len(fold.train_rows), treatment, part, settings),
        )
        for fold in folds
        for part in parts
    ]


def score_models(
    fold: Fold, lineup: Lineup, backend: str, treatment: str, share: float
) -> list[Row]:
    bench = Bench(fold, lineup, backend)
    random = np.random.default_rng(derive_seed(fold.seed, treatment))
    rows = TRAINING_SETS[treatment](bench.split, random, share)
    if treatment == "ideal under-sampling":
        scores = bench.models(bench.resample(RUS, rows), "RUS")
    else:
        scores = bench.unfiltered(rows)
    return [{"treatment": treatment, **row} for row in scores]


def score_filters(fold: Fold, lineup: Lineup, backend: str, balancing: str) -> list[Row]:
    bench = Bench(fold, lineup, backend)
    return list(bench.filtered(Rows.of(bench.split.train, bench.split.noisy), balancing))


def score_sizes(fold: Fold) -> list[Row]:
    """Two orders that need no labels. Each flags its half of the files (Zhou et al., 2018)."""
    split = fold.split()
    assert split.lines is not None
    rows: list[Row] = []
    for name, order in (("smallest-first", -split.lines), ("largest-first", split.lines)):
        found = Predictions(order > np.median(order), order, rankdata(order) / len(order))
        tags = {"treatment": "size", "balancer": "none", "classifier": name}
        rows.append(tags | split.score(found, order) | {"note": ""})
    return rows


def _limit_predictions(folds: Sequence[Fold], lineup: Lineup, filtered: bool) -> None:
    models = (
        len(lineup.classifiers) * len(lineup.balancers) * (len(lineup.filters) if filtered else 1)
    )
    count = models * sum(len(fold.test_rows) for fold in folds if fold.per_file)
    if count > MOST_PREDICTIONS:
        raise InputError(
            f"--predictions would write about {count:,} rows for one treatment, and the limit is "
            f"{MOST_PREDICTIONS:,}. Narrow the run with --release, --baselines or --balancers."
        )


def _seconds(size: int, treatment: str, lineup: Lineup, settings: Settings) -> float:
    """A rough fit to runs on the published datasets."""
    models = 0.1 + 2e-4 * size + 4e-8 * size**2
    if settings.backend == "sklearn":
        models += 0.1 + 1.5e-4 * size
    filters = len(lineup.filters) * (0.6 if settings.balancing == "replace" else 1.2)
    share = len(lineup.classifiers) * len(lineup.balancers) / 40
    return models * share * {"filters": filters, "ideal under-sampling": 0.1}.get(treatment, 1.0)
