"""The Synthetic Minority Over-sampling Technique."""

from dataclasses import replace

import numpy as np
from imblearn import over_sampling

from experiments.filters.base import SYNTHETIC, Rows, SeededFilter


class SMOTE(SeededFilter):
    """Add rows between neighbouring minority rows until the classes are equal (Chawla, 2002)."""

    def _resample(self, rows: Rows) -> Rows:
        if rows.fewest < 2:
            return self._skip(rows, "a class has only one row")
        k = min(5, rows.fewest - 1)
        sampler = over_sampling.SMOTE(k_neighbors=k, random_state=self.random_state)
        X, y = sampler.fit_resample(rows.X, rows.y)
        origin = np.append(rows.origin, np.full(len(y) - len(rows), SYNTHETIC))
        return replace(rows, X=X, y=y, origin=origin)
