"""Makes the shipped weights from the public data that docs/predict.md names, and scores them.

python -m experiments.prediction.changes.training DATA REPOS WORK > weights.json

DATA holds the published issues and answers, and REPOS the repositories. They are mined into WORK.
"""

from collections.abc import Callable, Collection, Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import click
import numpy as np
import pandas as pd
from numpy.typing import NDArray
from sklearn.linear_model import LogisticRegression

import miner
from experiments.prediction.changes.history import History
from experiments.prediction.changes.model import Model, percentile, risk_terms
from experiments.prediction.changes.record import auc, outcomes
from labeling.datasets.commits import induced_bugs
from labeling.judging.judge import Judge
from labeling.judging.rules import Rules
from labeling.selection import selection
from miner.common.output import to_table

# Each project's repository and issues. These are trained on, with the bugs that we trace.
TRACED = {
    "AMQ": ("activemq", "AMQ.jsonl"),
    "JCR": ("jackrabbit", "JCR.jsonl"),
    "LUCENE": ("lucene", "LUCENE.xml"),
    "LANG": ("commons-lang", "commons/LANG.jsonl"),
    "MATH": ("commons-math", "commons/MATH.jsonl"),
    "GIN": ("gin", None),
    "FLASK": ("flask", None),
    "RIPGREP": ("ripgrep", None),
    "TOKIO": ("tokio", None),
    "VITE": ("vite", None),
}
# These are only scored, on the causes that people or tests have named.
NAMED = {
    "OVS": ("ovs", None),
    "RDMA": ("rdma-core", None),
    "IPROUTE": ("iproute2", None),
    "CURL": ("curl", None),
    "FASTJSON": ("fastjson", None),
    "JSOUP": ("jsoup", None),
}
_WEIGHED = [
    *("new_lines", "new_names", "new_branches"),
    *("deleted_lines", "deleted_branches", "recent_fixes"),
]
_RANKINGS = ("risk", "percentile", "lines_added", "baseline")
_UNPENALISED = 10.0


class Examples(NamedTuple):
    """One project's changes that add or delete a line of code."""

    project: str
    features: pd.DataFrame  # of each one
    decided: pd.DataFrame  # the `outcomes` of those old enough, and the recent `fixes`
    recent: list[NDArray[np.int32]]  # for each of those, the rows of `features` that precede it


def examples(history: History, inducing: Collection[int]) -> Examples:
    commits = list(filter(history.has_code, range(len(history.times))))
    rows = {commit: row for row, commit in enumerate(commits)}
    features = pd.DataFrame(list(map(history.features, commits)), commits)[_WEIGHED]
    decided = outcomes(history.judge, features[[]], inducing)
    recent, fixes = [], []
    for commit, before in history.recent_before_each():
        if commit in decided.index:
            recent.append(np.fromiter(map(rows.__getitem__, before), np.int32))
            fixes.append(history.count_fixes(before))
    return Examples(history.facts.project.key, features, decided.assign(fixes=fixes), recent)


def fitted(projects: Sequence[Examples]) -> Model:
    """The score is fitted with an intercept for each project, so it only ranks within one."""
    names = [own.project for own in projects]
    counts = pd.concat([own.features.loc[own.decided.index] for own in projects])
    intercepts = np.repeat(np.eye(len(projects)), [len(own.decided) for own in projects], axis=0)
    weights = _coefficients(np.hstack([np.log1p(counts), intercepts * _UNPENALISED]), projects)
    model = Model(names, dict(zip(counts.columns, weights, strict=False)), {})
    terms = pd.concat([_terms(model, own) for own in projects]).drop(columns="percentile")
    weights = _coefficients(terms.to_numpy(), projects)
    return model._replace(risk=dict(zip(terms.columns, weights, strict=True)))


def _coefficients(table: NDArray[np.float64], projects: Sequence[Examples]) -> list[float]:
    """For a row of each decided change. A project with four times as many counts twice as much."""
    sizes = np.array([len(own.decided) for own in projects])
    truth = np.concatenate([own.decided["brought_bug"] for own in projects])
    trust = np.repeat(sizes**-0.5, sizes)
    learner = LogisticRegression(fit_intercept=False, solver="newton-cholesky", tol=1e-8)
    learner.fit(table, truth, trust / trust.mean())
    return [round(float(weight), 3) for weight in learner.coef_[0]]


