"""Clues from the earlier changes of a fix's files: to the same words, or that the fix undoes."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache, partial
from itertools import islice

from labeling.facts import Facts
from labeling.tracing.clues import Clues
from labeling.tracing.fix import Fix, Part
from labeling.tracing.pickaxe import Pickaxe, Removal
from labeling.tracing.spots import Spot
from miner.code.blocks import guarded_names
from miner.code.likeness import likeness, unstyled, words

_RECENT = 6  # changes of each file that are suspects on that ground alone
_COMMON = 8  # a word or line that more changes of its file touch says nothing
_MOST_TESTS = 10
_SHORTEST_LINE = 8
_EDGE = 2  # lines on each side of a spot beside which removed code is looked for


class History:
    def __init__(self, facts: Facts) -> None:
        self._facts = facts
        self._pickaxes = lru_cache(192)(partial(Pickaxe, facts.lines))

    def add(self, clues: Clues, fix: Fix, spots: Sequence[tuple[Part, Spot]]) -> None:
        by_file = defaultdict(list)
        for part, spot in spots:
            by_file[part.change.file_id].append(spot)
            self._add_removals(clues, fix, part, spot, 1 / len(spots))
        for file_id, own in by_file.items():
            pickaxe, share = self._pickaxe(fix, file_id), 1 / len(by_file)
            past = fix.followed(pickaxe.commits)
            _add_words(clues, pickaxe, past, own, share)
            recent = islice(pickaxe.newest_first(past & pickaxe.rewording), _RECENT)
            for rank, commit in enumerate(recent):
                clues["recent_in_file"][commit] += share / (rank + 1)
            for commit in pickaxe.newest_first(past & pickaxe.created):
                clues["created_file"][commit] += share
        self._add_tests(clues, fix)

    def _pickaxe(self, fix: Fix, file_id: int) -> Pickaxe:
        pickaxe = self._pickaxes(file_id)
        pickaxe.read_to(fix.last_followed)
        return pickaxe

    def _add_tests(self, clues: Clues, fix: Fix) -> None:
        tests = [change for _, change in fix.changes(fix.originals, tests=True)][:_MOST_TESTS]
        for change in tests:
            edits = reversed(self._facts.lines.edits(change.file_id))
            earlier = (commit for commit, _ in edits if fix.follows(commit))
            for rank, commit in enumerate(islice(earlier, _RECENT)):
                clues["recent_in_test"][commit] += 1 / (rank + 1) / len(tests)

    def _add_removals(self, clues: Clues, fix: Fix, part: Part, spot: Spot, share: float) -> None:
        """The commits that took code away at this very place, which the fix may be putting back."""
        removals = [r for r in self._removals_at(fix, part, spot) if fix.follows(r.commit)]
        if not removals:
            return
        restored = set(map(unstyled, spot.added)) - set(map(unstyled, spot.hunk.deleted))
        gained = spot.new_words - spot.old_words
        alike: dict[int, float] = {}
        undone = []
        checked = guarded_names(spot.added) - guarded_names(spot.hunk.deleted)
        for commit, lines in removals:
            lost = words(b"\n".join(lines))
            alike[commit] = max(alike.get(commit, 0), likeness(gained, lost))
            is_same = restored and restored <= set(map(unstyled, lines))
            is_guard = checked and set() < guarded_names(lines) <= checked
            if is_same or is_guard:
                undone.append(commit)
        for commit, strength in alike.items():
            clues["removed_here"][commit] += share
            clues["removed_alike"][commit] += share * strength**2
        if undone:
            clues["put_back"][max(undone, key=fix.order)] += share

    def _removals_at(self, fix: Fix, part: Part, spot: Spot) -> Iterable[Removal]:
        removals, old = self._pickaxe(fix, part.change.file_id).removals, spot.hunk.old
        ids = part.before.ids
        above = ids[max(old.start - 1 - _EDGE, 0) : old.start]
        below = ids[old.stop - 1 : old.stop - 1 + _EDGE]
        for line in {*above, *below}:
            for step in self._facts.forms.steps(line):
                yield from removals.get(step.line, ())


def _add_words(
    clues: Clues, pickaxe: Pickaxe, past: int, spots: Sequence[Spot], share: float
) -> None:
    """Each word or line has one vote, which the changes that touched it divide."""

    def vote(clue: str, ballots: Sequence[int]) -> None:
        for edits in ballots:
            count = (edits & past).bit_count()
            if 0 < count <= _COMMON:
                for commit in pickaxe.newest_first(edits & past):
                    clues[clue][commit] += share / count / len(ballots)

    def edits(index: Mapping[bytes, int], names: Iterable[bytes]) -> list[int]:
        return [index.get(name, 0) & past for name in sorted(names)]

    lost = {word for spot in spots for word in spot.old_words - spot.new_words}
    gained = {word for spot in spots for word in spot.new_words - spot.old_words}
    kept = {word for spot in spots for word in spot.new_words & spot.old_words}
    added = {line for spot in spots for line in spot.added if len(line.strip()) >= _SHORTEST_LINE}
    changed = [pickaxe.touching(word) & past for word in sorted(lost | gained)]
    rare = [found for found in changed if 0 < found.bit_count() <= _COMMON]
    vote("undone_lines", [pickaxe.deleting(line) for line in sorted(added)])
    vote("brought_lost", edits(pickaxe.bringing, lost))
    vote("dropped_gained", edits(pickaxe.dropping, gained))
    vote("touched_changed", changed)
    vote("touched_kept", [pickaxe.touching(word) for word in sorted(kept)])
    vote("first_with_name", [found & -found for found in rare])
    vote("last_with_name", [1 << found.bit_length() - 1 for found in rare])
