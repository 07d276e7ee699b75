"""How well true issue types are predicted in projects that the model has not seen."""

from pathlib import Path
from random import Random
from unittest.mock import patch

import numpy as np
import pandas as pd
from sklearn.metrics import log_loss, precision_score, recall_score, roc_auc_score

import labeling
import miner
from benchmarks import measure
from labeling.classification import prediction
from labeling.classification.model import THRESHOLD, Example, Model, refined, trained
from labeling.classification.training import public_examples

ORACLES = {"JCR": "jackrabbit", "LUCENE": "lucene"}
_OWN_VERDICTS = (50, 400)
_DRAWS = 5


def run(work: Path) -> list[dict[str, object]]:
    db = work / "classified.db"
    for key, name in ORACLES.items():
        miner.fetch(key, db, metrics="process", **measure.sources(key))
        labeling.import_oracle(
            measure.data() / f"oracle/{name}_classification_vs_type.csv", db, key
        )
    examples = public_examples(db, measure.data() / "truth/issue-titles.csv")
    return [row for key in ORACLES for row in unseen(examples, key)] + commons(examples, work)


def unseen(examples: list[Example], key: str) -> list[dict[str, object]]:
    """Among one project's linked reported bugs, by models trained on the other projects."""
    others = [example for example in examples if example.project != key]
    own = [
        e for e in examples if e.project == key and {"reported:bug", "fix:linked"} <= {*e.features}
    ]
    titles = [
        e._replace(features={n: v for n, v in e.features.items() if n.startswith(("tit", "rep"))})
        for e in others
    ]
    model = trained(others)
    rows = {
        "as reported": _scores(Model([], 10, {}), own),
        "titles alone": _scores(trained(titles), own),
        "ours": _scores(model, own),
    }
    for size in _OWN_VERDICTS:
        draws = []
        for seed in range(_DRAWS):
            order = Random(seed).sample(own, len(own))
            rest = order[size:]
            draws.append(_scores(refined(model, order[:size], [e.features for e in rest]), rest))
        rows[f"ours, {size} own verdicts"] = pd.DataFrame(draws).mean().to_dict()
    return [{"project": key, "types": name, **scores} for name, scores in rows.items()]


def _scores(model: Model, examples: list[Example]) -> dict[str, float]:
    truth = [example.is_bug for example in examples]
    chances = np.array([model.probability(example.features) for example in examples])
    kept = chances >= THRESHOLD
    return {
        "rows": len(truth),
        "auc": roc_auc_score(truth, chances),
        "log_loss": log_loss(truth, chances),
        "precision": precision_score(truth, kept),
        "recall": recall_score(truth, kept),
    }


def commons(examples: list[Example], work: Path) -> list[dict[str, object]]:
    """Labels against Herbold et al.'s defective files, with Commons' titles out of training."""
    truth, db = measure.data() / "truth/release-files.csv", work / "commons.db"
    for key in pd.read_csv(truth)["project"].unique():
        repo = measure.repos() / f"commons-{key.lower()}.git"
        issues = measure.data() / f"issues/commons/{key}.jsonl"
        miner.fetch(key, db, repo=repo, issues=issues, metrics="process")
    model = trained([e for e in examples if not e.project.startswith("commons-")])
    rows = []
    for types in ("reported", "predicted"):
        with patch.object(prediction, "shipped", lambda _: model):
            scores = labeling.validate(truth, db, rules=labeling.Rules(types=types))
        for row in scores[scores["method"] != "heuristic"].to_dict("records"):
            kept = {name: row[name] for name in ("rows", "precision", "recall", "f")}
            rows.append({"project": f"Commons, {row['method']}", "types": types, **kept})
    return rows
