"""Scoring many models on one fold, doing each step that they share once."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import sklearn

from experiments.engine.folds import Fold
from experiments.engine.lineup import Lineup
from experiments.engine.supplied import Supplied
from experiments.engine.units import Row
from experiments.filters import Filter, Rows
from experiments.filters.base import SYNTHETIC
from experiments.filters.foreign import Foreign, balances
from experiments.hashing import digest
from experiments.models.classifiers import SELF_BALANCING, Maker, Predictions, predict

_CHECKED_ALREADY = {"assume_finite": True, "skip_parameter_validation": True}


class Bench:
    """One fold's test rows. Training sets come and go; the test rows are only ever predicted."""

    def __init__(self, fold: Fold, lineup: Lineup, backend: str) -> None:
        self.split, self.seed, self.lineup, self.backend = fold.split(), fold.seed, lineup, backend
        self._scores: dict[tuple[str, str], dict[str, Any]] = {}

    def unfiltered(self, rows: Rows) -> Iterator[Row]:
        """The score of each classifier after each balancer."""
        for balancer, kind in self.lineup.balancers.items():
            yield from self.models(self.resample(kind, rows), balancer)

    def filtered(self, rows: Rows, balancing: str) -> Iterator[Row]:
        """The same under each filter, and what the filter found."""
        balanced = {name: self.resample(kind, rows) for name, kind in self.lineup.balancers.items()}
        for name, kind in self.lineup.filters.items():
            replaces = balancing == "replace" and self._balances(kind)
            done: dict[Rows, Rows] = {}
            for balancer in balanced:
                before = rows if replaces else balanced[balancer]
                if before not in done:
                    done[before] = self.resample(kind, before)
                found = self._detection(before, done[before])
                for row in self.models(done[before], balancer):
                    yield {"treatment": name, **row, **found}

    def resample(self, kind: type[Filter] | Supplied | None, rows: Rows) -> Rows:
        if kind is None:
            return rows
        if isinstance(kind, Supplied):
            with kind.fresh(self.seed) as theirs:
                return Foreign(sampler=theirs).apply(rows)
        sampler, offered = kind(), {"random_state": self.seed, "backend": self.backend}
        sampler.set_params(**{name: offered[name] for name in offered.keys() & vars(sampler)})
        with sklearn.config_context(**_CHECKED_ALREADY):
            result: Rows = sampler.apply(rows)
        return result

    def models(self, rows: Rows, balancer: str) -> Iterator[Row]:
        """Each classifier's score. Training sets with equal content share their models."""
        content = digest(rows.X, rows.y)
        for name, maker in self.lineup.classifiers.items():
            if name in SELF_BALANCING and balancer != "none":
                continue
            if (content, name) not in self._scores:
                found = self._predict(maker, rows)
                self._scores[content, name] = self.split.score(found) | {"note": found.notes}
            scores = self._scores[content, name]
            note = "; ".join(dict.fromkeys([*rows.notes, *scores["note"]]))
            yield {"balancer": balancer, "classifier": name, **scores, "note": note}

    def _predict(self, maker: Maker | Supplied, rows: Rows) -> Predictions:
        if isinstance(maker, Supplied):
            with maker.fresh(self.seed) as theirs:
                return predict(theirs, rows.X.copy(), rows.y.copy(), self.split.test, ask=True)
        with sklearn.config_context(**_CHECKED_ALREADY):
            model = maker(self.seed, self.backend, len(rows))
            return predict(model, rows.X, rows.y, self.split.test)

    def _balances(self, kind: type[Filter] | Supplied) -> bool:
        if not isinstance(kind, Supplied):
            return kind.balances
        with kind.fresh(self.seed) as theirs:
            return balances(theirs)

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
