"""One project's stored facts, in the shapes that judging needs. Each part loads on first use."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import cache, cached_property, partial, reduce
from operator import and_
from typing import Any, TypeVar, cast

from sqlite_utils import Database

from miner.code.cosmetics import Effect
from miner.common.errors import InputError
from miner.common.progress import log
from miner.git.diffs import Change
from miner.git.graph import Graph
from miner.git.log import Commit, own_words
from miner.history.anonymity import anonymised
from miner.history.paths import PathRules
from miner.history.snapshots import File
from miner.history.stored import CHANGE_COLUMNS, stored_commits, stored_lines
from miner.lines.forms import Forms
from miner.lines.origins import Origins
from miner.lines.texts import LineHistory
from miner.links.backports import SQUASH
from miner.links.reverts import Revert
from miner.project import Project
from miner.trackers.model import Issue
from miner.trackers.tables import stored_issues
from miner.versions.coverage import Coverage, read_coverage
from miner.versions.releases import Place, Release, read_releases

T = TypeVar("T")


class Facts:
    """Commits are named by their position in the graph."""

    def __init__(self, db: Database, project: Project) -> None:
        self.db, self.project = db, project
        self._changes: dict[int, list[Change]] = {}
        self._code: dict[int, list[Change]] = {}
        self._files: dict[str, list[File]] = {}
        self._paths: dict[str, dict[int, list[str]]] = {}
        self._shared: dict[object, object] = {}
        self.warn = cache(partial(log.warning, "%s"))  # however many judges share the facts, once

    @property
    def whole(self) -> "Facts":
        """Everything that was mined. In a view of an earlier time, that is more than itself."""
        return self

    def knows(self, commit: int) -> bool:
        """Whether the commit had been made. See `labeling.judging.as_of`."""
        return True

    def is_out(self, release: Release) -> bool:
        """Whether the release had been made."""
        return True

    def is_new_copy(self, change: Change) -> bool:
        """Whether the file is a copy that was not yet known to take its original's place."""
        return False

    def rows(self, sql: str, *more: Any) -> list[Any]:
        """Run a query whose first parameter is the project."""
        return self.db.conn.execute(sql, [self.project.key, *more]).fetchall()

    def shared(self, make: Callable[["Facts"], T]) -> T:
        """What `make` derives from these facts, made once however many judges ask."""
        if make not in self._shared:
            self._shared[make] = make(self)
        return cast(T, self._shared[make])

    @cached_property
    def releases(self) -> list[Release]:
        """Every matched release, oldest first."""
        return read_releases(self.db, self.project.key)

    @cached_property
    def coverage(self) -> Coverage:
        return read_coverage(self.db, self.project.key)

    @cached_property
    def has_tracker(self) -> bool:
        return bool(self.rows("select 1 from issues where project = ? limit 1"))

    @cached_property
    def has_lines(self) -> bool:
        """A database of format 1 has none until its next fetch."""
        return bool(self.rows("select 1 from patches where project = ? limit 1"))

    @cached_property
    def why_no_lines(self) -> str:
        """The cause, and the remedy."""
        if self.rows("select 1 from changes where project = ? and is_source and added limit 1"):
            return "it is not stored yet. Run `miner fetch` again."
        return (
            "git takes every source file for binary, as it does those in UTF-16. Label whole files "
            "with --labels heuristic,affected, or mine a copy whose history is converted to UTF-8."
        )

    def require_lines(self, purpose: str) -> None:
        if not self.has_lines:
            raise InputError(
                f"{purpose} needs the line history of {self.project.key}, but {self.why_no_lines}"
            )

    @cached_property
    def commits(self) -> list[Commit]:
        """Their messages name nobody, so that a shared copy gives the same results."""
        stored = stored_commits(self.db, self.project.key)
        said = anonymised(self.db, self.project.key, "messages", [c.message for c in stored])
        return [Commit(*commit[:-1], message) for commit, message in zip(stored, said, strict=True)]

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
    def forms(self) -> Forms:
        return Forms(self.lines, self.origins, self.ignored)

    @cached_property
    def ignored(self) -> set[int]:
        """The commits that the project tells blame to look through."""
        listed = self.rows("select commit_hash from ignored_commits where project = ?")
        return {self.graph.position[commit] for (commit,) in listed}

    @cached_property
    def links(self) -> dict[int, dict[str, str]]:
        """The role of each key that a commit leads to, whether or not that issue was mined."""
        found: defaultdict[int, dict[str, str]] = defaultdict(dict)
        for table in ("links", "unknown_keys"):
            query = f"""select commit_hash, issue_key, role from {table}
                where project = ? and is_change"""
            for commit, key, role in self.rows(query):
                found[self.graph.position[commit]][key] = role
        return dict(found)

    @cached_property
    def cited(self) -> dict[int, list[str]]:
        """The keys in each commit's message."""
        return self._linked("fix", "mention")

    @cached_property
    def keys(self) -> dict[int, list[str]]:
        """The issues that each commit was made for."""
        return self._linked("fix", "pull")

    def _linked(self, *roles: str) -> dict[int, list[str]]:
        linked = self.links.items()
        found = ((c, [key for key in keys if keys[key] in roles]) for c, keys in linked)
        return {commit: keys for commit, keys in found if keys}

    @cached_property
    def commits_of(self) -> dict[str, list[int]]:
        """The commits that were made for each key, parents first."""
        found = defaultdict(list)
        for commit in sorted(self.keys):
            for key in self.keys[commit]:
                found[key].append(commit)
        return dict(found)

    @cached_property
    def issue_commits(self) -> dict[str, list[int]]:
        """The commits of each mined issue, parents first."""
        return {key: commits for key, commits in self.commits_of.items() if key in self.issues}

    @cached_property
    def sources(self) -> dict[int, list[int]]:
        """What each backport repeats."""
        return self._repeated("evidence != ?")

    @cached_property
    def squashed(self) -> dict[int, list[int]]:
        """The commits of other branches that each squash holds. It may hold more besides."""
        return self._repeated("evidence = ?")

    def _repeated(self, condition: str) -> dict[int, list[int]]:
        found, position = defaultdict(list), self.graph.position
        query = f"select commit_hash, source_hash from backports where project = ? and {condition}"
        for commit, source in self.rows(query, SQUASH):
            found[position[commit]].append(position[source])
        return dict(found)

    @cached_property
    def unmerged(self) -> set[int]:
        """The commits that only topic branches hold."""
        rows = self.rows("select commit_hash from unmerged where project = ?")
        return {self.graph.position[commit] for (commit,) in rows}

    @cached_property
    def reverts(self) -> list[Revert]:
        query = """select commit_hash, reverted_hash, file_id, is_pure, evidence
            from reverts where project = ?"""
        at = self.graph.position
        return [Revert(at[commit], at[other], *rest) for commit, other, *rest in self.rows(query)]

    @cached_property
    def ancestor_of(self) -> list[int]:
        """For each commit, the bits of the releases that descend from it, or from a squash."""
        masks = self.graph.containment([release.commit for release in self.releases])
        for squash in sorted(self.squashed, reverse=True):
            for commit in self.squashed[squash]:
                masks[commit] |= masks[squash]
        return masks

    @cached_property
    def shipped_in(self) -> list[int]:
        """For each commit, the bits of the releases that hold it, itself or as a backport."""
        masks = list(self.ancestor_of)
        for merge in self.links:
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
        """Their summaries name nobody, as with messages."""
        stored = list(stored_issues(self.db, self.project.key))
        said = anonymised(self.db, self.project.key, "summaries", [i.summary for i in stored])
        return {i.key: i._replace(summary=text) for i, text in zip(stored, said, strict=True)}

    @cached_property
    def reported_bugs(self) -> set[str]:
        return {key for key, issue in self.issues.items() if self.project.is_bug_type(issue.type)}

    @cached_property
    def fixed_issues(self) -> set[str]:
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

    def subject(self, commit: int) -> str:
        return own_words(self.commits[commit].message).strip().partition("\n")[0]

    def original(self, commit: int) -> int:
        """The commit that a backport repeats, through backports of backports, or else itself."""
        seen = []
        while commit not in seen:
            seen.append(commit)
            commit = self.sources.get(commit, [commit])[0]
        return min(seen[seen.index(commit) :])  # two commits may each pass for the other's copy

    def is_past(self, release: Release, fix: Sequence[int]) -> bool:
        """Whether a release came after a fix that was made on maintenance branches alone. Such a
        fix never reaches later releases, so their ancestry cannot say."""
        if any(self.graph.on_default_branch(c) or not self.ancestor_of[c] for c in fix):
            return False
        return max(self.commits[commit].committed for commit in fix) < release.date

    def changes(self, commit: int) -> list[Change]:
        """A commit's changes to source files."""
        if commit not in self._changes:
            if len(self.graph.parents[commit]) < 2:
                self._changes[commit] = list(self.lines.changes(commit))
            else:  # what a merge brought, where the line history has what it changed of its own
                query = f"""select {CHANGE_COLUMNS}
                    from changes where project = ? and commit_hash = ? and is_source"""
                rows = self.rows(query, self.commits[commit].hash)
                self._changes[commit] = list(map(Change._make, rows))
        return self._changes[commit]

    def code(self, commit: int) -> list[Change]:
        """A commit's changes to the product's code: no test, nothing generated or cosmetic."""
        if commit not in self._code:
            self._code[commit] = [c for c in self.changes(commit) if self.is_code(commit, c)]
        return self._code[commit]

    def is_code(self, commit: int, change: Change) -> bool:
        if not change.edited or not self.is_product(change):
            return False
        return self.lines.effect(commit, change) is Effect.PRODUCT

    def is_product(self, change: Change) -> bool:
        return not self.path_rules.is_test(change.path) and not self._is_auxiliary(change)

    def _is_auxiliary(self, change: Change) -> bool:
        return self.auxiliary.get(change.file_id, self.path_rules.is_auxiliary(change.path))

    def changed_file(self, change: Change) -> File:
        """What the file is, whether or not any release holds it."""
        paths, path = self.path_rules, change.path
        kinds = paths.is_test(path), paths.is_excluded(path), self._is_auxiliary(change)
        return File(path, change.file_id, change.blob, paths.extension(path), *kinds)

    @cached_property
    def auxiliary(self) -> dict[int, bool]:
        """For each file of any studied release, whether it was always auxiliary."""
        query = "select file_id, min(is_auxiliary) from release_files where project = ? group by 1"
        return dict(self.rows(query))

    @cached_property
    def path_rules(self) -> PathRules:
        return PathRules(self.project)

    def files(self, release: Release) -> list[File]:
        if release.name not in self._files:
            query = f"""select {", ".join(File._fields)} from release_files
                where project = ? and release = ? order by path"""
            self._files[release.name] = list(map(File._make, self.rows(query, release.name)))
        return self._files[release.name]

    def add_files(self, release: Release, files: list[File]) -> None:
        """Say what a release holds that is not studied, so that it can be judged."""
        self._files[release.name] = files
        self._paths.pop(release.name, None)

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
