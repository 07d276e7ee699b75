"""The commits that may have brought a bug, with the clues for each."""

from functools import cache
from typing import NamedTuple

from labeling.facts import Facts
from labeling.tracing.citations import ticket
from labeling.tracing.clues import Clues, no_clues
from labeling.tracing.clues.blame import add_blame
from labeling.tracing.clues.circumstances import Circumstances
from labeling.tracing.clues.history import History
from labeling.tracing.fix import Fix

_MOST_SPOTS = 20  # hunks of one fix that are read; a larger fix is sampled evenly
_NEWEST_OF = ("deleted", "faulty_tokens", "beside_added", "near", "touched_changed")
_WHOLE = 0.99
_WHOLE_OF = ("faulty_tokens", "undone_lines")
_OWN_WORK = (
    *("deleted", "rewritten", "sound_form", "beside_added", "near", "function", "undone_lines"),
    *("named_commit", "named_issue"),
)


class Lineup(NamedTuple):
    commits: list[int]  # oldest first
    clues: Clues
    tickets: dict[int, str | None]  # what each was made for
    has_issue: bool  # whether the fix has one


class Suspects:
    def __init__(self, facts: Facts) -> None:
        self._facts = facts
        self._history, self._circumstances = History(facts), Circumstances(facts)
        self._ticket = cache(lambda commit: ticket(facts.commits[commit].message))

    def of(self, fix: Fix, *, messages: bool) -> Lineup:
        """Without `messages`, what the fix and its issue say is not read."""
        clues, said = no_clues(), fix.said if messages else ""
        spots = [(part, spot) for part in fix.parts for spot in part.spots]
        spots = spots[:: len(spots) // _MOST_SPOTS + 1]
        add_blame(clues, self._facts, fix, spots)
        self._circumstances.add_cited(clues, fix, said)
        self._history.add(clues, fix, spots, said)
        suspects = _narrowed(set(filter(fix.follows, set[int]().union(*clues.values()))), clues)
        for clue in _NEWEST_OF:
            if found := clues[clue].keys() & suspects:
                clues[f"newest_{clue}"][max(found)] = 1
        for clue in _WHOLE_OF:
            for commit, share in clues[clue].items():
                clues[f"only_{clue}"][commit] = share > _WHOLE
        self._circumstances.add(clues, fix, suspects, said)
        has_issue = fix.key is not None and (messages or fix.key in self._facts.issues)
        return Lineup(suspects, clues, {c: self._ticket(c) for c in suspects}, has_issue)


def _narrowed(suspects: set[int], clues: Clues) -> list[int]:
    """What needs no weighing. A fix that blames a commit is believed, and one that only undoes a
    commit shows it. A commit that only reformatted or moved the code is cleared."""
    blamed = clues["blamed_commit"].keys() or clues["blamed_issue"].keys()
    undone = [commit for commit, share in clues["undone_in_place"].items() if share > _WHOLE]
    cleared = set(clues["moved"]).difference(*(clues[clue] for clue in _OWN_WORK))
    return sorted(blamed or undone or suspects - cleared)
