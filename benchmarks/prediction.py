"""`experiments predict`: its time beside a first fetch, and its rankings at past releases.

Rankings are scored on `affected` labels, at the complete releases with 15 or more defective files.
The simple rules are computed from `labeling export`, so they share no code with the prediction.
"""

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

_PROJECTS = ("AMQ", "JCR", "LUCENE", "LANG", "NET", "MATH", "COLLECTIONS", "CONFIGURATION")
_FIVE = ["lines", "commits", "changes_90", "changes_365", "fixes_365"]


def run(work: Path) -> list[dict[str, object]]:
    rows = []
    for key in _PROJECTS:
        db = work / f"{key}.db"
        fetched = fetch(key, db, "--metrics", "process", **sources(key))
        if key == "AMQ":
            predicted = command("experiments", "predict", "--db", db)
            print(f"AMQ: fetch {fetched.seconds:.1f} s, predict {predicted.seconds:.1f} s")
        scores = by_release(db)
        rows.append({"project": key, "releases": len(scores), **scores.mean()})
    return rows


def by_release(db: Path) -> pd.DataFrame:
    files = labeling.export(db).query("not incomplete").set_index("path")
    counts = (files["affected_bugs"] > 0).groupby(files["release"]).sum()
    with (
        selection(db, None) as [(facts, releases)],
        open_repository(facts.project.repo, facts.project.branch, update=False) as repository,
    ):
        scored = [release for release in releases if counts.get(release.name, 0) >= 15]
        points = [point_at(facts, facts.graph.position[r.commit], r) for r in scored]
        ways = {
            name: Features(Judge(facts, labeling.Rules(fixes_by=by)), repository)
            for name, by in {"predict": "issues", "git_alone": "predicted"}.items()
        }
        rows = {}
        for made in zip(*(forecasts(way, points) for way in ways.values()), strict=True):
            name, paths = made[0].point.name, made[0].table.index
            risks = {way: f.model.risk(f.table) for way, f in zip(ways, made, strict=True)}
            rows[name] = _scores(files[files["release"] == name].loc[paths], risks)
    return pd.DataFrame.from_dict(rows, orient="index")


def _scores(files: pd.DataFrame, risks: dict[str, np.ndarray]) -> dict[str, float]:
    risk = risks["predict"]
    truth, lines, logs = files["affected_bugs"] > 0, files["lines"], np.log1p(files[_FIVE])
    rankings = {
        **risks,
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
