"""Predictions as Markdown, for a CI job's summary."""

import re
from collections.abc import Mapping
from typing import Any

import pandas as pd
from pandas.api.types import is_numeric_dtype

from miner.common.output import printable

_NAMES = ("project", "path", "release")  # the columns that users have written
_BACKTICKS = re.compile("`+")
_MARKUP = re.compile(r"[\\`*_~\[\]<>&|$@#:]")


def branch_summary(ratings: pd.DataFrame, branch: str, records: Mapping[str, str]) -> str:
    """A section for each project's rating of the branch, with its record if that is given."""
    lines = []
    for row in ratings.to_dict("records"):
        lines += [f"### Risk of {_code(branch)} in {_code(row['project'])}", ""]
        if row["percentile"]:
            lines.append(
                f"**Percentile {row['percentile']:.1f}** among this project's recent changes to "
                f"code. An estimated **{row['risk']:.1%}** of changes of that rank bring a bug."
            )
        else:
            lines.append("**Percentile 0**, the lowest: it changes none of the product's code.")
        lines += ["", *(f"- {reason}" for reason in row["reasons"].split("; ")), ""]
        if row["project"] in records:
            lines += [records[row["project"]], ""]
        lines += [f"Rated at {row['commit']}.", ""]
    return "\n".join(lines)


def table(rows: pd.DataFrame, records: Mapping[str, str]) -> str:
    """Any of the command's tables, then each project's record."""
    rules = ["--:" if is_numeric_dtype(rows[name]) else "---" for name in rows]
    body = [[_cell(str(name), row[name]) for name in row] for row in rows.to_dict("records")]
    lines = [f"| {' | '.join(cells)} |" for cells in (list(rows.columns), rules, *body)]
    for key, record in records.items():
        lines += ["", f"{_code(key)}: {record}"]
    return "\n".join([*lines, ""])


def _cell(column: str, value: Any) -> str:
    if pd.isna(value):
        return ""
    if isinstance(value, float):
        return f"{round(value, 3):g}"
    if column in _NAMES:
        # A table is cut at its bars before code spans are read.
        return _code(value).replace("|", r"\|") if "\\|" not in value else _escaped(value)
    return _escaped(str(value))


def _escaped(text: str) -> str:
    return _MARKUP.sub(r"\\\g<0>", printable(text))


def _code(text: str) -> str:
    """Users' text as a code span, in which nothing is markup, a link or a mention."""
    longest = max(map(len, _BACKTICKS.findall(text)), default=0)
    fence, space = "`" * (longest + 1), " " if longest else ""
    return f"{fence}{space}{printable(text)}{space}{fence}"
