"""What a ranking knows of each file of a commit. docs/predict.md gives the definitions."""

from collections.abc import Iterable, Sequence
from itertools import takewhile
from posixpath import dirname, splitext

import numpy as np
import pandas as pd

from experiments.prediction.code import Shape, shape
from experiments.prediction.points import HORIZON, Point
from labeling.datasets.history import history_metrics
from labeling.datasets.past import Known, Past
from labeling.judging.judge import Judge
from miner.git.contents import read_blobs
from miner.git.repository import Repository
from miner.history.paths import PathRules
from miner.history.snapshots import File, list_files
from miner.lines.edited import edited_code

_EVEN = 3  # fixes that pull a folder's rate towards the project's
_COUNTS = "edited code"  # their kind in the cache
_Edit = tuple[str, int, str, str]  # a path, a commit, and the blobs before and after


class CodePast(Past):
    """A past in which only changes to code count: not comments, imports or layout."""

    def events(self, stored: pd.DataFrame) -> pd.DataFrame:
        events, facts = super().events(stored), self.facts
        is_test = events["path"].map(facts.path_rules.is_test).to_numpy(bool)
        is_ranked = self.judge.rules.keep_tests | ~is_test
        wanted = events["is_edit"] & is_ranked
        counts = np.full((len(events), 2), np.nan)
        # New files hold most of the lines, and are code whatever else they have.
        read = wanted & (events["kind"] != "A")
        edits = stored.loc[read, ["path", "commit", "old_blob", "blob"]].to_numpy().tolist()
        cache = facts.lines.cache
        by_file = sorted(edit for edit in edits if not cache.has(_COUNTS, _key(self.judge, edit)))
        self.judge.ahead.do(f"Reading the changes of {facts.project.key}", by_file, _counts)
        counts[read] = np.reshape([_counts(self.judge, edit) for edit in edits], (-1, 2))
        events = events.assign(
            is_edit=wanted & (counts.sum(axis=1) != 0),
            added=np.where(np.isnan(counts[:, 0]), events["added"], counts[:, 0]),
            is_tested=events["commit"].isin(events["commit"][is_test & events["is_edit"]]),
        )
        # The others still tell which file is at a path.
        return events[events["is_edit"] | (is_ranked & (events["kind"] != "M"))]


def _counts(judge: Judge, edit: _Edit) -> list[float]:
    """How many lines of code a change adds and deletes, if its lines are stored."""
    lines, (path, commit, _, _) = judge.facts.lines, edit

    def count() -> list[float]:
        change = next((c for c in lines.changes(commit) if c.path == path), None)
        if not change or not lines.hunks(change):
            return [np.nan, np.nan]
        deleted, added = edited_code(lines, commit, change, tests=judge.rules.keep_tests)
        return [len(added), len(deleted)]

    return lines.cache.recall(_COUNTS, _key(judge, edit), count)


def _key(judge: Judge, edit: _Edit) -> str:
    path, _, old_blob, blob = edit
    return f"{old_blob} {blob} {splitext(path)[1]} {judge.rules.keep_tests}"


class Features:
    def __init__(self, judge: Judge, repository: Repository) -> None:
        self.past, self.repository = CodePast(judge), repository
        self._paths = PathRules(judge.facts.project)
        self._files: dict[str, list[File]] = {}
        self._shapes: dict[str, Shape] = {}
        self._tables: dict[tuple[Point, bool], pd.DataFrame] = {}

    def read(self, commits: Iterable[str]) -> None:
        """List and measure these commits' files. Versions of a file are cheapest read together."""
        judge, wanted = self.past.judge, [c for c in dict.fromkeys(commits) if c not in self._files]
        studied = {r.commit: r for r in judge.facts.releases if r.studied and r.commit in wanted}
        listed = {commit: judge.facts.files(release) for commit, release in studied.items()}
        others = [commit for commit in wanted if commit not in studied]
        listed |= zip(others, list_files(self.repository, self._paths, others), strict=True)
        versions = set()
        for commit, files in listed.items():
            self._files[commit] = [file for file in files if not judge.leaves_out(file)]
            versions |= {(file.path.rpartition("/")[2], file) for file in self._files[commit]}
        endings = {f.blob: f.extension for _, f in sorted(versions) if f.blob not in self._shapes}
        cache, keys = judge.facts.lines.cache, {b: f"{b} {ending}" for b, ending in endings.items()}
        unknown = [blob for blob, key in keys.items() if not cache.has("shapes", key)]
        for blob, content in read_blobs(self.repository, unknown):
            cache.put("shapes", keys[blob], shape(content, endings[blob]))
        for blob, key in keys.items():
            if counts := cache.get("shapes", key):
                self._shapes[blob] = Shape(*counts)

    def files(self, commit: str) -> list[File]:
        """Those that are ranked."""
        if commit not in self._files:
            self.read([commit])
        return self._files[commit]

    def table(self, point: Point, *, by_issues: bool) -> pd.DataFrame:
        """A row for each file, indexed by path."""
        if (point, by_issues) not in self._tables:
            self._tables[point, by_issues] = self.with_new(point, [], by_issues=by_issues)
        return self._tables[point, by_issues]

    def with_new(self, point: Point, new: Sequence[File], *, by_issues: bool) -> pd.DataFrame:
        """The same, as if a commit had just added these files too."""
        files = [*self.files(self.past.facts.commits[point.commit].hash), *new]
        paths = [file.path for file in files]
        known = self.past.known(point.commit, point.moment, paths, by_issues=by_issues)
        shapes = [self._shapes.get(file.blob, (0, 0, 0, 0)) for file in files]
        table = pd.DataFrame(shapes, paths, Shape._fields, dtype=int).join(_history(known))
        fresh = table.index[len(files) - len(new) :]
        table.loc[fresh, ["past_changes", "changes_90", "changes_365", "year_changes"]] = 1
        table.loc[fresh, "added_90"] = table.loc[fresh, "lines"]
        folders = np.array(list(map(dirname, paths)), object)
        return table.assign(
            module_fix_rate=_fix_rate(table, _modules(paths)),
            folder_fix_rate=_fix_rate(table, folders),
        )


def _modules(paths: Sequence[str]) -> np.ndarray:
    """Each file's highest folder that not all of the files share."""
    folders = [path.split("/")[:-1] for path in paths]
    levels = zip(*folders, strict=False)
    shared = len(list(takewhile(lambda names: len(set(names)) == 1, levels)))
    return np.array(["/".join(folder[: shared + 1]) for folder in folders], object)


def _history(known: Known) -> pd.DataFrame:
    edits, fixes = known.changes[known.changes["is_edit"]], known.fixes
    return history_metrics(known).assign(
        file=known.files,
        tested_365=known.faded(edits[edits["is_tested"]], 365),
        added_90=known.total(edits, edits["added"] * 0.5 ** (edits["age"] / 90)),
        # Plain counts, for people and for the simple rule.
        year_fixes=known.total(fixes, fixes["age"] <= 365),
        horizon_fixes=known.total(fixes, fixes["age"] <= HORIZON),
        year_changes=known.total(edits, edits["age"] <= 365),
        quarter_added=known.total(edits, edits["added"] * (edits["age"] <= 90)),
    )


def _fix_rate(table: pd.DataFrame, groups: np.ndarray) -> np.ndarray:
    """The log of a group's fixes over those that its share of the code would give it."""
    group = pd.factorize(groups)[0]
    had, code = (np.bincount(group, table[name].to_numpy(float)) for name in ("fixes_365", "code"))
    due = had.sum() * code / max(code.sum(), 1)
    return np.asarray(np.log((had + _EVEN) / (due + _EVEN))[group])
