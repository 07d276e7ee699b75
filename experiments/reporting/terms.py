"""The papers that the report names, and the terms that it explains."""

import re
from collections.abc import Iterable

from experiments.engine.study import Findings
from labeling.trust.wording import MEANINGS

PAPERS = {
    "filter": "Khan, Niloy, Azmain and Kabir, “Impact of Label Noise and Efficacy of Noise Filters "
    "in Software Defect Prediction” (SEKE 2020)",
    "mislabelling": "Tantithamthavorn, McIntosh, Hassan, Ihara and Matsumoto, “The Impact of "
    "Mislabelling on the Performance and Interpretation of Defect Prediction Models” (ICSE 2015)",
}

_METHODS = {
    "DT": "A decision tree.",
    "LR": "Logistic regression.",
    "NB": "Naive Bayes.",
    "SVM": "A support vector machine.",
    "KNN": "A vote of the most similar files.",
    "RF": "A random forest.",
    "BagNB": "Ten naive Bayes models, each trained on a balanced sample.",
    "BagDT": "Ten decision trees, each trained on a balanced sample.",
    "RUS": "Deletes files of the commoner label at random.",
    "SMOTE": "Makes up files of the rarer label, between real ones.",
    "Tomek": "Deletes files of the commoner label at the border with the other.",
    "ENN": "Deletes files of the commoner label that resemble one of the rarer.",
    "NCL": "Deletes files of the commoner label that similar files outvote, or that crowd a rarer.",
    "CLNI": "Deletes files whose label most similar files contradict.",
    "SPIDER2": "Relabels doubtful files of the commoner label, and copies those of the rarer.",
    "IPF": "Deletes files that most of several decision trees get wrong.",
    "RFF": "Deletes files whose label a random forest does not support.",
    "IHT": "Deletes the files of the commoner label that a random forest finds hardest.",
    "SMOTE-IPF": "Makes up files of the rarer label, then deletes those that trees get wrong.",
    "SMOTE-ENN": "Makes up files of the rarer label, then deletes those unlike similar ones.",
}

# Spellings of one term, or terms that are explained together, are separated by commas.
_TERMS = {
    "noisy labels, clean labels": "The labels under study, and those taken for the truth.",
    **MEANINGS,
    "dataset": "One release's files, with their metrics and labels.",
    "mislabelled": "Of a file: its noisy and clean labels differ. Of an issue: it was reported as "
    "a bug and is none, or the reverse.",
    "P→N, N→P": "A defective file labelled not defective, and the reverse.",
    "sweeping commit": "One commit that marks at least 20 of a release's files, and at least a "
    "quarter of those labelled defective.",
    "MCC": "Matthews' correlation between predictions and clean labels: 0 is guessing, 1 perfect.",
    "APRC": "The area under the precision-recall curve: how well defective files are ranked first. "
    "--area chooses how it is measured.",
    "AUC": "The chance that a positive row is ranked above a negative one: 0.5 is guessing.",
    "precision, recall, F": "The share of the flagged rows that are positive, the share of the "
    "positive rows that are flagged, and their harmonic mean.",
    "Recall at 20%, Popt, initial false alarms": "Reading files in the model's order: the share of "
    "the defective files met in the first fifth of the lines; how near the order is to the best "
    "(1) and how far from the worst (0); and the files read before the first defective one.",
    "smallest-first, largest-first": "No model: files are ranked by their size alone.",
    "balancer": "A step that evens out the numbers of defective and other files before training. "
    "A model is a classifier with one balancer, or none.",
    "filter": "A step that deletes or relabels the training files whose labels look wrong.",
    "trimmed mean": "The mean without the highest and the lowest 5%.",
    **_METHODS,
    "loss, gain": "The score that is lost against clean labels, and that is won against no "
    "treatment. Each model is compared with itself on the same test files, and the highest and "
    "lowest 5% of these pairs are left out of the mean.",
    "low, high": "The ends of a 95% interval.",
    "clear, clearly": "More than chance explains at the 5% level, allowing for the number of rows "
    "that the table compares.",
    "effect": "Hedges' g: the difference in standard deviations of the scores. It is small from "
    "0.2, medium from 0.5 and large from 0.8.",
    "oracle": "Issues' true types, as people classified them.",
    "false bugs, missed bugs": "Issues wrongly reported as bugs (defect mislabelling), and bugs "
    "reported as something else (non-defect mislabelling).",
    "realistic": "Labelled by the issues' reported types, mistakes and all.",
    "reseeded": "Trained on the clean labels again, with other random numbers.",
    "bootstrap": "A training set drawn from the rows with replacement.",
    "out-of-sample, paper's protocol": "Testing on the rows that a bootstrap left out; or, as the "
    "mislabelling paper does, on all rows, about 63% of which the model has seen.",
    "tendency": "The share mislabelled of the earlier issues of a reporter, or of a file.",
}


def terms_in(text: str) -> dict[str, str]:
    """The terms that `text` uses, with their meanings."""
    return {
        term: meaning
        for term, meaning in _TERMS.items()
        if any(_uses(text, word) for word in term.split(", "))
    }


def methods(names: Iterable[str]) -> dict[str, str]:
    """What these classifiers or filters are. One that is not built in is the user's."""
    return {name: _METHODS.get(name, "Your own.") for name in names}


def named_methods(findings: Findings) -> str:
    """What the methods are that a study's answer names, so that it can be read alone."""
    answer = findings.answer
    named = [
        f"{name}: {meaning[0].lower()}{meaning[1:]}"
        for name, meaning in findings.methods.items()
        if f"“{name}”" in answer or (name in _METHODS and _uses(answer, name))
    ]
    return f"({' '.join(named)})" if named else ""


def _uses(text: str, word: str) -> bool:
    return bool(re.search(rf"(?<![\w-]){re.escape(word)}s?(?![\w-])", text))
