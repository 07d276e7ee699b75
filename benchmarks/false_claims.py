"""How often `noise-impact` claims an effect on simulated data that has none.

Both labelings are the truth with a tenth of the files flipped at random, so neither is better to
train on. A project's releases are near copies: the same files and labels, with a little drift.
"""

from pathlib import Path

import numpy as np
import pandas as pd

from experiments.datasets import Dataset
from experiments.engine.folds import make_folds
from experiments.engine.lineup import Lineup
from experiments.engine.study import Inputs
from experiments.engine.treatments import scoring_units
from experiments.models.measures import with_aprc
from experiments.settings import Settings
from experiments.studies.noise.compare import compare

RUNS, TARGET, FILES = 100, 7, 150
# Projects, releases of each, and validation.
DESIGNS = ((1, 3, "cross-validation"), (3, 1, "cross-project"), (9, 1, "cross-project"))


def run(work: Path) -> list[dict[str, object]]:
    return [
        {"projects": projects, "releases": releases, "validation": validation, "runs": RUNS}
        | {"claims": sum(_claims(projects, releases, validation, seed) for seed in range(RUNS))}
        | {"target": TARGET}
        for projects, releases, validation in DESIGNS
    ]


def _project(name, releases, random):
    sizes = random.normal(2.5, 1, (FILES, 1)) + random.normal(0, 0.5, (FILES, 4))
    truth = sizes[:, 0] + random.normal(0, 0.3, FILES) > 3
    labels = [truth ^ (random.random(FILES) < 0.1) for _ in ("noisy", "clean")]
    paths = tuple(f"{name}/{number}" for number in range(FILES))
    for release in range(releases):
        metrics = np.exp(sizes + random.normal(0, 0.1, sizes.shape))
        yield Dataset(name, str(release), paths, tuple("abcd"), metrics, *labels)


def _claims(projects, releases, validation, seed):
    random = np.random.default_rng(seed)
    datasets = [d for number in range(projects) for d in _project(f"p{number}", releases, random)]
    settings = Settings(seed=seed, validation=validation)
    inputs = Inputs(datasets, settings, lineup=Lineup.of(baselines="NB,DT", balancers="none"))
    folds, _ = make_folds(datasets, settings)
    scores = []
    for side in ("clean", "noisy"):
        units = scoring_units(folds, side, inputs)
        rows = [{**u.tags, **row} for u in units for row in u.function(*u.arguments)]
        scores.append(with_aprc(pd.DataFrame(rows), settings.area))
    return bool(compare(*scores, "classifier").table.query("metric == 'mcc'")["clear"].any())
