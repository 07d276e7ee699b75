"""What had happened to a commit's files, as far as anyone could know at a given moment."""

from collections.abc import Sequence
from functools import cache, cached_property, lru_cache
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

from labeling.judging.copies import Copy, read_copies
from labeling.judging.judge import Judge
from miner.common.times import from_epoch, seconds
from miner.history.people import Person
from miner.history.snapshots import File
from miner.store.rows import frame
from miner.versions.releases import Release

LARGE_COMMIT = 10  # source files

# A merge's own rows edit nothing here. They tell which file it left at a path, and its size.
_CHANGES = """
    with rows as (
        select commit_hash, file_id, path, old_path, kind, edited, added, deleted, old_blob, blob
        from changes where project = ?1 and is_source
        union all
        select commit_hash, file_id, path, old_path, kind, 0, added, deleted, old_blob, blob
        from merge_changes where project = ?1 and is_source
    )
    select position as "commit", instr(parents, ' ') > 0 as is_merge, file_id as file, path,
        old_path, kind, edited and kind != 'D' as is_edit, added, deleted, old_blob, blob
    from rows cross join commits on project = ?1 and hash = commit_hash
"""
_TYPES: dict[str, Any] = {
    "commit": int,
    "is_merge": bool,
    "file": int,
    "path": "category",
    "kind": "category",
    "is_edit": bool,
    "added": float,
    "deleted": float,
}
_EVENT = ["commit", "is_merge", "file", "path", "kind", "is_edit", "added", "weight"]


def days(moment: str) -> float:
    """A stored time, in days since 1970."""
    return seconds(moment) / 86400


def evening(release: Release) -> float:
    """The end of its day."""
    return days(f"{release.date}T23:59:59Z")


class Known(NamedTuple):
    """In both tables, `row` is a file's place in `paths`, and `age` is in days."""

    paths: Sequence[str]
    files: NDArray[np.intp]  # the identity behind each path
    changes: pd.DataFrame
    fixes: pd.DataFrame  # each bug's last change to each file

    def total(self, events: pd.DataFrame, values: ArrayLike) -> NDArray[np.float64]:
        """For each file, the sum of its events' values."""
        return np.bincount(events["row"], np.asarray(values, float), len(self.paths)).astype(float)

    def faded(self, events: pd.DataFrame, half_life: float) -> NDArray[np.float64]:
        return self.total(events, events["weight"] * 0.5 ** (events["age"] / half_life))


