"""`experiments predict`: its time beside a first fetch, and its rankings at past releases.

Rankings are scored on `affected` labels, at the complete releases with 15 or more defective files.
The simple rules are computed from `labeling export`, so they share no code with the prediction.
"""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.metrics import average_precision_score, brier_score_loss

import labeling
from benchmarks.measure import command, fetch, sources
from experiments.models.measures import effort
from experiments.prediction.features import Features
from experiments.prediction.forecast import forecasts
from experiments.prediction.points import point_at
from labeling.judging.judge import Judge
from labeling.selection import selection
from miner.git.repository import open_repository

_FIVE = ["lines", "commits", "changes_90", "changes_365", "fixes_365"]


def run(work: Path) -> list[dict[str, object]]:
    rows = []
    for key in ("AMQ", "JCR", "LUCENE"):
        db = work / f"{key}.db"
        fetched = fetch(key, db, "--metrics", "process", **sources(key))
        if key == "AMQ":
            predicted = command("experiments", "predict", "--db", db)
            print(f"AMQ: fetch {fetched.seconds:.1f} s, predict {predicted.seconds:.1f} s")
        scores = pd.DataFrame(by_release(db))
        rows.append({"project": key, "releases": len(scores), **scores.mean(numeric_only=True)})
    return rows


def by_release(db: Path) -> Iterator[dict[str, object]]:
    files = labeling.export(db).query("not incomplete").set_index("path")
    with selection(db, None) as [(facts, releases)]:
        settings, position = facts.project, facts.graph.position
        counts = (files["affected_bugs"] > 0).groupby(files["release"]).sum()
        scored = [release for release in releases if counts.get(release.name, 0) >= 15]
        points = [point_at(facts, position[release.commit], release) for release in scored]
        with open_repository(settings.repo, settings.branch, update=False) as repository:
            features = Features(Judge(facts, labeling.Rules()), repository)
            for forecast in forecasts(features, points):
                own = files[files["release"] == forecast.point.name].loc[forecast.table.index]
                risk = forecast.model.risk(forecast.table)
                yield {
                    "release": forecast.point.name,
                    "basis": forecast.basis,
                    **_scores(own, risk),
                }


def _scores(files: pd.DataFrame, risk: np.ndarray) -> dict[str, float]:
    truth, lines, logs = files["affected_bugs"] > 0, files["lines"], np.log1p(files[_FIVE])
    rankings = {
        "predict": risk,
        "five_logs": ((logs - logs.mean()) / logs.std()).sum(axis=1),
        "fixes": files["fixes_365"],
        "size": lines,
    }
    return {
        **{name: average_precision_score(truth, order) for name, order in rankings.items()},
        "per_line": effort(truth, risk / lines.clip(lower=1), lines)["recall_20"],
        "smallest_first": effort(truth, -lines, lines)["recall_20"],
        "mean_risk": risk.mean(),
        "defective": truth.mean(),
        "brier_skill": 1 - brier_score_loss(truth, risk) / truth.var(ddof=0),
    }
