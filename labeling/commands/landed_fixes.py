"""Tying issues of any type to releases, by when their fixes landed."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence

import pandas as pd

from labeling.judging.judge import Judge
from labeling.judging.rules import Rules
from labeling.selection import selection
from miner.common.locations import DEFAULT_DB, Projects, StrPath
from miner.versions.releases import Release


def landed_fixes(
    db: StrPath = DEFAULT_DB,
    project: Projects = None,
    releases: Sequence[str] = (),
    rules: Rules | None = None,
) -> pd.DataFrame:
    """Tie each fixed issue, of any type, to the release that was newest when its fix began.

    Args:
        db: The database.
        project: A project's key, or several. By default, all.
        releases: By default, every studied release.
        rules: The label rules.

    Returns:
        A row for each `project`, `release`, `issue_key` and `path` that the fix changed.

    Example:
        >>> labeling.landed_fixes("defects.db")
    """
    with selection(db, project, releases) as selected:
        judges = ((Judge(facts, rules or Rules()), chosen) for facts, chosen in selected)
        rows = {row for judge, chosen in judges for row in _landed(judge, chosen)}
    return pd.DataFrame(sorted(rows), columns=["project", "release", "issue_key", "path"])


def _landed(judge: Judge, chosen: Sequence[Release]) -> Iterator[tuple[str, str, str, str]]:
    facts = judge.facts
    timeline = [release for release in facts.releases if release.opens_line or release.studied]
    dates = [release.date for release in timeline]
    fixes: dict[Release, list[tuple[int, str]]] = {release: [] for release in timeline}
    for key, commits in judge.bugs.linked.items():
        began = min(facts.commits[commit].committed for commit in commits)
        if key in facts.fixed_issues and (out := bisect_right(dates, began[:10])):
            fixes[timeline[out - 1]] += [(commit, key) for commit in commits]
    for release in chosen:
        for seen in judge.changed_files(release, fixes[release]):
            yield facts.project.key, release.name, seen.key or "", seen.path
