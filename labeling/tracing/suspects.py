"""The commits that may have brought a bug, with the clues for each."""

from functools import cache

from labeling.facts import Facts
from labeling.tracing.clues import Clues, no_clues
from labeling.tracing.clues.blame import add_blame
from labeling.tracing.clues.circumstances import Circumstances
from labeling.tracing.clues.history import History
from labeling.tracing.fix import Fix
from labeling.tracing.references import References

_MOST_SPOTS = 30  # hunks of one fix that are read; a larger fix is sampled evenly


class Suspects:
    def __init__(self, facts: Facts) -> None:
        self._facts = facts
        self.references = References(facts.commits)
        self._history = History(facts)
        self._circumstances = Circumstances(facts, self.references)

    def of(self, fix: Fix, key: str | None, *, messages: bool) -> tuple[list[int], Clues]:
        """Without `messages`, what the fix and its issue say is not read."""
        graph, clues = self._facts.graph, no_clues()
        bases = [parent for commit in fix.originals[::-1] for parent in graph.parents[commit][:1]]

        @cache
        def is_suspect(commit: int) -> bool:
            return commit not in fix.own and any(graph.contains(base, commit) for base in bases)

        spots = [(part, spot) for part in fix.parts for spot in part.spots]
        spots = spots[:: len(spots) // _MOST_SPOTS + 1]
        add_blame(clues, self._facts, spots)
        if messages:
            self._circumstances.add_named(clues, fix, key, is_suspect)
        self._history.add(clues, fix, spots, is_suspect)
        suspects = sorted(filter(is_suspect, {c for found in clues.values() for c in found}))
        if suspects:
            self._circumstances.add(clues, fix, key, suspects)
        if messages:
            self._circumstances.add_words(clues, fix, key, suspects)
        return suspects, clues
