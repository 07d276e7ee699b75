"""How often an issue's reporter, and its files, were mislabelled before it was filed."""

from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray

Indices = NDArray[np.intp]


@dataclass(frozen=True)
class Tendency:
    """Who came before whom, kept apart from the labels so that each permutation can reuse it.

    An entry is an issue in a group (its reporter, or one of its files). Entries are sorted by
    group and time, so those before entry i are `first[i]:until[i]`.
    """

    issues: Indices
    first: Indices
    until: Indices

    @classmethod
    def of(cls, entries: pd.DataFrame) -> Self:
        """From columns `issue` (a position in the labels), `group` and `created`."""
        ordered = entries.dropna().drop_duplicates().sort_values(["group", "created", "issue"])
        position = pd.Series(np.arange(len(ordered)), ordered.index)
        first = position.groupby(ordered["group"]).transform("min")
        until = position.groupby([ordered["group"], ordered["created"]]).transform("min")
        return cls(*(column.to_numpy(np.intp) for column in (ordered["issue"], first, until)))

    def shares(self, mislabelled: NDArray[np.bool_]) -> NDArray[np.float64]:
        """For each issue, the largest share mislabelled among its groups' earlier issues."""
        running = np.concatenate([[0], mislabelled[self.issues].cumsum()])
        wrong = running[self.until] - running[self.first]
        largest = np.zeros(len(mislabelled))
        np.maximum.at(largest, self.issues, wrong / np.maximum(self.until - self.first, 1))
        return largest
