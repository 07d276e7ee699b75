"""Metrics of the change that resolved each issue, and of its discussion."""

from collections import Counter
from collections.abc import Iterator
from functools import cache, partial
from itertools import groupby
from math import log2

from sqlite_utils import Database

from miner.history.paths import root_package, subsystem
from miner.history.people import is_bot
from miner.project import Project
from miner.store.rows import replace_rows

_CHANGES = """
    select issue_key, commit_hash, path, is_source * coalesce(added + deleted, 0)
    from issue_commits left join changes using (project, commit_hash)
    where project = ? order by issue_key
"""


def store_issue_metrics(db: Database, project: Project) -> None:
    """A row for each linked issue, from the stored history."""
    columns = "issue_key, files, components, subsystems, entropy, commits, churn, discussion"
    replace_rows(db, "issue_metrics", project.key, columns, list(_rows(db, project)))


def _rows(db: Database, project: Project) -> Iterator[tuple[str | float, ...]]:
    own = "select distinct path from release_files where project = ? and not is_excluded"
    root = root_package(path for (path,) in db.execute(own, [project.key]))
    subsystem_of, bot = cache(partial(subsystem, root=root)), cache(partial(is_bot, project))
    comments = db.execute("select issue_key, author from comments where project = ?", [project.key])
    discussion = Counter(key for key, author in comments if not bot(author or ""))

    for key, group in groupby(db.execute(_CHANGES, [project.key]).fetchall(), lambda row: row[0]):
        commits, lines = set(), Counter[str]()
        for _, commit, path, changed in group:
            commits.add(commit)
            if path is not None:
                lines[path] += changed
        churn = lines.total()
        yield (
            key,
            len(lines),
            len({path.rpartition("/")[0] for path in lines}),
            len(set(map(subsystem_of, lines))),
            sum(n / churn * log2(churn / n) for n in sorted(lines.values()) if n),
            len(commits),
            churn,
            discussion[key],
        )
