"""Clues from who wrote the lines that a fix deletes, and the lines around them."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import takewhile

from labeling.facts import Facts
from labeling.tracing.clues import Clues
from labeling.tracing.fix import Fix, Part
from labeling.tracing.spots import NAME, Spot
from miner.lines.texts import NUMBER_BITS, Text

_MOST_LINES = 12  # of one hunk that are followed back; a longer one is sampled evenly
_MOST_REWRITES = 6
_WIDEST_REWRITE = 40  # lines replaced at once, among which a line's earlier form is looked for
_ALIKE = 0.4  # the share of tokens by which it is known
_NEAR = 8
_LONGEST_FUNCTION = 120
_TOKEN = re.compile(rb"\w+|[<>!=&|+*/%^~-]+")
_CODE = re.compile(rb"(\s*)(?![\s*#]|//|/\*)\W*\w")
_HEADER = re.compile(
    rb"(?!\W*(?:if|else|elif|for|foreach|while|switch|case|catch|try|with|synchronized|return)\b)"
    rb".*(?:\(|\bdef\b)"
)


def add_blame(clues: Clues, facts: Facts, fix: Fix, spots: Sequence[tuple[Part, Spot]]) -> None:
    deleted = sum(len(spot.deleted) for _, spot in spots)
    for part, spot in spots:
        text, share = part.before, 1 / len(spots)
        sample = spot.deleted[:: len(spot.deleted) // _MOST_LINES + 1]
        found: defaultdict[str, set[int]] = defaultdict(set)
        written = set(_TOKEN.findall(b" ".join(spot.added)))
        for number in sample or spot.neighbours:
            found["moved"].update(_movers(facts, text.ids[number - 1]))
        for number in sample:
            forms = _forms(facts, text.ids[number - 1], text.lines[number - 1])
            if suspect := [form for form in forms if fix.follows(form[0])]:
                (commit, tokens), *earlier = suspect
                clues["deleted_lines"][commit] += len(spot.deleted) / len(sample) / deleted
                # An earlier form without the tokens that the fix takes out was not at fault.
                faulty = tokens - written
                held = _holding(earlier, faulty)
                found["deleted"].add(commit)
                found["rewritten"].update(held)
                found["sound_form"].update(writer for writer, _ in earlier[len(held) :])
                found["faulty_tokens" if faulty else "first_form"].add([commit, *held][-1])
        for name, commits in found.items():
            for commit in commits:
                clues[name][commit] += share / len(commits) ** 0.5
        if not spot.deleted:
            _add_neighbours(clues, facts, text, spot, share)
        _add_surroundings(clues, facts, text, spot, share, found["moved"])


def _movers(facts: Facts, line: int) -> Iterator[int]:
    """The commits that only reformatted or moved a line."""
    while (earlier := facts.origins.forerunner(line)) is not None:
        yield facts.lines.writer(line).commit
        line = earlier


def _forms(facts: Facts, line: int, content: bytes) -> Iterator[tuple[int, set[bytes]]]:
    """Who wrote a line and each earlier form of it, newest first, with the tokens that it had."""
    lines, origins, names = facts.lines, facts.origins, set(_TOKEN.findall(content))
    for _ in range(_MOST_REWRITES):
        commit, change, number = lines.writer(line := origins.origin(line))
        yield commit, names
        replaced = next((h.deleted for h in lines.hunks(change) if number in h.new), [])
        if not 0 < len(replaced) <= _WIDEST_REWRITE:
            return
        earlier = [set(_TOKEN.findall(old)) for old in replaced]
        likeness = [len(names & old) / max(len(names | old), 1) for old in earlier]
        at = likeness.index(max(likeness))
        if likeness[at] < _ALIKE or at >= len(predecessors := origins.predecessors(line)):
            return
        line, names = predecessors[at], earlier[at]


def _holding(forms: Sequence[tuple[int, set[bytes]]], tokens: set[bytes]) -> list[int]:
    """The writers of the latest forms, as far back as they hold all of these tokens."""
    return [commit for commit, _ in takewhile(lambda form: tokens <= form[1], forms)]


def _add_neighbours(clues: Clues, facts: Facts, text: Text, spot: Spot, share: float) -> None:
    origins = (facts.origins.origin(text.ids[number - 1]) for number in spot.neighbours)
    commits = [facts.lines.writer(line).commit for line in origins]
    for number, commit in zip(spot.neighbours, commits, strict=True):
        clues["beside_added"][commit] += share / 2
        if not spot.new_names.isdisjoint(NAME.findall(text.lines[number - 1])):
            clues["beside_with_names"][commit] += share / 2
    if commits:
        clues["newest_beside"][max(commits)] += share


def _add_surroundings(
    clues: Clues, facts: Facts, text: Text, spot: Spot, share: float, movers: set[int]
) -> None:
    """Following every line back would be slow, so only those of the spot's `movers` are."""
    old, writer = spot.hunk.old, facts.lines.writer
    near = range(max(old.start - _NEAR, 1), min(old.stop + _NEAR, len(text.lines) + 1))
    for name, numbers in (("near", near), ("function", _function(text.lines, spot))):
        by_edit = defaultdict(list)
        for number in numbers[:: len(numbers) // _LONGEST_FUNCTION + 1]:
            if _CODE.match(text.lines[number - 1]):
                by_edit[text.ids[number - 1] >> NUMBER_BITS].append(text.ids[number - 1])
        writers = Counter[int]()
        for lines in by_edit.values():
            if (commit := writer(lines[0]).commit) in movers:
                writers.update(writer(facts.origins.origin(line)).commit for line in lines)
            else:
                writers[commit] += len(lines)
        total = writers.total()
        for commit, count in writers.items():
            clues[name][commit] += share
            clues[f"{name}_lines"][commit] += share * count / total


def _function(lines: Sequence[bytes], spot: Spot) -> range:
    """The lines of the function around a hunk, as far as indentation shows it in any language."""
    own = map(_CODE.match, (*spot.hunk.deleted[:3], *spot.added[:1]))
    depth = next((len(match[1].expandtabs()) for match in own if match), 0)
    start = spot.hunk.old.start
    for first in range(start - 1, max(start - _LONGEST_FUNCTION, 0), -1):
        if (match := _CODE.match(lines[first - 1])) and len(match[1].expandtabs()) < depth:
            depth = len(match[1].expandtabs())
            if _HEADER.match(lines[first - 1]):
                break
    else:
        return range(0)
    last = min(start + _LONGEST_FUNCTION, len(lines) + 1)
    for stop in range(start, last):
        if (match := _CODE.match(lines[stop - 1])) and len(match[1].expandtabs()) <= depth:
            return range(first, stop)
    return range(first, last)
