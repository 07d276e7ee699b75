"""Writing issues to the published tables, and reading them back."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any

from sqlite_utils import Database

from miner.store.rows import replace_rows
from miner.trackers.model import ISSUE_COLUMNS, Issue, Landing, Version, aliases_of

# The lists of an `Issue`, each as rows of its key and one item.
_LISTS = {
    "affects": "issue_key, version from issue_versions where relation = 'affects' and",
    "fixes": "issue_key, version from issue_versions where relation = 'fixes' and",
    "aliases": "issue_key, alias from issue_aliases where",
    "subtasks": "other_key, issue_key from issue_relations where relation = 'parent' and",
    "duplicates": "issue_key, other_key from issue_relations where relation = 'duplicates' and",
    "pulls": "issue_key, other_key from issue_relations where relation = 'pull' and",
}
_LANDING_COLUMNS = "pull_key, commit_hash, commits, subjects, base_hash"


def write_issues(
    db: Database, project: str, issues: Sequence[Issue], versions: Sequence[Version]
) -> None:
    listed = (
        (issue.key, relation, name)
        for issue in issues
        for relation, names in (("affects", issue.affects), ("fixes", issue.fixes))
        for name in names
    )
    comments = ((i.key, n, *comment) for i in issues for n, comment in enumerate(i.comments))
    relations = sorted({row for issue in issues for row in _relations(issue)})
    rows = ((*issue[:12], issue.done) for issue in issues)
    replace_rows(db, "issues", project, f"{ISSUE_COLUMNS}, done", rows)
    replace_rows(db, "issue_aliases", project, "alias, issue_key", aliases_of(issues).items())
    replace_rows(db, "issue_versions", project, "issue_key, relation, version", listed)
    replace_rows(db, "issue_relations", project, "issue_key, relation, other_key", relations)
    replace_rows(db, "comments", project, "issue_key, position, author, created", comments)
    replace_rows(db, "versions", project, "name, released, release_date", versions)


def write_landings(db: Database, project: str, landings: Sequence[Landing]) -> None:
    rows = ((*landing[:3], "\n".join(landing.subjects), landing.base) for landing in landings)
    replace_rows(db, "pull_landings", project, _LANDING_COLUMNS, rows)


def stored_landings(db: Database, project: str) -> list[Landing]:
    query = f"select {_LANDING_COLUMNS} from pull_landings where project = ? order by pull_key"
    return [
        Landing(pull, commit, count, subjects.split("\n") if subjects else (), base)
        for pull, commit, count, subjects, base in db.execute(query, [project])
    ]


def _relations(issue: Issue) -> Iterator[tuple[str, str, str]]:
    if issue.parent:
        yield issue.key, "parent", issue.parent
    yield from ((key, "parent", issue.key) for key in issue.subtasks)
    yield from ((issue.key, "duplicates", key) for key in issue.duplicates)
    yield from ((issue.key, "pull", key) for key in issue.pulls)


def stored_issues(db: Database, project: str) -> list[Issue]:
    """A project's issues, whole, in the order of their keys."""
    more: dict[str, dict[str, Any]] = defaultdict(dict)
    for field, rows in _LISTS.items():
        for key, item in db.execute(f"select {rows} project = ? order by 1, 2", [project]):
            more[key][field] = (*more[key].get(field, ()), item)
            if field == "subtasks":
                more[item]["parent"] = key
    comments = defaultdict(list)
    for key, author, created in db.execute(
        "select issue_key, author, created from comments where project = ? "
        "order by issue_key, position",
        [project],
    ):
        comments[key].append((author, created))
    return [
        Issue(*row, **more[row[0]], comments=comments[row[0]], done=bool(done))  # type: ignore[misc]
        for done, *row in db.execute(
            f"select done, {ISSUE_COLUMNS} from issues where project = ? order by key", [project]
        )
    ]


def stored_versions(db: Database, project: str) -> list[Version]:
    rows = db.execute(
        "select name, released, release_date from versions where project = ? order by name",
        [project],
    )
    return [Version(name, flag if flag is None else bool(flag), day) for name, flag, day in rows]