class Past:
    """A project's changes as arrays, from which those of any commit's ancestors are taken quickly.

    Which of them were fixes is asked of the judge of that time.
    """

    def __init__(self, judge: Judge) -> None:
        self.judge, self.facts = judge, judge.facts
        self.times = np.array([days(commit.committed) for commit in self.facts.commits])
        self._behind: dict[int, NDArray[np.bool_]] = {}
        self.judge_at = lru_cache(1)(self._judge_at)
        self.fix_commits = cache(self._fix_commits)
        self.as_release = cache(self._as_release)

    def behind(self, commit: int) -> NDArray[np.bool_]:
        """Which commits this one holds, itself included."""
        if commit not in self._behind:
            held = self.facts.graph.containment([self.facts.commits[commit].hash])
            self._behind[commit] = np.array(held, bool)
        return self._behind[commit]

    def behind_previous(self, release: Release) -> NDArray[np.bool_]:
        """Which commits the previous line's first release holds."""
        for other in self.facts.releases:
            if other.name == release.previous:
                return self.behind(self.facts.graph.position[other.commit])
        return np.zeros(len(self.times), bool)

    @cached_property
    def authors(self) -> list[Person]:
        """Of each commit."""
        rows = self.facts.rows("select name, email, person, is_bot from people where project = ?")
        people = {(name, email): Person(*person) for name, email, *person in rows}
        return [people[commit.author_name, commit.author_email] for commit in self.facts.commits]

    @cached_property
    def developers(self) -> list[str | None]:
        """Each commit's author, unless that is a bot."""
        return [None if author.is_bot else author.name for author in self.authors]

    def changes(self, commit: int) -> pd.DataFrame:
        """The changes that a commit holds, parents first."""
        held, files = self.behind(commit), self.stored["file"].to_numpy(copy=True)
        for fresh, (copy, rows) in enumerate(self.copies, files.max(initial=0) + 1):
            if copy.is_unfinished(held.__getitem__):
                files[rows] = fresh
        changes = self._events[held[self._events["commit"]]]
        return changes.assign(file=files[changes.index])

    def _judge_at(self, commit: int, moment: float) -> Judge:
        return self.judge.at(commit, from_epoch(round(moment * 86400)))

    def _fix_commits(self, commit: int, moment: float, by_issues: bool) -> pd.DataFrame:
        """A row for each `commit` and `bug` that it was known by then to be made for."""
        judge = self.judge_at(commit, moment)
        made_for = (judge if by_issues else judge.without_issues()).finder.made_for
        rows = [(made, bug) for bug, commits in made_for.items() for made in commits]
        fixes = pd.DataFrame(rows, columns=["commit", "bug"])
        return fixes.astype({"commit": int, "bug": "category"})

    def _as_release(self, commit: int, release: Release | None) -> Release:
        """Any commit, in the form in which the judge can label its files."""
        if release and release.studied:
            return release
        made = self.facts.commits[commit]
        release = release or Release(made.hash, -1, "", "", made.hash, made.committed[:10], None)
        changes = self._events[self.behind(commit)[self._events["commit"]]]
        last = changes.drop_duplicates("path", keep="last").query("kind != 'D'")
        pairs = zip(last["path"].tolist(), last["file"].tolist(), strict=True)
        files = [File(path, file_id, "", "", False, False) for path, file_id in pairs]
        self.facts.whole.add_files(release, files)
        return release

    def known(self, commit: int, moment: float, paths: Sequence[str], *, by_issues: bool) -> Known:
        """The past of the files at these paths. Without `by_issues`, git alone tells the fixes."""
        changes = self.changes(commit)
        named = pd.Index(paths).get_indexer(changes["path"].cat.categories)
        own, ids = named[changes["path"].cat.codes], changes["file"].to_numpy()
        last = pd.DataFrame({"row": own, "file": ids})[own >= 0].drop_duplicates("row", keep="last")
        files, rows = np.full(len(paths) + 1, -1), np.full(ids.max(initial=0) + 1, -1)
        files[last["row"]], rows[last["file"]] = last["file"], last["row"]
        # Two branches can leave one file under two paths; then the path decides.
        changes = changes.assign(
            row=np.where(files[own] == ids, own, rows[ids]),
            age=np.maximum(moment - self.times[changes["commit"]], 0),
        )
        changes = changes[changes["row"] >= 0]
        commits = self.fix_commits(commit, moment, by_issues)
        is_fix = np.bincount(commits["commit"], minlength=len(self.times))[changes["commit"]] > 0
        edits = changes[is_fix & changes["is_edit"] & (changes["kind"] != "A")]
        fixes = edits.merge(commits, on="commit").drop_duplicates(["row", "bug"], keep="last")
        return Known(paths, files[:-1], changes[~changes["is_merge"]], fixes)

    @cached_property
    def stored(self) -> pd.DataFrame:
        """Every change to a source file, parents first."""
        changes = frame(self.facts.db, _CHANGES, self.facts.project.key).astype(_TYPES)
        changes = changes.sort_values("commit", kind="stable", ignore_index=True)
        size = changes.groupby("commit")["is_edit"].transform("sum")
        return changes.assign(weight=np.sqrt(LARGE_COMMIT / size.clip(lower=LARGE_COMMIT)))

    def size(self, commit: int, path: str, blob: str) -> int:
        """The lines of a file that a commit holds."""
        if blob not in self._sizes:
            lines = self.facts.lines
            self._sizes[blob] = lines.cache.recall(
                "lengths", f"{blob} {path}", lambda: len(lines.at(commit, path, blob).lines)
            )
        return self._sizes[blob]

    @cached_property
    def _sizes(self) -> dict[str, int]:
        """Those that follow from counting the lines added and deleted, which is nearly all."""
        sizes, changes = {"": 0}, self.stored.dropna(subset="added")
        columns = changes["old_blob"], changes["blob"], changes["added"] - changes["deleted"]
        for old, blob, growth in zip(*(column.tolist() for column in columns), strict=True):
            if blob not in sizes and old in sizes:
                sizes[blob] = sizes[old] + int(growth)
        return sizes

    @cached_property
    def _events(self) -> pd.DataFrame:
        return self.events(self.stored)

    def events(self, stored: pd.DataFrame) -> pd.DataFrame:
        """What is kept of the stored changes, under the same index."""
        return stored[_EVENT].fillna({"added": 0})

    @cached_property
    def copies(self) -> list[tuple[Copy, NDArray[np.intp]]]:
        """The first half of each move in two steps, with the rows of the copy's own changes."""
        copies, changes = self.facts.whole.shared(read_copies), self.stored
        touching = changes[changes["file"].isin({copy.file_id for copy in copies})]
        places = touching.groupby(["file", "path"], observed=True).indices
        commits, found = changes["commit"].to_numpy(), []
        for copy in copies:
            rows = touching.index.to_numpy()[places[copy.file_id, copy.path]]
            found.append((copy, rows[commits[rows] >= copy.commit]))
        return found
