"""The studied releases, for callers that choose among them before they export."""

from collections.abc import Sequence

import pandas as pd

from labeling.judging.judge import Judge
from labeling.judging.rules import Rules
from labeling.selection import selection
from miner.common.locations import Projects, StrPath


def overview(
    db: StrPath, project: Projects, releases: Sequence[str], rules: Rules, kind: str | None = None
) -> pd.DataFrame:
    """A row for each release, oldest first. `bugs` counts those behind a `kind` of labels."""
    rows = []
    with selection(db, project, releases) as selected:
        for facts, chosen in selected:
            judge = Judge(facts, rules)
            for r in chosen:
                bugs = set(map(judge.bug, judge.evidence(kind, r))) if kind else ()
                incomplete = judge.is_incomplete(r, [kind] if kind else [])
                rows.append((facts.project.key, r.name, r.date, len(bugs), incomplete))
    return pd.DataFrame(rows, columns=["project", "release", "date", "bugs", "incomplete"])
