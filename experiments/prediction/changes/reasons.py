"""Why a change has its rating, in words. They quote nothing of the user's."""

from collections.abc import Mapping, Sequence

from experiments.prediction.changes.edits import product_changes
from experiments.prediction.changes.model import Model
from labeling.judging.judge import Judge
from miner.git.diffs import Change

# For one, and for several.
_WORDS = {
    "new_lines": ("1 new line of code", "{:,} new lines of code"),
    "new_names": ("1 new name", "{:,} new names"),
    "new_branches": ("1 new condition or loop", "{:,} new conditions and loops"),
    "deleted_lines": ("1 line changed or deleted", "{:,} lines changed or deleted"),
    "deleted_branches": (
        "1 condition or loop changed or deleted",
        "{:,} conditions and loops changed or deleted",
    ),
    "recent_fixes": (
        "1 fix of these files in the last year",
        "{:,} fixes of these files in the last year",
    ),
}
_SHOWN = 3  # after the new lines


def reasons(model: Model, features: Mapping[str, int]) -> str:
    """Its new lines, then the counts that add most to its score."""
    terms = model.terms(features)
    raising = [name for name in terms if terms[name] > 0 and name != "new_lines"]
    raising.sort(key=terms.__getitem__, reverse=True)
    size = _counted("new_lines", features["new_lines"])
    if not features["new_lines"]:
        size = "no new line of code"
    elif features["files"] > 1:
        size += f" in {features['files']:,} files"
    return "; ".join([size, *(_counted(name, features[name]) for name in raising[:_SHOWN])])


def why_lowest(judge: Judge, changes: Sequence[Change]) -> str:
    """What a change holds that leaves the product's code as it was. These are its source files."""
    edited = [change for change in changes if change.edited]
    if not edited:
        return "only the names or modes of files" if changes else "no source file changes"
    if all(judge.facts.path_rules.is_test(change.path) for change in edited):
        return "only tests"
    if product_changes(judge, edited):
        return "only comments, layout, tests or generated code"
    return "only tests, samples, generated or excluded files"


def _counted(name: str, count: int) -> str:
    return _WORDS[name][count != 1].format(count)
