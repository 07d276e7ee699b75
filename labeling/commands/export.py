"""`labeling export`: datasets of metrics and labels."""

from collections.abc import Sequence
from itertools import groupby

import pandas as pd

from labeling.datasets.files import FILE_COLUMNS, as_published, file_rows
from labeling.datasets.past import Past
from labeling.judging.judge import Judge
from labeling.judging.rules import Rules
from labeling.selection import selection
from miner.common.errors import InputError
from miner.common.locations import DEFAULT_DB, StrPath
from miner.common.progress import log
from miner.versions.releases import Release


def export(
    db: StrPath = DEFAULT_DB,
    project: str | None = None,
    releases: Sequence[str] = (),
    rules: Rules | None = None,
    layout: str = "default",
    *,
    labels: str | Sequence[str] = (),
) -> pd.DataFrame:
    """A row for each file of each release: its metrics, and its bug count under each labeling.

    The `yatish` layout uses the column names of the datasets of Yatish et al.
    """
    if layout not in ("default", "yatish"):
        raise InputError(f"There is no layout {layout!r}. Use default or yatish.")
    parts = []
    with selection(db, project, releases) as selected:
        for facts, chosen in selected:
            judge = Judge(facts, rules or Rules())
            past = Past(judge)
            parts += [file_rows(past, release, judge.kinds(labels)) for release in chosen]
            _warn_of_incomplete(judge, chosen)
    files = pd.concat(parts, ignore_index=True)
    files = files[[name for name in FILE_COLUMNS if name in files]]
    return as_published(files) if layout == "yatish" else files


def _warn_of_incomplete(judge: Judge, releases: Sequence[Release]) -> None:
    for reason, alike in groupby(releases, judge.incompleteness):
        if reason:
            names = ", ".join(release.name for release in alike)
            log.warning(
                "%s %s cannot be labelled in full: %s.", judge.facts.project.key, names, reason
            )
