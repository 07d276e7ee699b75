"""Clues from the earlier changes of a fix's files: to the same names, or that the fix undoes."""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from functools import lru_cache, partial
from itertools import islice

from labeling.facts import Facts
from labeling.tracing.clues import Clues
from labeling.tracing.fix import Fix, Part
from labeling.tracing.pickaxe import Pickaxe
from labeling.tracing.spots import Spot

_RECENT = 6  # changes of each file that are suspects on that ground alone
_COMMON = 8  # a name or line that more changes of its file touch says nothing
_MOST_TESTS = 10
_SHORTEST_LINE = 8


class History:
    def __init__(self, facts: Facts) -> None:
        self._facts = facts
        self._pickaxe = lru_cache(512)(partial(Pickaxe, facts.lines))

    def add(
        self,
        clues: Clues,
        fix: Fix,
        spots: Sequence[tuple[Part, Spot]],
        is_suspect: Callable[[int], bool],
    ) -> None:
        by_file = defaultdict(list)
        for part, spot in spots:
            by_file[part.change.file_id].append(spot)
        for file_id, own in by_file.items():
            pickaxe, share = self._pickaxe(file_id), 1 / len(by_file)
            past = sum(1 << at for at, commit in enumerate(pickaxe.commits) if is_suspect(commit))
            _add_names(clues, pickaxe, past, own, share)
            for rank, commit in enumerate(
                islice(pickaxe.newest_first(past & pickaxe.rewording), _RECENT)
            ):
                clues["recent_in_file"][commit] += share / (rank + 1)
                clues["last_in_file"][commit] += share * (rank == 0)
            for name, edits in (
                ("created_file", pickaxe.created),
                ("no_names", ~pickaxe.rewording),
            ):
                for commit in pickaxe.newest_first(past & edits):
                    if name == "created_file" or any(commit in found for found in clues.values()):
                        clues[name][commit] += share
        suspects = {commit for found in clues.values() for commit in found}
        for file_id in by_file:
            for commit in suspects.intersection(self._pickaxe(file_id).commits):
                clues["same_files"][commit] += 1 / len(by_file)
        tests = {change.file_id for _, change in fix.changes(fix.originals, tests=True)}
        for file_id in sorted(tests)[:_MOST_TESTS]:
            earlier = (c for c, _ in reversed(self._facts.lines.edits(file_id)) if is_suspect(c))
            for rank, commit in enumerate(islice(earlier, _RECENT)):
                clues["recent_in_test"][commit] += 1 / (rank + 1) / min(len(tests), _MOST_TESTS)


def _add_names(
    clues: Clues, pickaxe: Pickaxe, past: int, spots: Sequence[Spot], share: float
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
    changed = edits(pickaxe.touching, lost | gained)
    vote("undone_lines", [pickaxe.deleting(line) for line in sorted(added)])
    vote("brought_lost", edits(pickaxe.bringing, lost))
    vote("dropped_gained", edits(pickaxe.dropping, gained))
    vote("brought_gained", edits(pickaxe.bringing, gained))
    vote("touched_changed", changed)
    vote("touched_kept", edits(pickaxe.touching, kept))
    vote("first_with_name", [found & -found for found in changed if found.bit_count() <= _COMMON])
    rare = (found for found in changed if 0 < found.bit_count() <= _COMMON)
    vote("last_with_name", [1 << found.bit_length() - 1 for found in rare])
