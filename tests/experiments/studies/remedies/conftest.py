import numpy as np
import pytest
from scipy.special import expit

from experiments.datasets import Dataset


def _simulated(project, release="1.0", files=200, columns=("loc", "churn", "fixes", "age")):
    """Defects follow the first two metrics. The heuristic misses most, and follows the third."""
    random = np.random.default_rng([*f"{project}-{release}".encode()])
    z = random.normal(size=(files, len(columns)))
    clean = random.random(files) < expit(-2.5 + 1.6 * z[:, 0] + 1.2 * z[:, 1])
    noisy = (clean & (random.random(files) < 0.4)) | (random.random(files) < expit(2 * z[:, 2] - 3))
    metrics = np.exp(z + random.uniform(3, 6))  # each dataset has its own scale
    paths = tuple(f"{project}/F{number}.java" for number in range(files))
    return Dataset(project, release, paths, columns, metrics, noisy, clean)


@pytest.fixture(scope="session")
def simulated():
    return _simulated
