"""One project's stored facts, in the shapes that judging needs. Each part loads on first use."""

from collections import defaultdict
from collections.abc import Sequence
from functools import cache, cached_property, partial, reduce
from operator import and_
from typing import Any

from sqlite_utils import Database

from miner.common.progress import log
from miner.git.diffs import Change
from miner.git.graph import Graph
from miner.git.log import Commit
from miner.history.lines import LineHistory
from miner.history.origins import Origins
from miner.history.records import CHANGE_COLUMNS, stored_commits, stored_lines
from miner.history.snapshots import File
from miner.project import Project
from miner.trackers.model import ISSUE_COLUMNS, Issue
from miner.versions.releases import Place, Release, read_releases


class Facts:
    """Commits are named by their position in the graph."""

    def __init__(self, db: Database, project: Project) -> None:
        self.db, self.project = db, project
        self._changes: dict[int, list[Change]] = {}
        self._files: dict[str, list[File]] = {}
        self._paths: dict[str, dict[int, list[str]]] = {}
        self.warn = cache(partial(log.warning, "%s"))  # however many judges share the facts, once

    def rows(self, sql: str, *more: Any) -> list[Any]:
        """Run a query whose first parameter is the project."""
        return self.db.conn.execute(sql, [self.project.key, *more]).fetchall()

    @cached_property
    def releases(self) -> list[Release]:
        """Every matched release, oldest first."""
        return read_releases(self.db, self.project.key)

    @cached_property
    def end(self) -> str:
        """When the mined issues or commits end, whichever is sooner."""
        return str(
            self.rows("select min(issues_end, commits_end) from projects where key = ?")[0][0]
        )

    @cached_property
    def commits(self) -> list[Commit]:
        return stored_commits(self.db, self.project.key)

    @cached_property
    def graph(self) -> Graph:
        [(head,)] = self.rows("select head from projects where key = ?")
        return Graph(((commit.hash, commit.parents) for commit in self.commits), head)

    @cached_property
    def lines(self) -> LineHistory:
        return stored_lines(self.db, self.project.key, self.graph)

    @cached_property
    def origins(self) -> Origins:
        return Origins(self.graph, self.lines)

    @cached_property
    def keys(self) -> dict[int, list[str]]:
        """The keys that each commit cites, whether or not those issues were mined."""
        cited = defaultdict(list)
        for table in ("links", "unknown_keys"):
            query = f"select commit_hash, issue_key from {table} where project = ? and is_change"
            for commit, key in self.rows(query):
                cited[self.graph.position[commit]].append(key)
        return dict(cited)

    @cached_property
    def fixes(self) -> dict[str, list[int]]:
        """The commits of each mined issue, parents first."""
        found = defaultdict(list)
        for commit in sorted(self.keys):
            for key in self.keys[commit]:
                if key in self.issues:
                    found[key].append(commit)
        return dict(found)

    @cached_property
    def sources(self) -> dict[int, list[int]]:
        """What each backport repeats."""
        found, position = defaultdict(list), self.graph.position
        query = "select commit_hash, source_hash from backports where project = ?"
        for commit, source in self.rows(query):
            found[position[commit]].append(position[source])
        return dict(found)

    @cached_property
    def shipped_in(self) -> list[int]:
        """For each commit, the bits of the releases that hold it, itself or as a backport."""
        masks = self.graph.containment([release.commit for release in self.releases])
        for merge in self.keys:
            if merged := self.graph.parents[merge][1:]:
                masks[merge] |= reduce(and_, (masks[parent] for parent in merged))
        before = None
        while masks != before:
            before = list(masks)
            for commit, sources in self.sources.items():
                for source in sources:
                    masks[source] |= masks[commit]
                masks[commit] |= reduce(and_, (masks[source] for source in sources))
        return masks

    @cached_property
    def issues(self) -> dict[str, Issue]:
        rows = self.rows(f"select {ISSUE_COLUMNS} from issues where project = ?")
        return {row[0]: Issue(*row) for row in rows}

    @cached_property
    def reported_bugs(self) -> set[str]:
        return {key for key, issue in self.issues.items() if self.project.is_bug_type(issue.type)}

    @cached_property
    def fixed(self) -> set[str]:
        """The issues, of any type, that ended in a fix."""
        return {k for k, issue in self.issues.items() if self.project.is_fixed(issue.resolution)}

    @cached_property
    def listed(self) -> dict[str, list[Place]]:
        """The usable affected versions of each issue that lists any version at all."""
        found: dict[str, list[Place]] = {}
        for key, *version in self.rows(
            """select issue_key, position, line, is_final, release
            from issue_versions left join version_order using (project, version)
            where project = ? and relation = 'affects' order by position"""
        ):
            usable = found.setdefault(key, [])
            if version[0] is not None:
                usable.append(Place(*version))
        return found

    @cached_property
    def oracle(self) -> dict[str, bool]:
        """Whether each classified issue is truly a bug."""
        return dict(self.rows("select issue_key, is_bug from oracle where project = ?"))

    def cited(self, commit: int) -> Sequence[str | None]:
        """A commit is judged once for each key that it cites, or once for none."""
        return self.keys.get(commit) or (None,)

    def changes(self, commit: int) -> list[Change]:
        """A commit's changes to source files."""
        if commit not in self._changes:
            query = f"""select {CHANGE_COLUMNS}
                from changes where project = ? and commit_hash = ? and is_source"""
            rows = self.rows(query, self.commits[commit].hash)
            self._changes[commit] = list(map(Change._make, rows))
        return self._changes[commit]

    def files(self, release: Release) -> list[File]:
        if release.name not in self._files:
            query = f"""select {", ".join(File._fields)} from release_files
                where project = ? and release = ? order by path"""
            self._files[release.name] = list(map(File._make, self.rows(query, release.name)))
        return self._files[release.name]

    def paths(self, release: Release) -> dict[int, list[str]]:
        """Where each file is in a release."""
        if release.name not in self._paths:
            found = self._paths[release.name] = {}
            for file in self.files(release):
                found.setdefault(file.file_id, []).append(file.path)
        return self._paths[release.name]

    def renames(self, file_id: int) -> list[tuple[int, str, str]]:
        """Each commit that renamed a file, with its old and new path."""
        return self._renames.get(file_id, [])

    @cached_property
    def _renames(self) -> dict[int, list[tuple[int, str, str]]]:
        query = """select file_id, commit_hash, old_path, path from changes
            where project = ? and old_path is not null and is_source"""
        found = defaultdict(list)
        for file_id, commit, old, new in self.rows(query):
            found[file_id].append((self.graph.position[commit], old, new))
        return {file_id: sorted(renames) for file_id, renames in found.items()}
