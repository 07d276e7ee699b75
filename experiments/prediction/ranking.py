"""The rows that a prediction prints."""

import pandas as pd

from experiments.prediction.features import Features
from experiments.prediction.forecast import Forecast
from miner.common.errors import InputError
from miner.common.progress import log
from miner.git.names import branch_changes, find_commit

COLUMNS = ("project", "path", "risk", "lines", "reasons")


def ranked(files: pd.DataFrame, *, per_line: bool) -> pd.DataFrame:
    worth = files["risk"] / files["lines"].clip(lower=1) if per_line else files["risk"]
    order = files.assign(worth=-worth).sort_values(["worth", "path"]).index
    return files.loc[order].reset_index(drop=True)


def on_branch(features: Features, forecast: Forecast, branch: str) -> pd.DataFrame:
    """The files that a branch changes, under the names that it gives them.

    They keep the risk that they have without it. Those that it adds are rated as just written.
    """
    facts, point = features.past.facts, forecast.point
    if not (tip := find_commit(facts.project.repo, branch)):
        raise InputError(
            f"{facts.project.repo} has no branch or commit {branch!r}. Fetch it there first."
        )
    changes = branch_changes(features.repository, tip, facts.commits[point.commit].hash)
    if changes is None:
        raise InputError(f"{branch} shares no history with {point.name}. Name another branch.")
    held = {file.path: file for file in features.files(tip)}
    names = {c.renamed_from or c.path: c.path for c in changes if c.path in held}
    new = [held[path] for old, path in names.items() if old not in forecast.table.index]
    files = forecast.files()
    files = files[files["path"].isin(names)]
    parts = [files.assign(path=files["path"].map(names))]
    if new := [file for file in new if file.path not in forecast.table.index]:
        table = features.with_new(point, new, by_issues=forecast.by_issues)
        added = forecast._replace(table=table).files().tail(len(new))
        own = {change.path for change in changes if change.kind == "A"}
        why = {True: "new on the branch", False: f"new since {point.name}"}
        parts.append(added.assign(reasons=added["path"].isin(own).map(why)))
    log.info("%s changes %d files, and %d are ranked.", branch, len(changes), len(names))
    return pd.concat(parts, ignore_index=True)
