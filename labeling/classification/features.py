"""What the model of true types sees of an issue: its title, its commits' words, and their shape."""

from collections.abc import Iterable
from math import log, log1p

from labeling.classification.model import Features
from labeling.classification.words import terms
from labeling.facts import Facts
from miner.git.diffs import Change
from miner.git.log import own_words

_MESSAGE_WEIGHT = 0.5
_CATEGORY = 3.0  # a large value is penalised less, so each category keeps its own base rate


def title_features(title: str, reported_bug: bool | None) -> dict[str, float]:
    """`reported_bug` is None where the reported type is not known."""
    category = {True: "bug", False: "other", None: "unknown"}[reported_bug]
    return {f"reported:{category}": _CATEGORY} | terms("title", title, 1.0)


def issue_features(facts: Facts, keys: Iterable[str]) -> dict[str, Features]:
    is_test, found = facts.path_rules.is_test, {}
    for key in keys:
        seen = title_features(facts.issues[key].summary, key in facts.reported_bugs)
        linked = facts.issue_commits.get(key, [])
        if commits := [c for c in linked if c not in facts.sources] or linked[:1]:  # no backports
            said = "\n".join(own_words(facts.commits[commit].message) for commit in commits)
            changes = [change for commit in commits for change in facts.changes(commit)]
            code = [change for change in changes if not is_test(change.path)]
            tests = [change for change in changes if is_test(change.path)]
            seen |= terms("message", said, _MESSAGE_WEIGHT)
            seen |= _shape(len(commits), code, tests if code else [])
        found[key] = seen
    return dict(found)


def _shape(commits: int, code: list[Change], tests: list[Change]) -> dict[str, float]:
    shape = {
        "linked": 1.0,
        "commits": log(commits),
        "no code": not code,
        "files": log1p(len({change.path for change in code})),
        "adds a file": any(change.kind == "A" for change in code),
        "moves or deletes a file": any(change.kind in "DR" for change in code),
        "comes with tests": bool(tests),
    }
    for name, changes in (("code", code), ("tests", tests)):
        shape[f"{name} added"] = log1p(sum(change.added or 0 for change in changes)) / 2
        shape[f"{name} deleted"] = log1p(sum(change.deleted or 0 for change in changes)) / 2
    return {f"fix:{name}": float(value) for name, value in shape.items()}
