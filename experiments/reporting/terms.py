"""The papers that the report names, and the terms that it explains."""

import re

PAPERS = {
    "filter": "Khan, Niloy, Azmain and Kabir, “Impact of Label Noise and Efficacy of Noise Filters "
    "in Software Defect Prediction” (SEKE 2020)",
    "mislabelling": "Tantithamthavorn, McIntosh, Hassan, Ihara and Matsumoto, “The Impact of "
    "Mislabelling on the Performance and Interpretation of Defect Prediction Models” (ICSE 2015)",
}

# Spellings of one term, or terms that are explained together, are separated by commas.
_TERMS = {
    "noisy labels, clean labels": "The labels under study, and those taken for the truth.",
    "heuristic": "A file is defective if a commit that looks like a fix changes it soon after the "
    "release.",
    "affected": "A file is defective if it was changed to fix a bug that lists the release.",
    "traced": "A file is defective if the release holds a bug that was later fixed in it, by the "
    "evidence of git and the tracker together.",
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
    "DT, LR, NB, SVM, KNN, RF": "Decision tree, logistic regression, naive Bayes, support vector "
    "machine, nearest neighbours and random forest.",
    "BagNB, BagDT": "Ten naive Bayes models or trees, each trained on a balanced sample.",
    "balancer, RUS, SMOTE, Tomek": "A balancer evens out the classes before training: by deleting "
    "majority rows at random (RUS) or at the border (Tomek, ENN), or by making up minority rows "
    "between real ones (SMOTE). A model is a classifier with one balancer, or none.",
    "ENN, NCL, CLNI, SPIDER2": "Filters that delete or relabel the training rows with which their "
    "nearest neighbours disagree.",
    "IPF, RFF, IHT": "Filters that delete the training rows that trees or forests get wrong.",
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
        if any(re.search(rf"(?<!\w){re.escape(word)}s?(?!\w)", text) for word in term.split(", "))
    }
