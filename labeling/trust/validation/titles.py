"""Scoring which reported bugs are true ones, by their titles."""

from collections.abc import Hashable, Iterator, Sequence

from labeling.classification.features import title_features
from labeling.classification.model import THRESHOLD, shipped
from labeling.tracing.given import Row
from labeling.trust.validation.scores import Outcome, Scored, Unscored

TYPES = "true bugs"


def score_titles(rows: Sequence[Row]) -> Iterator[Outcome]:
    """The model's score on a project that it was trained on would flatter it, so that is marked."""
    model = shipped("types")
    seen = {project.casefold() for project in model.projects}
    for row in rows:
        if not row.cells["title"]:
            yield Unscored(row, TYPES, "it has no title")
            continue
        chance = model.probability(title_features(row.cells["title"], None))
        bug: set[Hashable] = {True}
        guesses = {"predicted": bug if chance >= THRESHOLD else set(), "reported": bug}
        is_seen = row.cells.get("project", "").casefold() in seen
        measure = f"{TYPES}, in training projects" if is_seen else TYPES
        yield Scored(row, measure, row.line, bug if row.label else set(), guesses)
