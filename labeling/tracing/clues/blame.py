"""Clues from who wrote the lines that a fix deletes, and the lines around them."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence

from labeling.facts import Facts
from labeling.tracing.clues import Clues
from labeling.tracing.fix import Part
from labeling.tracing.spots import NAME, Spot
from miner.history.lines import Text

_MOST_LINES = 12  # of one hunk that are followed back; a longer one is sampled evenly
_MOST_REWRITES = 6
_WIDEST_REWRITE = 40  # lines replaced at once, among which a line's earlier form is looked for
_ALIKE = 0.4  # the share of names by which it is known
_NEAR = 8
_LONGEST_FUNCTION = 120
_CODE = re.compile(rb"(\s*)(?![\s*#]|//|/\*)\W*\w")
_HEADER = re.compile(
    rb"(?!\W*(?:if|else|elif|for|foreach|while|switch|case|catch|try|with|synchronized|return)\b)"
    rb".*(?:\(|\bdef\b)"
)


def add_blame(clues: Clues, facts: Facts, spots: Sequence[tuple[Part, Spot]]) -> None:
    lines, origins = facts.lines, facts.origins
    deleted = sum(len(spot.deleted) for _, spot in spots)
    for part, spot in spots:
        text, share = part.before, 1 / len(spots)
        sample = spot.deleted[:: len(spot.deleted) // _MOST_LINES + 1]
        found: dict[str, set[int]] = {name: set() for name in _OF_DELETED}
        for number in sample:
            line = text.ids[number - 1]
            forms = list(_forms(facts, line, text.lines[number - 1]))
            commit = forms[0][0]
            clues["deleted_lines"][commit] += len(spot.deleted) / len(sample) / deleted
            found["deleted"].add(commit)
            found["moved"].update({lines.writer(line).commit} - {commit})
            found["rewritten"].update(earlier for earlier, _ in forms[1:])
            found["first_form"].add(forms[-1][0])
            if faulty := forms[0][1] - spot.new_names:
                found["faulty_names"].add(_bringer(forms, faulty))
        if sample:
            found["newest_deleted"].add(max(found["deleted"]))
        for name, commits in found.items():
            for commit in commits:
                clues[name][commit] += share / len(commits) ** 0.5
        for number in spot.neighbours:
            commit = lines.writer(origins.origin(text.ids[number - 1])).commit
            clues["beside_deleted" if sample else "beside_added"][commit] += share / 2
        _add_surroundings(clues, facts, text, spot, share)


_OF_DELETED = ("deleted", "newest_deleted", "moved", "rewritten", "first_form", "faulty_names")


def _forms(facts: Facts, line: int, content: bytes) -> Iterator[tuple[int, set[bytes]]]:
    """Who wrote a line and each earlier form of it, newest first, with the names that it had."""
    lines, origins, names = facts.lines, facts.origins, set(NAME.findall(content))
    for _ in range(_MOST_REWRITES):
        commit, change, number = lines.writer(line := origins.origin(line))
        yield commit, names
        replaced = next((h.deleted for h in lines.hunks(change) if number in h.new), [])
        if not 0 < len(replaced) <= _WIDEST_REWRITE:
            return
        earlier = [set(NAME.findall(old)) for old in replaced]
        likeness = [len(names & old) / max(len(names | old), 1) for old in earlier]
        at = likeness.index(max(likeness))
        if likeness[at] < _ALIKE or at >= len(predecessors := origins.predecessors(line)):
            return
        line, names = predecessors[at], earlier[at]


def _bringer(forms: Sequence[tuple[int, set[bytes]]], names: set[bytes]) -> int:
    """The commit since which the line has held all of these names."""
    since = forms[0][0]
    for commit, held in forms:
        if not names <= held:
            break
        since = commit
    return since


def _add_surroundings(clues: Clues, facts: Facts, text: Text, spot: Spot, share: float) -> None:
    old, writer = spot.hunk.old, facts.lines.writer
    function = _function(text.lines, spot)
    near = range(max(old.start - _NEAR, 1), min(old.stop + _NEAR, len(text.lines) + 1))
    changed = spot.old_names ^ spot.new_names
    for name, numbers in (("near", near), ("function", function)):
        code = [n for n in numbers if _CODE.match(text.lines[n - 1])]
        writers = [writer(text.ids[n - 1]).commit for n in code]
        for commit, count in Counter(writers).items():
            clues[name][commit] += share
            clues[f"{name}_lines"][commit] += share * count / len(code)
        if writers:
            clues[f"newest_{name}"][max(writers)] += share
        using = {
            commit
            for commit, n in zip(writers, code, strict=True)
            if name == "function" and not changed.isdisjoint(NAME.findall(text.lines[n - 1]))
        }
        for commit in using:
            clues["uses_names"][commit] += share / len(using)
    if function:
        clues["header"][writer(text.ids[function.start - 1]).commit] += share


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
