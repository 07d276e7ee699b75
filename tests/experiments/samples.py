"""Small simulated datasets for the tests."""

import numpy as np
import pandas as pd

from experiments.datasets import Dataset


def simulated(size=120, seed=1, release="1.0"):
    """Large files are defective. The noisy labels miss 40% of them and flag 8% of the others."""
    random = np.random.default_rng(seed)
    rates = np.exp(random.normal(2.5, 1, (size, 1)) + random.normal(0, 0.5, (size, 4)))
    metrics = random.poisson(rates).astype(float)
    clean = metrics[:, 0] + random.normal(0, 5, size) > 24
    noisy = clean ^ (random.random(size) < np.where(clean, 0.4, 0.08))
    ids = tuple(f"F{number}.java" for number in range(size))
    return Dataset("sim", release, ids, ("loc", "churn", "authors", "age"), metrics, noisy, clean)


def write(dataset, folder):
    """Save a dataset in the published layout."""
    frame = pd.DataFrame(dataset.metrics, columns=dataset.columns)
    frame.insert(0, "File", dataset.ids)
    path = folder / f"{dataset.name}.csv"
    frame.assign(HeuBug=dataset.noisy, RealBug=dataset.clean).to_csv(path, index=False)
    return path
