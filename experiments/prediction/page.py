"""`experiments predict --html`: one self-contained page with a map of risk, and the record."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import pandas as pd

from experiments.prediction import record
from experiments.prediction.forecast import Forecast
from miner.common.pages import render_page

_STEPS = (0.02, 0.05, 0.1, 0.2, 0.4, 0.6)  # the risks at which the colour changes
_LABELS = {
    "affected": "bugs that list the release",
    "issues": "reported bugs",
    "keywords": "fix commits",
    "predicted": "fix commits",
    "simple rule": "too little history",
}


class Section(NamedTuple):
    project: str
    forecast: Forecast
    files: pd.DataFrame  # ranked
    record: pd.DataFrame


def render(sections: Sequence[Section], *, per_line: bool, branch: str | None) -> str:
    """The page's script draws the map and the lists, from each project's ranked files."""
    columns = ["path", "risk", "lines", "reasons"]
    files = [(one.project, one.files[columns].to_numpy().tolist()) for one in sections]
    return render_page(
        "experiments.prediction",
        "risk",
        sections=list(map(_described, sections)),
        per_line=per_line,
        branch=branch,
        rankings=record.RANKINGS,
        labels=_LABELS,
        data={"projects": files, "steps": _STEPS},
    )


def _described(section: Section) -> dict[str, Any]:
    trials = section.record.groupby(["date", "release"], sort=False)
    return {
        "project": section.project,
        "forecast": section.forecast,
        "sentence": record.sentence(section.record),
        "summary": record.summary(section.record).to_dict("index") if len(trials) else {},
        "trials": [rows.set_index("ranking").to_dict("index") for _, rows in trials],
    }
