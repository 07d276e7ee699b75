"""Clues from who wrote, and who edited, the lines that a fix deletes and the lines around them."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from labeling.facts import Facts
from labeling.tracing.clues import Clues
from labeling.tracing.fix import Fix, Part
from labeling.tracing.spots import Spot
from miner.code.blocks import blocks_around, depth, guarded_names
from miner.code.likeness import words, words_at_edit
from miner.code.tokens import read
from miner.lines.forms import Step
from miner.lines.versions import NUMBER_BITS

_MOST_LINES = 8  # of one hunk that are followed back; a longer one is sampled evenly
_MOST_OPENERS = 2
_NEAR = 2  # lines of code on each side
_REACH = 120  # lines on each side in which a function's ends are looked for


class _Past(NamedTuple):
    """How a line came to be what it is."""

    code: bytes
    edits: list[Step]  # newest first; the last one wrote its first form
    movers: list[int]
    bringers: dict[bytes, int]  # the commit that brought each of its words
    is_cut: bool = False  # whether it stops short of the first form


class Blame:
    """The clues of one fix. A group of lines has one vote for each clue, which its lines divide.

    The groups are the lines that a spot has `deleted`, or else those `beside` it; those `near` it;
    and the `opener` of each block that it is in, such as an `if`.
    """

    def __init__(self, clues: Clues, facts: Facts, fix: Fix) -> None:
        self._clues, self._facts, self._fix = clues, facts, fix

    def add(self, part: Part, spot: Spot, share: float) -> None:
        old, text = spot.hunk.old, part.before
        window = range(max(old.start - _REACH, 1), min(old.stop + _REACH, len(text.ids) + 1))
        code = dict(zip(window, read(text.lines, text.ending).uncommented(window), strict=True))
        blocks = blocks_around(code, old.start, _depth(spot, code))
        deleted = spot.deleted[:: len(spot.deleted) // _MOST_LINES + 1]
        groups = (
            (self._add_deleted, deleted),
            (self._add_beside, [] if deleted else spot.neighbours),
            (self._add_near, _near(code, old)),
            (self._add_opener, blocks.openers[:_MOST_OPENERS]),
        )
        pasts = {n: self._past(text.ids[n - 1], code[n]) for _, numbers in groups for n in numbers}
        for add, numbers in groups:
            for number in numbers:
                if pasts[number].edits:
                    add(pasts[number], spot, share / len(numbers))
        self._add_undone([step for n in deleted for step in pasts[n].edits[:-1]], spot, share)
        self._add_function((text.ids[n - 1] for n in blocks.function if code[n]), share)

    def _add_deleted(self, past: _Past, spot: Spot, share: float) -> None:
        """The line's forms from before it had any word that the fix takes out were sound."""
        lost = [word for word in past.bringers if word not in spot.new_words]
        faulty = [past.bringers[word] for word in lost or words_at_edit(past.code, spot.added)]
        _divide(self._clues["faulty_words"], faulty, share)
        if not lost:
            self._clues["lacking_from_first"][past.edits[-1].commit] += share
        elif past.edits[-1].commit not in faulty:
            oldest = max(at for at, step in enumerate(past.edits) if step.commit in faulty)
            for step in past.edits[oldest + 1 :]:
                self._clues["sound_form"][step.commit] += share
            writers = {step.commit for step in past.edits[: oldest + 1]}
            bringers = {word: by for word, by in past.bringers.items() if by in writers}
            past = past._replace(edits=past.edits[: oldest + 1], bringers=bringers, is_cut=True)
        self._add_core("deleted", past, share)
        gained = spot.new_words - spot.old_words
        for step in past.edits:
            if step.dropped & gained:
                restored = len(step.dropped & gained) / len(step.dropped | gained)
                self._clues["restored_words"][step.commit] += share * restored

    def _add_undone(self, edits: Sequence[Step], spot: Spot, share: float) -> None:
        """The last edit that brought all that the spot takes out, and dropped all it puts in."""
        lost, gained = spot.old_words - spot.new_words, spot.new_words - spot.old_words
        for commit in sorted({step.commit for step in edits}, key=self._fix.order, reverse=True):
            own = [step for step in edits if step.commit == commit]
            brought = frozenset[bytes]().union(*(step.brought for step in own))
            dropped = frozenset[bytes]().union(*(step.dropped for step in own))
            if (lost or gained) and lost <= brought and gained <= dropped:
                self._clues["undone_in_place" if gained else "taken_back"][commit] += share
                return

    def _add_beside(self, past: _Past, spot: Spot, share: float) -> None:
        self._add_core("beside", past, share)
        checked = guarded_names(spot.added)
        guarded = [by for word, by in past.bringers.items() if word in checked]
        _divide(self._clues["beside_guarded"], guarded, share)

    def _add_near(self, past: _Past, _: Spot, share: float) -> None:
        self._add_writers("near", past, share)

    def _add_opener(self, past: _Past, spot: Spot, share: float) -> None:
        self._clues["opener_first"][past.edits[-1].commit] += share
        used = spot.new_words | spot.old_words
        shared = [by for word, by in past.bringers.items() if word in used and len(word) > 2]
        _divide(self._clues["opener_shared"], shared, share)

    def _add_writers(self, group: str, past: _Past, share: float) -> None:
        self._clues[f"{group}_first"][past.edits[-1].commit] += share
        for step in past.edits[:-1]:
            self._clues[f"{group}_edited"][step.commit] += share
        _divide(self._clues[f"{group}_words"], past.bringers.values(), share)

    def _add_core(self, group: str, past: _Past, share: float) -> None:
        """A rewrite or an incomplete fix may have kept an older bug, so what lay behind counts."""
        self._add_writers(group, past, share)
        self._clues[f"{group}_last"][past.edits[0].commit] += share
        for commit in past.movers:
            self._clues["moved"][commit] += share
        forms, line = self._facts.forms, past.edits[-1].line
        for clue in () if past.is_cut else ("behind_first", "further_behind_first"):
            firsts = [forms.steps(other)[-1] for other in forms.displaced(line)]
            if not firsts:
                break
            _divide(self._clues[clue], (step.commit for step in firsts), share)
            line = firsts[0].line

    def _add_function(self, lines: Iterable[int], share: float) -> None:
        """Following all of a function's lines back would be slow, so their last writers stand."""
        for edit in {line >> NUMBER_BITS for line in lines}:
            self._clues["function"][self._facts.lines.writer(edit << NUMBER_BITS).commit] += share

    def _past(self, line: int, code: bytes) -> _Past:
        steps = self._facts.forms.steps(line)
        edits = [s for s in steps if not s.keeps_behaviour and self._fix.follows(s.commit)]
        bringers = dict.fromkeys(sorted(words(code)), edits[-1].commit) if edits else {}
        for step in reversed(edits):
            bringers.update(dict.fromkeys(step.brought.intersection(bringers), step.commit))
        movers = [step.commit for step in steps if step.keeps_behaviour]
        return _Past(code, edits, movers, bringers)


def _divide(clue: defaultdict[int, float], commits: Iterable[int], share: float) -> None:
    counts = Counter(commits)
    total = counts.total()
    for commit, count in counts.items():
        clue[commit] += share * count / total


def _depth(spot: Spot, code: Mapping[int, bytes]) -> int:
    own = map(depth, [*(code[number] for number in spot.deleted[:3]), *spot.added[:3]])
    return next((found for found in own if found is not None), 0)


def _near(code: Mapping[int, bytes], old: range) -> list[int]:
    above = range(old.start - 1, old.start - 5 * _NEAR, -1)
    below = range(old.stop, old.stop + 5 * _NEAR)
    found: list[int] = []
    for side in (above, below):
        found += [n for n in side if depth(code.get(n, b"")) is not None][:_NEAR]
    return found
