"""Scoring which commits are fixes, by a table's messages or by the mined commits."""

from collections.abc import Hashable, Iterator, Sequence
from dataclasses import replace

from labeling.classification.fix_prediction import fix_probability, listed_files
from labeling.classification.model import THRESHOLD, Model, shipped
from labeling.judging.heuristic import keyword_pattern
from labeling.judging.judge import Judge
from labeling.judging.rules import Rules
from labeling.tracing.given import Row, find_fix
from labeling.trust.validation.scores import Outcome, Scored, Unscored
from miner.history.anonymity import without_people

FIXES = "fixes"


def score_messages(
    rows: Sequence[Row], rules: Rules, model: Model | None = None
) -> Iterator[Outcome]:
    """A row's `files`, if it has any, must include the product's code. The model's score on a
    source that it was trained on would flatter it, so that is marked."""
    model = model or shipped("fixes")
    keyword = keyword_pattern(rules)
    for row in rows:
        message, files = without_people(row.cells["message"]), row.cells.get("files", "").split()
        if not message:
            yield Unscored(row, FIXES, "it has no message")
            continue
        chance = fix_probability(message, listed_files(files), model=model)
        guesses = {"predicted": chance >= THRESHOLD, "keywords": bool(keyword.search(message))}
        is_seen = row.cells.get("source") in model.projects
        yield _scored(row, guesses, is_seen=is_seen)


def score_mined_fixes(rows: Sequence[Row], judge: Judge) -> Iterator[Outcome]:
    """By the judge's answers, under each way of finding fixes that the project allows."""
    facts = judge.facts
    methods = ["predicted", "keywords", *(["issues"] if facts.has_tracker else [])]
    finders = {by: Judge(facts, replace(judge.rules, fixes_by=by)).finder for by in methods}
    for row in rows:
        commits = find_fix(row, facts).commits
        guesses = {by: any(map(finder.is_fix, commits)) for by, finder in finders.items()}
        yield _scored(row, guesses, is_seen=facts.project.key in shipped("fixes").projects)


def _scored(row: Row, guesses: dict[str, bool], *, is_seen: bool) -> Scored:
    def answer(is_fix: bool | None) -> set[Hashable]:
        return {True} if is_fix else set()

    measure = f"{FIXES}, in training sources" if is_seen else FIXES
    answers = {method: answer(guess) for method, guess in guesses.items()}
    return Scored(row, measure, row.line, answer(row.label), answers)
