"""The commits behind each label, for asking how much of a dataset rests on one of them."""

from collections.abc import Sequence

import pandas as pd

from labeling.judging.judge import Judge
from labeling.judging.rules import Rules
from labeling.selection import selection
from miner.common.locations import DEFAULT_DB, Projects, StrPath


def label_commits(
    db: StrPath = DEFAULT_DB,
    project: Projects = None,
    releases: Sequence[str] = (),
    rules: Rules | None = None,
    labels: str | Sequence[str] = (),
) -> pd.DataFrame:
    """List the commits behind each label. A backport stands as its original.

    Args:
        db: The database.
        project: A project's key, or several. By default, all.
        releases: By default, every studied release.
        rules: The label rules.
        labels: Any of "heuristic", "affected" and "traced". By default, the heuristic and the
            affected ones, or the traced where no bug lists a version.

    Returns:
        A row for each `commit` that makes a file defective: the `project`, `release`, `labeling`
        and `path`, and the commit's `subject`.

    Example:
        >>> labeling.label_commits("defects.db", labels="affected")
    """
    rows = set()
    with selection(db, project, releases) as selected:
        for facts, chosen in selected:
            judge = Judge(facts, rules or Rules())
            rows |= {
                (
                    facts.project.key,
                    r.name,
                    kind,
                    seen.path,
                    facts.commits[at].hash,
                    facts.subject(at),
                )
                for r in chosen
                for kind in judge.kinds(labels)
                for seen in judge.evidence(kind, r)
                for at in [facts.original(seen.commit)]
            }
    columns = ["project", "release", "labeling", "path", "commit", "subject"]
    return pd.DataFrame(sorted(rows), columns=columns)
