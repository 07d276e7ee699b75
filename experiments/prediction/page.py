"""`experiments predict --html`: one self-contained page with a map of risk, and the record."""

from bisect import bisect_right
from collections.abc import Sequence
from typing import Any, NamedTuple

import pandas as pd
from jinja2 import Environment, PackageLoader, StrictUndefined

from experiments.prediction import record
from experiments.prediction.forecast import Forecast
from experiments.prediction.treemap import Box, tiles

_MAP = Box(0, 0, 1200, 720)
_STEPS = (0.02, 0.05, 0.1, 0.2, 0.4, 0.6)
_LISTED = 25
_LETTER = 6.4  # its width on the map


class Section(NamedTuple):
    project: str
    forecast: Forecast
    files: pd.DataFrame  # ranked
    record: pd.DataFrame


def render(sections: Sequence[Section], *, per_line: bool, branch: str | None) -> str:
    environment = Environment(
        loader=PackageLoader("experiments.prediction"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {
        "percent": "{:.0%}".format,
        "step": lambda risk: bisect_right(_STEPS, risk),
        "fitted": _fitted,
    }
    return environment.get_template("risk.html").render(
        sections=list(map(_described, sections)),
        per_line=per_line,
        branch=branch,
        canvas=_MAP,
        steps=_STEPS,
        rankings=record.RANKINGS,
    )


def _described(section: Section) -> dict[str, Any]:
    files = {str(row["path"]): row for row in section.files.to_dict("records")}
    trials = section.record.groupby(["date", "release"], sort=False)
    return {
        "project": section.project,
        "forecast": section.forecast,
        "files": files,
        "first": list(files.values())[:_LISTED],
        "tiles": tiles({path: max(row["lines"], 1) for path, row in files.items()}, _MAP),
        "sentence": record.sentence(section.record),
        "summary": record.summary(section.record).to_dict("index") if len(trials) else {},
        "trials": [rows.set_index("ranking").to_dict("index") for _, rows in trials],
    }


def _fitted(name: str, width: float) -> str:
    """A path without its middle, and then without its end, until it fits."""
    room, parts = int((width - 6) / _LETTER), name.split("/")
    if len(name) > room and len(parts) > 2:
        name = f"{parts[0]}/…/{parts[-1]}"
    return name if len(name) <= room else f"{name[: room - 1]}…"
