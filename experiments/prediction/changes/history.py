"""A project's earlier changes, as far as a change can know them: only its ancestors.

Nothing here is read before it is asked for, so rating one change reads only the recent ones.
"""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cache, cached_property
from itertools import islice

from experiments.prediction.changes.edits import Edit, product_changes, read_edit
from labeling.classification.fix_prediction import fix_probability
from labeling.classification.model import THRESHOLD
from labeling.datasets.past import days
from labeling.judging.judge import Judge
from miner.git.diffs import Change
from miner.store.cache import digest

RECENT = 500  # changes to code, among which the next one is ranked
_YEAR = 365  # days

Features = dict[str, int]


class History:
    def __init__(self, judge: Judge) -> None:
        self.judge, self.facts = judge, judge.facts
        self.facts.require_lines("Rating a change")
        self.times = [days(commit.committed) for commit in self.facts.commits]
        self.edit, self.features = cache(self._edit), cache(self._features)
        self._reads_as_fix, self._fixes_in = cache(self._read_message), cache(self._list_fixes)

    def _edit(self, commit: int) -> Edit:
        return stored_edit(self.judge, commit)

    def _features(self, commit: int) -> Features:
        parents = self.facts.graph.parents[commit]
        changes, moment = self.facts.changes(commit), self.times[commit]
        return self.describe(self.edit(commit), changes, parents[0] if parents else None, moment)

    def describe(
        self, edit: Edit, changes: Sequence[Change], parent: int | None, moment: float
    ) -> Features:
        """What the model sees of a change that is made on top of `parent`."""
        fixes = 0 if parent is None else self._recent_fixes(changes, parent, moment)
        return edit._asdict() | {"recent_fixes": fixes}

    def recent(self, tip: int) -> list[int]:
        """The latest changes to code that a commit holds, itself included. Oldest first."""
        held = self.facts.graph.behind([self.facts.commits[tip].hash])
        latest = filter(self.has_code, sorted(held, key=self._place, reverse=True))
        return list(islice(latest, RECENT))[::-1]

    def recent_before_each(self) -> Iterator[tuple[int, list[int]]]:
        """Each commit with the `recent` changes of its parents, without a search for each."""
        graph = self.facts.graph
        held: dict[int, list[int]] = {}
        last_child = {parent: at for at, parents in enumerate(graph.parents) for parent in parents}
        for commit, parents in enumerate(graph.parents):
            before: list[int] = held[parents[0]] if parents else []
            if len(parents) > 1:
                before = self._latest({other for parent in parents for other in held[parent]})
            yield commit, before
            held[commit] = self._latest([*before, commit]) if self.has_code(commit) else before
            for parent in set(parents):
                if last_child[parent] == commit:
                    del held[parent]

    def count_fixes(self, commits: Sequence[int]) -> int:
        return sum(map(self._reads_as_fix, commits))

    def has_code(self, commit: int) -> bool:
        """Whether it adds or deletes a line of the product's code."""
        return len(self.facts.graph.parents[commit]) < 2 and self.edit(commit).has_code

    def _latest(self, commits: Iterable[int]) -> list[int]:
        return sorted(commits, key=self._places.__getitem__)[-RECENT:]

    def _place(self, commit: int) -> tuple[float, int, str]:
        """Not its position in the graph, which later commits could alter."""
        return self.times[commit], self.facts.graph.depths[commit], self.facts.commits[commit].hash

    @cached_property
    def _in_order(self) -> list[int]:
        return sorted(range(len(self.times)), key=self._place)

    @cached_property
    def _places(self) -> dict[int, int]:
        return {commit: place for place, commit in enumerate(self._in_order)}

    def _read_message(self, commit: int) -> bool:
        """The model of fixes is asked directly: the finder also draws on later commits."""
        return fix_probability(self.facts.commits[commit].message) >= THRESHOLD

    def _recent_fixes(self, changes: Sequence[Change], parent: int, moment: float) -> int:
        """The fixes that changed any of these files in the year before."""
        paths = {c.renamed_from or c.path for c in product_changes(self.judge, changes)}
        found: set[int] = set()
        for year in range(int(moment // _YEAR) - 1, int(moment // _YEAR) + 1):
            fixes = self._fixes_in(year)
            found.update(fix for path in paths & fixes.keys() for fix in fixes[path])
        recent = (fix for fix in found if moment - _YEAR <= self.times[fix] <= moment)
        return sum(self.facts.graph.contains(parent, fix) for fix in recent)

    def _list_fixes(self, year: int) -> dict[str, list[int]]:
        """By path, the commits that read as fixes in one stretch of 365 days since 1970."""
        start, stop = (
            bisect_left(self._in_order, float(edge * _YEAR), key=self.times.__getitem__)
            for edge in (year, year + 1)
        )
        found = defaultdict(list)
        for commit in self._in_order[start:stop]:
            if len(self.facts.graph.parents[commit]) == 1:
                changes = product_changes(self.judge, self.facts.changes(commit))
                for change in changes if changes and self._reads_as_fix(commit) else ():
                    found[change.path].append(commit)
        return found


def stored_edit(judge: Judge, commit: int) -> Edit:
    """A mined commit's, from the cache."""
    facts = judge.facts
    key = digest(facts.commits[commit].hash, judge.rules, facts.project)
    counts = facts.lines.cache.recall("edits", key, lambda: read_edit(judge, facts.lines, commit))
    return Edit(*counts)
