"""Scoring which of a fix's deleted lines are the fix."""

from collections.abc import Iterator, Sequence
from functools import cache, partial

from labeling.facts import Facts
from labeling.tracing.given import Row, find_fix
from labeling.tracing.tracer import Tracer
from labeling.trust.validation.scores import Outcome, Scored, Unscored

LINES = "fix lines"
_ALL = "all deleted lines"

_Lines = set[tuple[str, int]]


def score_lines(rows: Sequence[Row], facts: Facts) -> Iterator[Outcome]:
    """Without labels the rows are all that is true, and the fix's other lines are judged too."""
    guess = cache(partial(_guessed, facts))
    for row in rows:
        if not (number := row.cells["line"].removesuffix(".0")).isdecimal():
            raise row.error(f"{row.cells['line']!r} is not a line's number. Give one in each row")
        line = row.cells["path"].replace("\\", "/"), int(number)
        if len(commits := find_fix(row, facts).commits) != 1:
            yield Unscored(row, LINES, "it does not name one commit")
        elif line not in (guesses := guess(commits[0]))[_ALL]:
            yield Unscored(row, LINES, "the fix deletes no such line of source")
        else:
            judged = guesses if row.label is None else {m: guesses[m] & {line} for m in guesses}
            true = set() if row.label is False else {line}
            yield Scored(row, LINES, (facts.project.key, commits[0]), true, judged)


def _guessed(facts: Facts, commit: int) -> dict[str, _Lines]:
    traced = Tracer.of(facts).trace([commit]).lines
    deleted: _Lines = set()
    code: _Lines = set()
    for change in facts.changes(commit):
        path, before = change.renamed_from or change.path, facts.lines.before(commit, change)
        spans = [hunk.old for hunk in facts.lines.hunks(change)]
        for span in [range(1, len(before.lines) + 1)] if change.kind == "D" else spans:
            deleted.update((path, number) for number in span)
            code.update((path, n) for n, said in zip(span, before.code(span), strict=False) if said)
    return {
        "traced": {(line.path, line.number) for line in traced if line.is_deleted},
        "deleted lines of code": code,
        _ALL: deleted,
    }
