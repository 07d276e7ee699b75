"""What can be done to a training fold, as units that any study can ask for."""

from collections.abc import Callable, Sequence

import numpy as np

from experiments.datasets import Labels
from experiments.engine.folds import Fold, Split
from experiments.engine.scoring import Bench
from experiments.engine.units import Row, Unit, derive_seed
from experiments.filters import BALANCERS, FILTERS, RUS, Rows
from experiments.models.classifiers import CLASSIFIERS
from experiments.models.forests import backend_of
from experiments.settings import Settings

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
    folds: Sequence[Fold], treatment: str, settings: Settings, share: float = 1.0
) -> list[Unit]:
    """One unit per fold. `treatment` is `filters`, or a key of TRAINING_SETS such as `noisy`.

    Each gives 32 rows, or for `filters` 32 per filter, with the columns project, dataset,
    repeat, fold, treatment (for `filters`, the filter's name), balancer (`none`, `ENN`, `RUS`,
    `SMOTE`, `Tomek`), classifier, mcc, average_precision, trapezoid and note. The scores are NaN
    where the test rows have one class.
    """
    backend, models = backend_of(settings), [*BALANCERS, *CLASSIFIERS]
    if treatment == "filters":
        function: Callable[..., list[Row]] = score_filters
        rest: tuple[object, ...] = (settings.balancing, backend, [*models, *FILTERS])
    else:
        function, rest = score_models, (treatment, share, backend, models)
    tags = {"share": share} if treatment in ("P→N", "N→P") else {}
    return [
        Unit(
            function,
            (fold, *rest),
            fold.tags | tags,
            _seconds(len(fold.train_rows), treatment, settings),
        )
        for fold in folds
    ]


def score_models(
    fold: Fold, treatment: str, share: float, backend: str, registered: list[str]
) -> list[Row]:
    """`registered` is here to be hashed: stored work is not reused once a model is added."""
    bench = Bench(fold, backend)
    random = np.random.default_rng(derive_seed(fold.seed, treatment))
    rows = TRAINING_SETS[treatment](bench.split, random, share)
    if treatment == "ideal under-sampling":
        scores = bench.models(bench.resample(RUS, rows), "RUS")
    else:
        scores = bench.unfiltered(rows)
    return [{"treatment": treatment, **row} for row in scores]


def score_filters(fold: Fold, balancing: str, backend: str, registered: list[str]) -> list[Row]:
    bench = Bench(fold, backend)
    return list(bench.filtered(Rows.of(bench.split.train, bench.split.noisy), balancing))


def _seconds(size: int, treatment: str, settings: Settings) -> float:
    """A rough fit to runs on the published datasets."""
    models = 0.2 + 4e-4 * size + 1e-7 * size**2
    if settings.backend == "sklearn":
        models += 0.6 + 1e-3 * size
    filters = 7.0 if settings.balancing == "replace" else 12.0
    return models * {"filters": filters, "ideal under-sampling": 0.1}.get(treatment, 1.0)
