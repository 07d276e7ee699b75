"""The fourteen change metrics of Kamei et al. (TSE 2013), from each commit and its ancestors."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from math import log2
from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from labeling.datasets.past import Past
from labeling.tracing.keys import TraceKeys
from miner.store.cache import digest

CHANGE_METRICS = (
    *("ns", "nd", "nf", "entropy"),
    *("la", "ld", "lt", "fix"),
    *("ndev", "age", "nuc"),
    *("exp", "rexp", "sexp"),
)

Held = NDArray[np.bool_]  # for each commit


class _Change(NamedTuple):
    row: int  # in `Past.stored`
    file: int
    path: str
    old_path: str
    old_blob: str
    added: int
    deleted: int


def change_metrics(past: Past) -> pd.DataFrame:
    """A row for each commit, in the graph's order. A merge changes nothing of its own."""
    facts, commits = past.facts.whole, range(len(past.facts.commits))
    key = digest(facts.shared(TraceKeys).of_everything(), past.authors)
    rows = facts.lines.cache.recall_latest("change metrics", key, lambda: _from_history(past))
    table = pd.DataFrame(rows, columns=[name for name in CHANGE_METRICS if name != "fix"])
    table["fix"] = [_is_fix(past, commit) for commit in commits]
    return table[list(CHANGE_METRICS)].round(6)


def _from_history(past: Past) -> Sequence[Sequence[float]]:
    """The metrics that no rule changes."""
    facts, stored = past.facts, past.stored
    stored = stored[~stored["is_merge"]].fillna({"added": 0, "deleted": 0})
    changes: defaultdict[int, list[_Change]] = defaultdict(list)
    columns = ["commit", "file", "path", "old_path", "old_blob", "added", "deleted"]
    for row, commit, file, path, old, blob, *lines in stored[columns].itertuples(name=None):
        old_path = old if isinstance(old, str) else path
        changes[commit].append(_Change(row, file, path, old_path, blob, *map(int, lines)))
    files, authors, rows = _FileHistory(past), _Experience(past, changes), []
    for commit, held in enumerate(_ancestors(facts.graph.parents)):
        own = changes[commit]
        sizes = [
            past.size(facts.graph.parents[commit][0], c.old_path, c.old_blob)
            for c in own
            if c.old_blob
        ]
        rows.append(
            (
                *_diffusion(own),
                sum(change.added for change in own),
                sum(change.deleted for change in own),
                sum(sizes) / max(len(own), 1),
                *files.metrics(commit, own, held),
                *authors.metrics(commit, own, held),
            )
        )
    return rows


def _ancestors(parents: Sequence[Sequence[int]]) -> Iterator[Held]:
    """Each commit's, in turn. They are kept only until its last child has been reached."""
    waiting = Counter(parent for own in parents for parent in own)
    kept: dict[int, Held] = {}
    for commit, own in enumerate(parents):
        held = np.zeros(len(parents), bool)
        for parent in own:
            waiting[parent] -= 1
            held |= kept[parent] if waiting[parent] else kept.pop(parent)
            held[parent] = True
        if waiting[commit]:
            kept[commit] = held
        yield held


def _subsystems(changes: Sequence[_Change]) -> set[str]:
    return {change.path.partition("/")[0] if "/" in change.path else "" for change in changes}


def _diffusion(changes: Sequence[_Change]) -> tuple[int, int, int, float]:
    lines = [change.added + change.deleted for change in changes]
    total, folders = sum(lines), {change.path.rpartition("/")[0] for change in changes}
    entropy = sum((n / total * log2(total / n) for n in lines if n), 0.0)
    return len(_subsystems(changes)), len(folders), len(changes), entropy


def _is_fix(past: Past, commit: int) -> bool:
    """By the reported types of the issues that it cites and that existed, or else by its words."""
    facts, made = past.facts.whole, past.facts.commits[commit].committed
    cited = [facts.issues[key] for key in facts.keys.get(commit, ()) if key in facts.issues]
    keys = {issue.key for issue in cited if issue.created <= made}
    if keys and past.judge.finder.by_issues:
        return not keys.isdisjoint(facts.reported_bugs)
    return past.judge.finder.reads_as_fix(commit)


class _FileHistory:
    def __init__(self, past: Past) -> None:
        own = past.stored[~past.stored["is_merge"]]
        self._past, self._commits = past, past.stored["commit"].to_numpy()
        self._rows = {file: rows.to_numpy() for file, rows in own.groupby("file").groups.items()}
        self._developers = pd.factorize(np.array(past.developers, object))[0]
        self._copies = defaultdict(list)
        for copy, rows in past.copies:
            self._copies[copy.file_id].append((copy, rows))

    def metrics(self, commit: int, own: Sequence[_Change], held: Held) -> tuple[int, float, int]:
        earlier = [found for change in own if len(found := self._earlier(change, held))]
        if not earlier:
            return 0, 0.0, 0
        times, lasts = self._past.times, [commits[-1] for commits in earlier]
        developers = np.unique(self._developers[np.concatenate(earlier)])
        idle = np.maximum(times[commit] - times[lasts], 0)
        return int((developers >= 0).sum()), idle.sum() / len(own), len(set(lasts))

    def _earlier(self, change: _Change, held: Held) -> NDArray[np.intp]:
        rows = self._rows[change.file]
        for copy, own in self._copies.get(change.file, ()):
            if not held[copy.deleting].any():
                rows = rows[np.isin(rows, own) == (change.row in own)]
        commits: NDArray[np.intp] = self._commits[rows]
        return commits[held[commits]]


class _Experience:
    def __init__(self, past: Past, changes: dict[int, list[_Change]]) -> None:
        made = defaultdict(list)
        for commit, parents in enumerate(past.facts.graph.parents):
            for part in (None, *_subsystems(changes[commit])) if len(parents) < 2 else ():
                made[past.authors[commit].name, part].append(commit)
        self._past, self._made = past, {key: np.array(commits) for key, commits in made.items()}

    def metrics(self, commit: int, own: Sequence[_Change], held: Held) -> tuple[int, float, int]:
        times, author = self._past.times, self._past.authors[commit].name

        def earlier(part: str | None) -> NDArray[np.intp]:
            commits: NDArray[np.intp] = self._made.get((author, part), np.zeros(0, int))
            return commits[held[commits]]

        years = np.maximum(times[commit] - times[earlier(None)], 0) // 365
        nearby = {other for part in _subsystems(own) for other in earlier(part).tolist()}
        return len(years), (1 / (years + 1)).sum(), len(nearby)
