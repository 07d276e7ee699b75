"""Why a file ranks where it does, in plain words."""

from collections.abc import Callable, Mapping
from typing import Any

import numpy as np
import pandas as pd

from experiments.prediction.model import FEATURES, Model

_MOST = 3
_LEAST_TERM = 0.1  # log-odds
_LEAST_RATE = np.log(1.5)

Row = Mapping[Any, Any]


def reasons(table: pd.DataFrame, model: Model) -> list[str]:
    """For each file, what raises its risk most. Fixes in the last year are always named first."""
    terms = pd.DataFrame(model.terms(table), columns=list(FEATURES))
    raised = np.column_stack([terms[list(names)].sum(axis=1) for names in _WORDING])
    wordings, found = list(_WORDING.values()), []
    for row, own in zip(table.to_dict("records"), raised, strict=True):
        said = [wordings[at](row) for at in np.argsort(-own) if own[at] >= _LEAST_TERM]
        kept = list(dict.fromkeys(filter(None, [row["year_fixes"] and _fixes(row), *said])))
        found.append("; ".join(kept[:_MOST]) or "no fix in the last year")
    return found


def _count(number: float, one: str, many: str) -> str:
    return f"{number:,.0f} {one if number == 1 else many}" if number else ""


def _history(recent: float, ever: float, one: str, many: str) -> str:
    if recent:
        return f"{_count(recent, one, many)} in the last year"
    return _count(ever, f"earlier {one}", f"earlier {many}")


def _fixes(row: Row) -> str:
    return _history(row["year_fixes"], row["past_fixes"], "fix", "fixes")


def _changes(row: Row) -> str:
    return _history(row["year_changes"], row["past_changes"], "change", "changes")


def _size(row: Row) -> str:
    parts = (
        _count(row["code"], "line of code", "lines of code"),
        _count(row["branches"], "condition or loop", "conditions and loops"),
    )
    return " with ".join(filter(None, parts))


def _added(row: Row) -> str:
    lines = _count(row["quarter_added"], "line", "lines")
    return lines and f"{lines} written in the last 90 days"


def _rate(place: str, name: str) -> Callable[[Row], str]:
    def wording(row: Row) -> str:
        said = f"its {place} is fixed {np.exp(row[name]):.1f} times as often as the average"
        return said if row[name] >= _LEAST_RATE else ""

    return wording


_WORDING: dict[tuple[str, ...], Callable[[Row], str]] = {
    ("fixes_365", "past_fixes"): _fixes,
    ("changes_90", "changes_365", "tested_365", "past_changes"): _changes,
    ("code", "branches"): _size,
    ("added_90",): _added,
    ("imports",): lambda row: _count(row["imports"], "import", "imports"),
    ("folder_fix_rate",): _rate("folder", "folder_fix_rate"),
    ("module_fix_rate",): _rate("module", "module_fix_rate"),
}
