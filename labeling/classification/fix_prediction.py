"""How likely a commit is to repair the product. The answers are model-labelled."""

from collections.abc import Sequence
from functools import cache

from labeling.classification.chores import is_chore
from labeling.classification.fix_features import (
    Files,
    Size,
    commit_features,
    is_document,
    names_its_cause,
    split,
)
from labeling.classification.model import Model, shipped
from labeling.classification.prefixes import read_prefix
from labeling.facts import Facts
from miner.git.diffs import Change
from miner.git.log import own_words
from miner.history.paths import PathRules
from miner.links.subjects import is_release
from miner.project import Project
from miner.store.cache import cache_of, digest


def fix_probability(
    message: str, files: Files | None = None, size: Size | None = None, model: Model | None = None
) -> float:
    """0 or 1 where the message settles it. Leave out what is not known of the commit."""
    subject, body = split(own_words(message))
    if (files and not files.product) or is_chore(subject) or is_release(subject):
        return 0.0
    declared = read_prefix(subject, files.product if files else ()).is_fix
    if declared is not None:
        return float(declared)
    features = commit_features(subject, body, files, size)
    return 1.0 if names_its_cause(features) else (model or shipped("fixes")).probability(features)


def fix_probabilities(facts: Facts) -> list[float]:
    """For each commit, from its own message and changes. 0 unless it edits the product."""
    model = shipped("fixes")

    def probability(commit: int) -> float:
        return round(
            fix_probability(facts.commits[commit].message, *changed(facts, commit), model), 4
        )

    key = digest(facts.commits, facts.project.to_json(), sorted(facts.auxiliary.items()), model)
    return cache_of(facts.db, facts.project.key).recall_latest(
        "fix probabilities", key, lambda: list(map(probability, range(len(facts.commits))))
    )


def product_changes(facts: Facts, commit: int) -> list[Change]:
    """A merge and a first commit have none."""
    if len(facts.graph.parents[commit]) != 1:
        return []
    return [c for c in facts.changes(commit) if c.edited and facts.is_product(c)]


def changed(facts: Facts, commit: int) -> tuple[Files, Size]:
    """What the model sees of a mined commit's changes."""
    product, is_test = product_changes(facts, commit), facts.path_rules.is_test
    files = Files(
        [change.path for change in product],
        has_tests=any(is_test(change.path) for change in facts.changes(commit)),
        has_documents=facts.commits[commit].hash in facts.shared(_documenting),
    )
    size = Size(
        added=sum(change.added or 0 for change in product),
        deleted=sum(change.deleted or 0 for change in product),
        new_files=sum(change.kind == "A" for change in product),
    )
    return files, size


def listed_files(paths: Sequence[str]) -> Files | None:
    """The same of a commit that is known only by its paths, under the default settings."""
    rules = _default_paths()
    sources = list(filter(rules.is_source, paths))
    product = [path for path in sources if not (rules.is_test(path) or rules.is_auxiliary(path))]
    others = (path for path in paths if not rules.is_source(path))
    files = Files(product, any(map(rules.is_test, sources)), any(map(is_document, others)))
    return files if paths else None


@cache
def _default_paths() -> PathRules:
    return PathRules(Project(key="ANY"))


def _documenting(facts: Facts) -> set[str]:
    rows = facts.rows("select commit_hash, path from changes where project = ? and not is_source")
    documents = set(filter(is_document, {path for _, path in rows}))
    return {commit for commit, path in rows if path in documents}
