"""`labeling export`: datasets of metrics and labels."""

from collections.abc import Sequence

import pandas as pd

from labeling.datasets.files import FILE_COLUMNS, as_published, file_rows
from labeling.datasets.past import Past
from labeling.judging.judge import Judge
from labeling.judging.rules import KINDS, Rules
from labeling.selection import selection
from miner.common.errors import InputError
from miner.common.locations import DEFAULT_DB, StrPath
from miner.common.progress import log


def export(
    db: StrPath = DEFAULT_DB,
    project: str | None = None,
    releases: Sequence[str] = (),
    rules: Rules | None = None,
    layout: str = "default",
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
            parts += [file_rows(past, release, KINDS) for release in chosen]
            if incomplete := [r.name for r in chosen if judge.is_incomplete(r)]:
                log.warning(
                    "The mined data of %s ends on %s, too soon to label %s in full.",
                    *(facts.project.key, facts.end[:10], ", ".join(incomplete)),
                )
    files = pd.concat(parts, ignore_index=True)
    files = files[[name for name in FILE_COLUMNS if name in files]]
    return as_published(files) if layout == "yatish" else files
