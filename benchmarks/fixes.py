"""How well fixes are found in sources that the model has not seen, beside keywords."""

from pathlib import Path
from unittest.mock import patch

import pandas as pd

import labeling
import miner
from benchmarks import measure
from labeling.classification import fix_prediction
from labeling.classification.fix_training import SOURCES, fitted, public_examples
from labeling.classification.model import Example
from labeling.judging.judge import Judge
from labeling.selection import selection
from labeling.tracing.given import read_rows
from labeling.trust.validation.fixes import score_messages
from labeling.trust.validation.scores import summarised

Rows = list[dict[str, object]]


def run(work: Path) -> Rows:
    examples = public_examples(measure.data(), measure.repos(), work)
    return commits(examples) + files(examples, work)


def commits(examples: list[Example]) -> Rows:
    """Against people's labels of commits, each source by a model that was trained without it."""
    path = measure.data() / "truth/fix-commits.csv"
    *_, table = read_rows(path, lambda names: "isfix" in names, "is_fix")
    found: Rows = []
    for source in ("linux", "levin", "amit"):
        own = [row for row in table if row.cells["source"] == source]
        rows = [row._replace(label=row.cells["isfix"] == "1") for row in own]
        scored = score_messages(rows, labeling.Rules(), fitted(examples, without=[source]))
        for score in summarised(scored).to_dict("records"):
            kept = {name: score[name] for name in ("precision", "recall", "f")}
            found.append({"answers": source, "fixes_by": score["method"], **kept})
    return found


def files(examples: list[Example], work: Path) -> Rows:
    """Traced labels from git alone against those from the tracker and the oracle.

    Neither project is trained on. The classified issues end long before the histories, so both
    sides take only the fixes that were made by then.
    """
    model, found = fitted(examples, without=["JCR", "LUCENE"]), []
    for key in ("JCR", "LUCENE"):
        tracked, alone = work / f"{key}.db", work / f"{key}-alone.db"
        repo = measure.repos() / f"{SOURCES[key].repository}.git"
        miner.fetch(key, alone, repo=repo, issues="none", metrics="process")
        end = miner.issue_metrics(tracked)["created"].max()[:10]
        truth = _labels(tracked, labeling.Rules(types="true", known_by=end))
        releases = set(truth.index.get_level_values(0))
        for by in ("predicted", "keywords"):
            with patch.object(fix_prediction, "shipped", lambda _: model):
                guess = _labels(alone, labeling.Rules(fixes_by=by, known_by=end), releases)
            true, guessed = truth.align(guess, join="inner")
            right = (true & guessed).sum()
            found.append(
                {
                    "answers": f"{key}, {len(true)} files of releases",
                    "fixes_by": by,
                    "precision": right / guessed.sum(),
                    "recall": right / true.sum(),
                    "f": 2 * right / (guessed.sum() + true.sum()),
                    "mcc": true.corr(guessed),
                }
            )
    return found


def _labels(db: Path, rules: labeling.Rules, releases: set[str] | None = None) -> "pd.Series[bool]":
    """Whether each file is defective, in these releases or else in those that are complete."""
    found = {}
    with selection(db, None) as [(facts, studied)]:
        judge = Judge(facts, rules)
        for release in studied:
            if release.name in releases if releases else not judge.is_incomplete(release):
                defective = judge.labels("traced", release)
                found |= {(release.name, f.path): f.path in defective for f in judge.files(release)}
    return pd.Series(found)
