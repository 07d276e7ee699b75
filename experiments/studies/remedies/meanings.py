"""What each method of the study `remedies` is, in the report's words."""

from collections.abc import Iterable

from experiments.studies.remedies import comparison

PRESET_FILTER = "preset filter"  # what "best filter" is, with no other project to choose on

_MEANINGS = {
    comparison.UNTREATED: "One of the usual models, trained on the noisy labels.",
    comparison.FILTERED: "The filter and model that do best on the other projects.",
    PRESET_FILTER: "One filter and model, set in advance. It need not be the best filter here.",
    comparison.CLEANLAB: "The library cleanlab, which drops the files that look mislabelled.",
    comparison.WEIGHTS: "A model that weighs defective files as much as all the others.",
    comparison.BOOSTING: "Boosted decision trees, trained on the noisy labels.",
    comparison.SIZE: "No model and no labels: the largest files come first.",
    comparison.HISTORY: "No model and no labels: large files with many recent changes and fixes "
    "come first.",
    comparison.NOISY_ELSEWHERE: "Logistic regression on the other projects' noisy labels.",
    comparison.CLEAN_ELSEWHERE: "Logistic regression on the other projects' clean labels.",
    comparison.GIT_MODELS: "One of the usual models, trained on labels traced from git alone.",
    comparison.ALONE: "Defectlab's NoisyLabelClassifier: two models too stiff to learn single "
    "wrong labels, averaged.",
    comparison.OURS: "Defectlab's NoisyLabelClassifier: two models too stiff to learn single wrong "
    "labels, combined as other projects' clean labels teach, where there are any.",
    comparison.CEILING: "One of the usual models, trained on the clean labels.",
    comparison.LABEL: "No model: the file's own noisy label.",
    comparison.GIT_LABEL: "No model: the file's own label, traced from git alone.",
    comparison.STORED_ONLY[0]: "The ranking of defectlab's NoisyLabelClassifier, averaged with "
    "those from size and history and from git's labels.",
    comparison.STORED_ONLY[1]: "Defectlab's ranking, together with the file's own noisy labels.",
}


def meanings(methods: Iterable[str]) -> dict[str, str]:
    return {method: _MEANINGS[method] for method in methods}
