"""What had happened to a commit's files, as far as anyone could know at a given moment."""

from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

from labeling.judging.judge import Judge
from miner.common.times import seconds
from miner.store.rows import frame

LARGE_COMMIT = 10  # source files

_CHANGES = """
    select position as "commit", file_id as file, path, kind, edited,
        coalesce(added, 0) as added, instr(parents, ' ') > 0 as is_merge
    from changes join commits on commits.project = changes.project and hash = commit_hash
    where changes.project = ? and is_source order by position, path
"""


def days(moment: str) -> float:
    """A stored time, in days since 1970."""
    return seconds(moment) / 86400


class Known(NamedTuple):
    """In both tables, `row` is a file's place in `paths`, and `age` is in days."""

    paths: Sequence[str]
    changes: pd.DataFrame  # row, commit, age, weight, added, is_edit
    fixes: pd.DataFrame  # row, bug, age, weight: each bug's last change to each file

    def total(self, events: pd.DataFrame, values: ArrayLike) -> NDArray[np.float64]:
        """For each file, the sum of its events' values."""
        return np.bincount(events["row"], np.asarray(values, float), len(self.paths)).astype(float)

    def faded(self, events: pd.DataFrame, half_life: float) -> NDArray[np.float64]:
        return self.total(events, events["weight"] * 0.5 ** (events["age"] / half_life))


class Past:
    """A project's changes and fixes as arrays, from which any commit's share is cut quickly.

    It leaves out what hindsight adds elsewhere: later reverts, backports and halves of moves.
    """

    def __init__(self, judge: Judge) -> None:
        self.judge, self.facts = judge, judge.facts
        self.times = np.array([days(commit.committed) for commit in self.facts.commits])

    def behind(self, commit: int) -> NDArray[np.bool_]:
        """Which commits this one holds, itself included."""
        return np.array(self.facts.graph.containment([self.facts.commits[commit].hash]), bool)

    def known(self, commit: int, moment: float, paths: Sequence[str]) -> Known:
        """`paths` are all of the commit's source files."""
        held = self.behind(commit)
        changes = self.changes[held[self.changes["commit"]]]
        changes = changes.assign(row=self._rows(changes, paths))
        changes = changes[changes["row"] >= 0]
        changes["age"] = np.maximum(moment - self.times[changes["commit"]], 0)
        fixes = self.linked_fixes
        fixes = fixes[fixes["known"] <= moment]
        fixes = changes[changes["is_edit"] & (changes["kind"] != "A")].merge(fixes, on="commit")
        return Known(
            paths, changes[~changes["is_merge"]], fixes.drop_duplicates(["row", "bug"], keep="last")
        )

    @cached_property
    def changes(self) -> pd.DataFrame:
        """Each change to a source file, parents first. A merge has some if it alone cites a key."""
        changes = frame(self.facts.db, _CHANGES, self.facts.project.key).astype(
            {"commit": int, "file": int, "path": "category", "kind": "category", "is_merge": bool}
        )
        changes["is_edit"] = changes.pop("edited").astype(bool) & (changes["kind"] != "D")
        size = changes.groupby("commit")["is_edit"].transform("sum")
        return changes.assign(weight=np.sqrt(LARGE_COMMIT / size.clip(lower=LARGE_COMMIT)))

    @cached_property
    def linked_fixes(self) -> pd.DataFrame:
        """The commits of fixed bugs, with when the tracker said so."""
        facts = self.facts
        return _fixes(
            [
                (commit, key, days(facts.issues[key].resolved or facts.issues[key].created))
                for key, commits in facts.fixes.items()
                if self.judge.is_fixed_bug(key)
                for commit in commits
            ]
        )

    def _rows(self, changes: pd.DataFrame, paths: Sequence[str]) -> NDArray[np.intp]:
        """Which of the paths each change's file has now, or -1."""
        named = pd.Index(paths).get_indexer(changes["path"].cat.categories)
        own = named[changes["path"].cat.codes]
        files = changes["file"].to_numpy()
        holders = pd.DataFrame({"row": own, "file": files})[own >= 0]
        current = holders.drop_duplicates("row", keep="last")
        # Until a move's second half deletes the original, the copy is a new file, with no past.
        elder = holders.drop_duplicates().merge(current).drop_duplicates("file")
        by_file, holder = np.full(files.max(initial=0) + 1, -1), np.full(len(paths) + 1, -1)
        by_file[elder["file"]], holder[current["row"]] = elder["row"], current["file"]
        return np.where(holder[own] == files, own, by_file[files])


def _fixes(rows: list[tuple[int, str, float]]) -> pd.DataFrame:
    fixes = pd.DataFrame(rows, columns=["commit", "bug", "known"])
    return fixes.astype({"commit": int, "known": float})
