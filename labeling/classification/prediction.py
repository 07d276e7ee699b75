"""Which reported bugs are true ones. The answers are model-labelled, never an oracle."""

from labeling.classification.features import issue_features
from labeling.classification.model import THRESHOLD, Example, refined, shipped
from labeling.facts import Facts


def bug_probabilities(facts: Facts) -> dict[str, float]:
    """For each reported bug that the oracle does not classify, the chance that it is a bug."""
    unknown = issue_features(facts, sorted(facts.reported_bugs - facts.oracle.keys()))
    model = shipped("types")
    if unknown and (own := examples(facts)):
        model = refined(model, own, list(unknown.values()))
    return {key: model.probability(features) for key, features in unknown.items()}


def predicted_bugs(facts: Facts) -> dict[str, bool]:
    """Whether each reported bug, and each issue of the oracle, is a bug. The oracle outranks."""
    chances = bug_probabilities(facts)
    known = {key: bool(is_bug) for key, is_bug in facts.oracle.items()}
    return {key: chance >= THRESHOLD for key, chance in chances.items()} | known


def examples(facts: Facts) -> list[Example]:
    """The mined issues that the oracle classifies."""
    known = issue_features(facts, sorted(facts.oracle.keys() & facts.issues.keys()))
    return [Example(facts.project.key, known[key], bool(facts.oracle[key])) for key in known]
