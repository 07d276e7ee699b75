"""One training set from several other projects."""

from collections.abc import Sequence

import numpy as np

from experiments.datasets.dataset import Dataset


def pooled(others: Sequence[Dataset], columns: Sequence[str], most: int, seed: int) -> Dataset:
    """Up to `most` of their files, drawn at random and in turn from each project.

    A file comes from only one of its releases, since the others are near copies.
    """
    random = np.random.default_rng(seed)
    drawn: dict[str, dict[str, tuple[int, int]]] = {}
    places = [(number, row) for number, d in enumerate(others) for row in range(len(d))]
    for number, row in map(places.__getitem__, random.permutation(len(places))):
        dataset = others[number]
        drawn.setdefault(dataset.project, {}).setdefault(dataset.identities[row], (number, row))
    turns = sorted((turn, p) for own in drawn.values() for turn, p in enumerate(own.values()))
    chosen = sorted(place for _, place in turns[:most])
    metrics = [dataset.measuring(columns).metrics for dataset in others]
    return Dataset(
        "other projects",
        "",
        tuple(f"{others[n].name}:{others[n].ids[row]}" for n, row in chosen),
        tuple(columns),
        np.array([metrics[n][row] for n, row in chosen]),
        np.array([others[n].noisy[row] for n, row in chosen]),
        np.array([others[n].clean[row] for n, row in chosen]),
    )
