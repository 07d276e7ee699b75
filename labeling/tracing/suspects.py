"""The commits that may have brought a bug, with the clues for each."""

from functools import cache
from typing import NamedTuple

from labeling.facts import Facts
from labeling.tracing.citations import ticket
from labeling.tracing.clues import Clues, no_clues
from labeling.tracing.clues.blame import Blame
from labeling.tracing.clues.circumstances import Circumstances
from labeling.tracing.clues.history import History
from labeling.tracing.fix import Fix

_MOST_SPOTS = 8  # hunks of one fix that are read; a larger fix is sampled evenly
_NEWEST_OF = ("deleted_last", "beside_first", "touched_changed")
_OLDEST_OF = ("deleted_first", "beside_first", "faulty_words")
_WHOLE = 0.99
_WHOLE_OF = ("faulty_words", "undone_lines")
# The clues that a commit has only by changing what the code at the fix does.
_OWN_WORK = (
    *("deleted_first", "deleted_edited", "beside_first", "beside_edited"),
    *("near_first", "near_edited", "opener_first", "sound_form", "removed_here", "undone_lines"),
)


class Suspects(NamedTuple):
    commits: list[int]  # oldest first
    clues: Clues
    tickets: dict[int, str | None]  # what each was made for
    is_certain: bool  # whether the fix blames them, and so one must be right
    undone: int | None = None  # the one whose edit the fix takes back, if that is all it does


class Search:
    def __init__(self, facts: Facts) -> None:
        self._facts = facts
        self._history, self._circumstances = History(facts), Circumstances(facts)
        self._ticket = cache(lambda commit: ticket(facts.commits[commit].message))
        self._changes_product = cache(self._read_changes_product)

    def suspects(self, fix: Fix, said: str) -> Suspects:
        """`said` is what the fix and its issue say, or as much of that as is to be read."""
        clues = no_clues()
        self._circumstances.add_cited(clues, fix, said)
        if len(clues["blamed_commit"]) != 1:
            self._add_from_code(clues, fix)
        blamed = clues["blamed_commit"].keys() or clues["blamed_issue"].keys()
        commits = sorted(blamed or self._uncleared(fix, clues), key=fix.order)
        if len(commits) > 1 or not blamed:
            _add_standing(clues, commits)
            self._circumstances.add(clues, fix, commits, said)
        tickets = {commit: self._ticket(commit) for commit in commits}
        shares = (*clues["undone_in_place"].items(), *clues["put_back"].items())
        undone = {commit for commit, share in shares if share > _WHOLE}
        last_undone = max(undone.intersection(commits), key=fix.order, default=None)
        return Suspects(commits, clues, tickets, bool(blamed), last_undone)

    def _add_from_code(self, clues: Clues, fix: Fix) -> None:
        spots = [(part, spot) for part in fix.parts for spot in part.spots]
        spots = spots[:: len(spots) // _MOST_SPOTS + 1]
        blame = Blame(clues, self._facts, fix)
        for part, spot in spots:
            blame.add(part, spot, 1 / len(spots))
        self._history.add(clues, fix, spots)
        for clue in _OWN_WORK:
            clues["own_work"].update(dict.fromkeys(clues[clue], 1.0))

    def _uncleared(self, fix: Fix, clues: Clues) -> set[int]:
        """A commit cannot have brought a bug by restyling or moving code, or through tests."""
        found = set(filter(fix.follows, set[int]().union(*clues.values())))
        own_work = clues["own_work"].keys()
        cited = {*clues["named_commit"], *clues["named_issue"]}
        found -= clues["moved"].keys() - own_work - cited
        if not fix.is_in_tests:
            found = {c for c in found if c in own_work or self._changes_product(c)}
        # An ignored commit that wrote the code, and changed none, has nobody to pass the blame to.
        return found - self._facts.ignored or found

    def _read_changes_product(self, commit: int) -> bool:
        facts = self._facts
        edits = (c for c in facts.lines.changes(commit) if c.edited and facts.is_product(c))
        return any(not facts.lines.changes_only_tests(commit, change) for change in edits)


def _add_standing(clues: Clues, commits: list[int]) -> None:
    """Which suspect is the newest, the oldest or the only one to have a clue."""
    for clue in _NEWEST_OF:
        for commit in [commit for commit in commits if commit in clues[clue]][-1:]:
            clues[f"newest_{clue}"][commit] = 1
    for clue in _OLDEST_OF:
        for commit in [commit for commit in commits if commit in clues[clue]][:1]:
            clues[f"oldest_{clue}"][commit] = 1
    for clue in _WHOLE_OF:
        for commit, share in clues[clue].items():
            clues[f"only_{clue}"][commit] = share > _WHOLE
