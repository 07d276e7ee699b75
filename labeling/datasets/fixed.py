"""What a fix changes, found again in a release that lacks it."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from labeling.facts import Facts
from labeling.judging.judge import Evidence
from labeling.tracing.tracer import FixLine, Tracer
from miner.git.diffs import Change
from miner.lines.texts import Text


class Fixed(NamedTuple):
    """One commit's part of a fix in one file."""

    change: Change
    before: Text
    lines: Sequence[FixLine]


def fixed_by(facts: Facts, seen: Evidence) -> Iterator[Fixed]:
    """A merge that alone cites the bug gives one for each commit that it brings."""
    changed = next(c for c in facts.changes(seen.commit) if c.path == seen.changed_path)
    lines = Tracer.of(facts).trace([seen.commit]).lines
    lines = [line for line in lines if line.file_id == changed.file_id]
    for commit, path in dict.fromkeys((line.commit, line.path) for line in lines):
        change = next(c for c in facts.changes(commit) if (c.renamed_from or c.path) == path)
        own = [line for line in lines if (line.commit, line.path) == (commit, path)]
        yield Fixed(change, facts.lines.before(commit, change), own)


def numbers(text: Text) -> dict[int, int]:
    """Each line's number, by its id."""
    return {line: number for number, line in enumerate(text.ids, 1)}


def number_in(
    facts: Facts, text: Text, known: Mapping[int, int], fix: Fixed, at: int
) -> int | None:
    """Where a release's text, with the `known` numbers, has line `at` of the fix's parent."""
    line: int | None = fix.before.ids[at - 1]
    while line is not None:
        if line in known:
            return known[line]
        line = facts.origins.forerunner(line)
    # The release's branch may have written the line apart, as a backport does.
    words, kept = fix.before.lines[at - 1].split(), set(fix.before.ids)
    alike = [
        n for id_, n in known.items() if id_ not in kept and text.lines[n - 1].split() == words
    ]
    return alike[0] if len(alike) == 1 else None
