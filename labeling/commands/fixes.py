"""`labeling fixes`: how likely each commit is to be a fix."""

import pandas as pd

from labeling.judging.judge import Judge
from labeling.judging.rules import Rules
from labeling.selection import selection
from miner.common.locations import DEFAULT_DB, Projects, StrPath
from miner.common.progress import log


def fixes(
    db: StrPath = DEFAULT_DB, project: Projects = None, rules: Rules | None = None
) -> pd.DataFrame:
    """Say of each commit whether it is a fix.

    Args:
        db: The database.
        project: A project's key, or several. By default, all.
        rules: What a fix is. By default `Rules(fixes_by="predicted")`, even with a tracker.

    Returns:
        A row for each commit that is no merge, parents first: `project`, `commit` (the full hash),
        `p_fix` and `is_fix`. `p_fix` is the model's probability that the commit repairs the
        product. `is_fix` is the answer by `rules.fixes_by`.

    Example:
        >>> labeling.fixes("defects.db").query("is_fix")
    """
    rows = []
    with selection(db, project) as selected:
        for facts, _ in selected:
            facts.require_lines("Finding fixes")
            finder = Judge(facts, rules or Rules(fixes_by="predicted")).finder
            own = [
                (facts.project.key, commit.hash, finder.fix_probability(at), finder.is_fix(at))
                for at, commit in enumerate(facts.commits)
                if len(commit.parents) < 2
            ]
            rows += own
            log.info(
                "%s: %d of %d commits are fixes (%s). Backports aside, and by the commits that "
                "were merged, they fix %d bugs.",
                facts.project.key,
                sum(is_fix for *_, is_fix in own),
                len(own),
                "model-labelled" if finder.method == "predicted" else f"by {finder.method}",
                len(finder.fixes),
            )
    return pd.DataFrame(rows, columns=["project", "commit", "p_fix", "is_fix"])
