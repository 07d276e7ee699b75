"""How likely a commit is to repair the product. The answers are model-labelled."""

from collections.abc import Sequence

from labeling.classification.chores import is_chore
from labeling.classification.fix_features import Size, commit_features, split
from labeling.classification.model import Model, shipped
from labeling.classification.prefixes import read_prefix
from labeling.facts import Facts
from miner.git.diffs import Change
from miner.git.log import own_words
from miner.links.subjects import is_release
from miner.store.cache import cache_of, digest


def fix_probability(
    message: str, paths: Sequence[str] = (), size: Size | None = None, model: Model | None = None
) -> float:
    """0 or 1 where the subject settles it. `paths` are the product's changed files, if known."""
    subject, body = split(own_words(message))
    if is_chore(subject) or is_release(subject):
        return 0.0
    declared = read_prefix(subject, paths).is_fix
    if declared is not None:
        return float(declared)
    return (model or shipped("fixes")).probability(commit_features(subject, body, size))


def fix_probabilities(facts: Facts) -> list[float]:
    """For each commit, from its own message and changes. 0 unless it edits the product."""
    model = shipped("fixes")

    def probability(commit: int) -> float:
        product = product_changes(facts, commit)
        if not product:
            return 0.0
        message, paths = facts.commits[commit].message, [change.path for change in product]
        return round(fix_probability(message, paths, size_of(facts, commit), model), 4)

    key = digest(facts.commits, facts.project.to_json(), sorted(facts.auxiliary.items()), model)
    return cache_of(facts.db, facts.project.key).recall(
        "fix probabilities", key, lambda: list(map(probability, range(len(facts.commits))))
    )


def product_changes(facts: Facts, commit: int) -> list[Change]:
    """A merge and a first commit have none."""
    if len(facts.graph.parents[commit]) != 1:
        return []
    return [c for c in facts.changes(commit) if c.edited and facts.is_product(c)]


def size_of(facts: Facts, commit: int) -> Size:
    product = product_changes(facts, commit)
    return Size(
        files=len(product),
        added=sum(change.added or 0 for change in product),
        deleted=sum(change.deleted or 0 for change in product),
        new_files=sum(change.kind == "A" for change in product),
        has_tests=any(facts.path_rules.is_test(change.path) for change in facts.changes(commit)),
    )
