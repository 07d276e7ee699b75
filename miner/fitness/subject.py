"""A project's facts as the checks need them, and what a check finds."""

import re
from collections import defaultdict
from collections.abc import Iterable
from functools import cached_property
from typing import Any, NamedTuple

from sqlite_utils import Database

from miner.common.fixes import KEYWORDS, MOST_FILES
from miner.git.log import own_words
from miner.history.paths import PathRules
from miner.project import Project
from miner.versions.coverage import Coverage, read_coverage
from miner.versions.releases import Release, read_releases

_KEYWORD = re.compile(rf"(?i)\b(?:{'|'.join(KEYWORDS)})\b")
_AUXILIARY = "select file_id from release_files where project = ?1 and is_auxiliary"


class Finding(NamedTuple):
    check: str
    problem: bool
    finding: str
    remedy: str
    labels: int = 0  # about how many pairs of a bug and a file it concerns


def share(part: int, whole: int) -> str:
    return f"{part} of {whole} ({part / max(whole, 1):.0%})"


class Subject:
    def __init__(self, db: Database, project: Project) -> None:
        self._db, self.project = db, project

    def rows(self, sql: str) -> list[Any]:
        """Run a query whose one parameter is the project."""
        return self._db.conn.execute(sql, [self.project.key]).fetchall()

    def grouped(self, sql: str) -> dict[Any, set[Any]]:
        """The second column's values for each value of the first."""
        found = defaultdict(set)
        for key, value in self.rows(sql):
            found[key].add(value)
        return dict(found)

    @cached_property
    def coverage(self) -> Coverage:
        return read_coverage(self._db, self.project.key)

    @cached_property
    def releases(self) -> list[Release]:
        return read_releases(self._db, self.project.key)

    @cached_property
    def complete(self) -> list[Release]:
        """The studied releases that the mined data covers."""
        return [r for r in self.releases if r.studied and not self.coverage.gap(r.date)]

    @cached_property
    def bugs(self) -> set[str]:
        """The fixed ones."""
        issues = self.rows("select key, type, resolution, done from issues where project = ?")
        is_bug, is_fixed = self.project.is_bug_type, self.project.is_fixed
        return {
            key
            for key, kind, how, done in issues
            if is_bug(kind) and (is_fixed(how) if how else done)
        }

    @cached_property
    def fixes(self) -> dict[str, set[str]]:
        """The commits of each fixed bug that has any."""
        return self._of_bugs(
            """select issue_key, commit_hash from links
            where project = ? and is_change and role != 'mention'"""
        )

    @cached_property
    def listed(self) -> dict[str, set[str]]:
        """The affected versions of each fixed bug that lists any."""
        return self._of_bugs(
            """select issue_key, version from issue_versions
            where project = ? and relation = 'affects'"""
        )

    @cached_property
    def release_of(self) -> dict[str, str | None]:
        """Each of the product's versions, and its release if it has a tag."""
        return dict(self.rows("select version, release from version_order where project = ?"))

    @cached_property
    def bugs_of(self) -> defaultdict[str | None, set[str]]:
        """The fixed bugs that list each release."""
        found = defaultdict(set)
        for bug, versions in self.listed.items():
            for version in versions:
                found[self.release_of.get(version)].add(bug)
        return found

    @cached_property
    def files(self) -> dict[str, set[int]]:
        """The labelled files that each commit edits."""
        return self.grouped(
            """select commit_hash, file_id from changes
            where project = ?1 and is_source and edited and file_id in (
                select file_id from release_files
                where project = ?1 and not (is_test or is_excluded or is_auxiliary)
            )"""
        )

    @cached_property
    def sweeps(self) -> dict[str, int]:
        """The commits that edit too many of the product's files to be a fix, and how many."""
        paths = PathRules(self.project)
        edits = self.grouped(
            f"""with edits as (
                select commit_hash, path from changes where project = ?1 and is_source and edited
                and file_id not in ({_AUXILIARY})
            ) select * from edits where commit_hash in (
                select commit_hash from edits group by 1 having count(*) > {MOST_FILES}
            )"""
        )
        sizes = {
            commit: sum(not (paths.is_test(path) or paths.is_auxiliary(path)) for path in edited)
            for commit, edited in edits.items()
        }
        return {commit: size for commit, size in sizes.items() if size > MOST_FILES}

    @cached_property
    def auxiliary(self) -> dict[str, set[str]]:
        """The auxiliary files that each commit edits."""
        return self.grouped(
            f"""select commit_hash, path from changes
            where project = ?1 and edited and file_id in ({_AUXILIARY} and not is_test)"""
        )

    @cached_property
    def seeming_fixes(self) -> dict[str, str]:
        """When each commit that the heuristic would take for a fix was made."""
        cited = self.grouped(
            """select commit_hash, 1 from links where project = ?1
            union select commit_hash, 1 from unknown_keys where project = ?1"""
        )
        commits = self.rows("select hash, committed, message from commits where project = ?")
        return {
            commit: when
            for commit, when, message in commits
            if commit in cited and commit in self.files and _KEYWORD.search(own_words(message))
        }

    def labels(self, bugs: Iterable[str]) -> int:
        """How many files these bugs' fixes label, each bug counted apart."""
        return sum(len(self.files_of(self.fixes.get(bug, ()))) for bug in set(bugs))

    def files_of(self, commits: Iterable[str]) -> set[int]:
        return set().union(*(self.files.get(c, ()) for c in commits if c not in self.sweeps))

    def _of_bugs(self, sql: str) -> dict[str, set[str]]:
        """What is said of a sub-task or a duplicate is said of its bug too."""
        said = self.grouped(sql)
        found = {bug: set(said[bug]) for bug in self.bugs & said.keys()}
        for key, bug in self.rows(
            """select issue_key, other_key from issue_relations
            where project = ? and relation != 'pull'"""
        ):
            if bug in self.bugs and key in said and key not in self.bugs:
                found.setdefault(bug, set()).update(said[key])
        return found
