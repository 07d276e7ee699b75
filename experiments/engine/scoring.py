"""Scoring many models on one fold, doing each step that they share once."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import sklearn

from experiments.engine.folds import Fold
from experiments.engine.units import Row
from experiments.filters import BALANCERS, FILTERS, Filter, Rows
from experiments.filters.base import SYNTHETIC
from experiments.hashing import digest
from experiments.models.classifiers import CLASSIFIERS, SELF_BALANCING, predict
from experiments.models.measures import score

_CHECKED_ALREADY = {"assume_finite": True, "skip_parameter_validation": True}


class Bench:
    """One fold's test rows. Training sets come and go; the test rows are only ever predicted."""

    def __init__(self, fold: Fold, backend: str) -> None:
        self.split, self.seed, self.backend = fold.split(), fold.seed, backend
        self._scores: dict[tuple[str, str], dict[str, Any]] = {}

    def unfiltered(self, rows: Rows) -> Iterator[Row]:
        """The scores of the 32 models."""
        for balancer, kind in BALANCERS.items():
            yield from self.models(self.resample(kind, rows), balancer)

    def filtered(self, rows: Rows, balancing: str) -> Iterator[Row]:
        """The scores of the 32 models under each filter, and what the filter found."""
        balanced = {name: self.resample(kind, rows) for name, kind in BALANCERS.items()}
        for name, kind in FILTERS.items():
            done: dict[Rows, Rows] = {}
            for balancer in BALANCERS:
                before = rows if kind.balances and balancing == "replace" else balanced[balancer]
                if before not in done:
                    done[before] = self.resample(kind, before)
                found = self._detection(before, done[before])
                for row in self.models(done[before], balancer):
                    yield {"treatment": name, **row, **found}

    def resample(self, kind: type[Filter] | None, rows: Rows) -> Rows:
        if kind is None:
            return rows
        sampler, offered = kind(), {"random_state": self.seed, "backend": self.backend}
        sampler.set_params(**{name: offered[name] for name in offered.keys() & vars(sampler)})
        with sklearn.config_context(**_CHECKED_ALREADY):
            result: Rows = sampler.apply(rows)
        return result

    def models(self, rows: Rows, balancer: str) -> Iterator[Row]:
        """Each classifier's score. Training sets with equal content share their models."""
        content = digest(rows.X, rows.y)
        for name in CLASSIFIERS:
            if name in SELF_BALANCING and balancer != "none":
                continue
            if (content, name) not in self._scores:
                with sklearn.config_context(**_CHECKED_ALREADY):
                    *outcome, notes = predict(
                        name, rows.X, rows.y, self.split.test, self.seed, self.backend
                    )
                self._scores[content, name] = score(self.split.truth, *outcome) | {"note": notes}
            scores = self._scores[content, name]
            note = "; ".join(dict.fromkeys([*rows.notes, *scores["note"]]))
            yield {"balancer": balancer, "classifier": name, **scores, "note": note}

    def _detection(self, before: Rows, after: Rows) -> dict[str, int]:
        """Of the real rows that a filter saw, it flagged those that it deleted or relabelled."""
        noisy, clean = self.split.noisy, self.split.clean
        seen = before.origin[before.origin != SYNTHETIC]
        flagged = np.setdiff1d(seen, after.origin[after.y == noisy[after.origin]])
        return {
            "seen": len(seen),
            "mislabelled": int((noisy != clean)[seen].sum()),
            "flagged": len(flagged),
            "found": int((noisy != clean)[flagged].sum()),
        }
