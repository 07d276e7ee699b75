"""Clues from the earlier changes of a fix's files: to the same names, or that the fix undoes."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from functools import lru_cache, partial, reduce
from itertools import islice
from operator import and_

from labeling.facts import Facts
from labeling.tracing.clues import Clues
from labeling.tracing.fix import Fix, Part
from labeling.tracing.pickaxe import Pickaxe
from labeling.tracing.spots import NAME, Spot
from miner.lines.texts import Text

_RECENT = 6  # changes of each file that are suspects on that ground alone
_COMMON = 8  # a name or line that more changes of its file touch says nothing
_MOST_TESTS = 10
_SHORTEST_LINE = 8


class History:
    def __init__(self, facts: Facts) -> None:
        self._facts = facts
        self._pickaxe = lru_cache(512)(partial(Pickaxe, facts.lines))

    def add(self, clues: Clues, fix: Fix, spots: Sequence[tuple[Part, Spot]], said: str) -> None:
        lines = self._facts.lines
        tests = [change for _, change in fix.changes(fix.originals, tests=True)][:_MOST_TESTS]
        mentioned = set(NAME.findall(said.encode(errors="replace")))
        by_file = defaultdict(list)
        for part, spot in spots:
            by_file[part.change.file_id].append(spot)
        for file_id, own in by_file.items():
            pickaxe, share = self._pickaxe(file_id), 1 / len(by_file)
            past = sum(1 << at for at, commit in enumerate(pickaxe.commits) if fix.follows(commit))
            _add_names(clues, pickaxe, past, own, mentioned, share)
            recent = islice(pickaxe.newest_first(past & pickaxe.rewording), _RECENT)
            for rank, commit in enumerate(recent):
                clues["recent_in_file"][commit] += share / (rank + 1)
                if not rank:
                    clues["last_in_file"][commit] += share
            for commit in pickaxe.newest_first(past & pickaxe.created):
                clues["created_file"][commit] += share
        for part, spot in spots:
            if (undone := self._undone(fix, part, spot)) is not None:
                clues["undone_in_place"][undone] += 1 / len(spots)
        for change in tests:
            earlier = (c for c, _ in reversed(lines.edits(change.file_id)) if fix.follows(c))
            for rank, commit in enumerate(islice(earlier, _RECENT)):
                clues["recent_in_test"][commit] += 1 / (rank + 1) / len(tests)

    def _undone(self, fix: Fix, part: Part, spot: Spot) -> int | None:
        """The last commit that deleted, at this very place, all the code that a spot adds."""
        lines, pickaxe = self._facts.lines, self._pickaxe(part.change.file_id)
        if not (
            restored := set(map(bytes.strip, spot.added)) - set(map(bytes.strip, spot.hunk.deleted))
        ):
            return None
        edits = reduce(and_, map(pickaxe.deleting, restored))
        for commit in islice(filter(fix.follows, pickaxe.newest_first(edits)), _RECENT):
            change = pickaxe.changes[commit]
            here = set(_with_edges(part.before, spot.hunk.old))
            for hunk in lines.hunks(change):
                if restored <= set(map(bytes.strip, hunk.deleted)) and here.intersection(
                    _with_edges(lines.after(commit, change), hunk.new)
                ):
                    return commit
        return None


def _with_edges(text: Text, numbers: range) -> Sequence[int]:
    return text.ids[max(numbers.start - 2, 0) : numbers.stop]


def _add_names(
    clues: Clues,
    pickaxe: Pickaxe,
    past: int,
    spots: Sequence[Spot],
    said: set[bytes],
    share: float,
) -> None:
    """Each name or line has one vote, which the changes that touched it divide."""

    def vote(clue: str, ballots: Sequence[int]) -> None:
        for edits in ballots:
            if 0 < (count := (edits & past).bit_count()) <= _COMMON:
                for commit in pickaxe.newest_first(edits & past):
                    clues[clue][commit] += share / count / len(ballots)

    def edits(index: Mapping[bytes, int], names: set[bytes]) -> list[int]:
        return [index.get(name, 0) & past for name in sorted(names)]

    lost = {name for spot in spots for name in spot.old_names - spot.new_names}
    gained = {name for spot in spots for name in spot.new_names - spot.old_names}
    kept = {name for spot in spots for name in spot.new_names & spot.old_names}
    added = {line for spot in spots for line in spot.added if len(line.strip()) >= _SHORTEST_LINE}
    changed = [pickaxe.touching(name) & past for name in sorted(lost | gained)]
    vote("undone_lines", [pickaxe.deleting(line) for line in sorted(added)])
    vote("brought_lost", edits(pickaxe.bringing, lost))
    vote("dropped_gained", edits(pickaxe.dropping, gained))
    vote("brought_gained", edits(pickaxe.bringing, gained))
    vote("touched_changed", changed)
    vote("touched_kept", [pickaxe.touching(name) for name in sorted(kept)])
    vote("first_with_name", [found & -found for found in changed if found.bit_count() <= _COMMON])
    rare = (found for found in changed if 0 < found.bit_count() <= _COMMON)
    vote("last_with_name", [1 << found.bit_length() - 1 for found in rare])
    vote("brought_said", list(filter(None, edits(pickaxe.bringing, said))))