def _terms(model: Model, own: Examples) -> pd.DataFrame:
    """The `risk_terms` and the percentile of each decided change."""
    counts: list[Any] = own.features.to_dict("records")
    scores, rows = np.array(list(map(model.score, counts))), []
    places = own.features.index.get_indexer(own.decided.index)
    for score, recent, fixes in zip(scores[places], own.recent, own.decided["fixes"], strict=True):
        rank = percentile(score, scores[recent])
        rows.append(risk_terms(score, fixes, len(recent)) | {"percentile": rank})
    return pd.DataFrame(rows, own.decided.index)


def rated(model: Model, own: Examples) -> pd.DataFrame:
    terms = _terms(model, own)
    rows: list[Any] = terms.to_dict("records")
    risk = list(map(model.probability, rows))
    return own.decided.assign(risk=risk, percentile=terms["percentile"])


def scores(traced: Sequence[Examples], named: Sequence[Examples]) -> pd.DataFrame:
    """Each project is rated by weights that were fitted without it."""
    ratings = {}
    for own in traced:
        others = [other for other in traced if other is not own]
        ratings[own.project] = rated(fitted(others), own).assign(baseline=_baseline(others, own))
    with_tracker = [rows for key, rows in ratings.items() if TRACED[key][1]]
    ratings["with a tracker, together"] = pd.concat(with_tracker, ignore_index=True)
    model = fitted(traced)
    for own in named:
        ratings[own.project] = rated(model, own).assign(baseline=_baseline(traced, own))
    return pd.DataFrame([{"project": key} | _scores(rows) for key, rows in ratings.items()])


def _baseline(others: Sequence[Examples], own: Examples) -> NDArray[np.float64]:
    """The log odds by lines added, given a local intercept in the same way."""

    def table(one: Examples) -> NDArray[np.float64]:
        scores, changes = np.log1p(one.decided["lines_added"]), map(len, one.recent)
        return pd.DataFrame(map(risk_terms, scores, one.decided["fixes"], changes)).to_numpy()

    return table(own) @ _coefficients(np.vstack(list(map(table, others))), others)


def _scores(changes: pd.DataFrame) -> dict[str, Any]:
    truth = changes["brought_bug"]
    return {
        "changes": len(changes),
        "brought_bugs": int(truth.sum()),
        **{name: auc(truth, changes[name]) for name in _RANKINGS},
        "share": truth.mean(),
        "mean_risk": changes["risk"].mean(),
    }


def _named_causes(data: Path, judge: Judge) -> set[int]:
    facts, answers = judge.facts, pd.read_csv(data / "truth/inducing-commits-wide.csv", dtype=str)
    cells = answers.loc[answers["project"] == facts.project.key, "inducing_commit"]
    starts = tuple(start for cell in cells for start in cell.split())
    found = (at for at, commit in enumerate(facts.commits) if commit.hash.startswith(starts))
    return set(map(facts.original, found))


def _mined(
    sources: dict[str, Any],
    folders: tuple[Path, Path, Path],
    causes: Callable[[Judge], Collection[int]],
) -> Iterator[Examples]:
    data, repos, work = folders
    for key, (name, export) in sources.items():
        db, issues = work / f"{key}.db", data / "issues" / export if export else "none"
        miner.fetch(key, db, repo=repos / f"{name}.git", issues=issues, metrics="process")
        with selection(db, key) as selected:
            for facts, _ in selected:
                judge = Judge(facts, Rules())
                yield examples(History(judge), causes(judge))


@click.command(help=__doc__)
@click.argument("data", type=click.Path(exists=True, path_type=Path))
@click.argument("repos", type=click.Path(exists=True, path_type=Path))
@click.argument("work", type=click.Path(exists=True, file_okay=False, path_type=Path))
def main(data: Path, repos: Path, work: Path) -> None:
    traced = list(_mined(TRACED, (data, repos, work), induced_bugs))
    named = list(_mined(NAMED, (data, repos, work), lambda judge: _named_causes(data, judge)))
    click.echo(to_table(scores(traced, named)), err=True)
    click.echo(fitted(traced).to_json())


if __name__ == "__main__":
    main()
