"""What the oracle derives from people's words: which types mean a bug, and which verdicts stand."""

from sqlite_utils import Database

from miner.common.tables import plain
from miner.project import Project

CONSENSUS = "consensus"  # the rater whose verdict settles a disagreement

# The verdicts that count for each issue: the consensus if there is one, or else every rater's.
DECIDING = f"""
    select * from verdicts v where project = ?1 and (rater = '{CONSENSUS}' or not exists (
        select 1 from verdicts
        where project = ?1 and issue_key = v.issue_key and rater = '{CONSENSUS}'))
"""


def bug_words(project: Project) -> list[str]:
    """The true types that mean a bug, in `plain` form."""
    return ["bug", *map(plain, project.bug_types)]


def enter_verdicts(db: Database, project: str) -> None:
    """Put the undisputed verdicts into the oracle, where no imported type outranks them."""
    db.execute("delete from oracle where project = ? and source = 'review'", [project])
    db.execute(
        f"""insert or ignore into oracle (project, issue_key, true_type, is_bug, source)
        select project, issue_key, true_type, is_bug, 'review' from (
            select *, min(rater) from ({DECIDING})
            group by issue_key having count(distinct is_bug) = 1)""",
        [project],
    )


def follow_bug_types(db: Database, project: Project) -> None:
    """Judge the stored types anew, which may also settle or reopen a dispute."""
    words, before = bug_words(project), db.conn.total_changes
    for table in ("oracle", "verdicts"):
        types = db.execute(
            f"select distinct true_type from {table} where project = ?", [project.key]
        ).fetchall()
        db.conn.executemany(
            f"update {table} set is_bug = ?1 where project = ?2 and true_type = ?3 "
            "and is_bug != ?1",
            [(plain(name) in words, project.key, name) for (name,) in types],
        )
    if db.conn.total_changes > before:
        enter_verdicts(db, project.key)
