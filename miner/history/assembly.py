"""Turning a repository into one History: commits, changes, files, people, links and backports."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import chain

from miner.git.diffs import Change, Changes, read_changes, reading_changes
from miner.git.graph import Graph
from miner.git.log import Commit, read_commits
from miner.git.merges import read_merge_changes
from miner.git.repository import Repository
from miner.history.earlier import Diffs, Earlier
from miner.history.lineage import Lineage, births
from miner.history.moves import with_split_moves
from miner.history.paths import PathRules
from miner.history.people import Identity, Person, identify
from miner.history.renames import with_true_renames
from miner.lines.changes import HeldChanges
from miner.lines.hunks import Counts
from miner.lines.texts import LineHistory
from miner.links.backports import SQUASH, Backport, find_backports
from miner.links.keys import Link, Linker
from miner.links.references import References
from miner.links.reverts import Revert, find_reverts
from miner.links.squashes import find_squashes
from miner.project import Project
from miner.trackers import Harvest


@dataclass(frozen=True)
class History:
    """Lists are in the order of the graph's positions. Changes, lineage and lines are whole only
    if no commit is `settled`."""

    repository: Repository
    paths: PathRules
    commits: list[Commit]
    graph: Graph
    references: References
    links: list[Link]
    people: dict[Identity, Person]
    settled: int
    diffs: Diffs
    altered: set[str]  # the stored commits whose changes are no longer as they were, or are gone
    changes: list[list[Change]]  # empty for a merge: merges add no churn
    lineage: Lineage
    lines: LineHistory
    backports: list[Backport]
    reverts: list[Revert]  # by the open commits


class _UnsettledError(Exception):
    """An open commit turns out to change what is stored of this settled one."""

    def __init__(self, commit: int) -> None:
        self.commit = commit


class Assembly:
    """It reads what `earlier` lacks. Git works in the background of each `with` block, beside
    what does not need its answer."""

    def __init__(
        self,
        repository: Repository,
        project: Project,
        tips: Iterable[str],
        harvest: Harvest,
        earlier: Earlier,
    ) -> None:
        self._repository, self._project, self._earlier = repository, project, earlier
        self._commits = commits = read_commits(repository, tips)
        self._references = References(commits)
        new = [commit for commit in commits if commit.hash not in earlier.commits]
        with reading_changes(repository, [c.hash for c in new if len(c.parents) < 2]) as parts:
            self._graph = Graph(((c.hash, c.parents) for c in commits), repository.head)
            linker = Linker(project, harvest.issues, harvest.landings)
            self._links = list(linker.links(commits, self._graph))
            self._people = identify(repository, project, commits)
            read = {commit: changes for part in parts for commit, changes in part.items()}
        carrying = (commits[link.commit] for link in self._links if link.is_change)
        self._carriers = {c.hash: c.parents[0] for c in carrying if len(c.parents) > 1}
        unread = [
            f"{m} {first}" for m, first in self._carriers.items() if m not in earlier.carriers
        ]
        self._read = Diffs(
            with_true_renames(repository, read | read_changes(repository, unread)),
            read_merge_changes(repository, [c for c in new if len(c.parents) > 1]),
        )

    def history(
        self, *, whole: bool, meanwhile: Callable[[PathRules], None] = lambda _: None
    ) -> History:
        """Unless it is wanted `whole`, as many commits as can be are left settled."""
        settled = 0 if whole else self._earlier.settled(self._commits, self._graph, self._links)
        while True:
            try:
                return self._history(settled, meanwhile)
            except _UnsettledError as error:
                settled = error.commit

    def _history(self, settled: int, meanwhile: Callable[[PathRules], None]) -> History:
        commits, graph, patches = self._commits, self._graph, self._earlier.patches
        known = self._earlier.diffs(commits, settled, self._read)
        found, merges = known.changes | self._read.changes, known.merges | self._read.merges
        own = {commit.hash: found[commit.hash] for commit in commits if len(commit.parents) < 2}
        brought = {merge: found[merge] for merge in self._carriers}
        merges = {c.hash: merges.get(c.hash, []) for c in commits if len(c.parents) > 1}

        paths = self._path_rules(own, merges)
        if settled and _changes_kind(paths, known, self._read):
            raise _UnsettledError(0)
        sources, others = _uncompared(paths, commits[settled:], known, Diffs(own | brought, merges))
        no_sources = [change for change in others if not paths.is_source(change.path)]
        others = [change for change in others if paths.is_source(change.path)]
        with patches.reading(self._repository, sources, others) as counts:
            meanwhile(paths)
            own = with_split_moves(self._repository, commits, graph, own, paths.is_source, settled)
            for at, commit in enumerate(commits[:settled]):
                if commit.hash in own and own[commit.hash] != found[commit.hash]:
                    raise _UnsettledError(at)
            lineage = self._lineage(own, merges, settled)

        def completed(changes: Changes) -> Changes:
            return changes | {
                commit: _completed(at, changes[commit], lineage, paths, counts)
                for commit in changes
                if (at := graph.position[commit]) >= settled
            }

        # No rule reads how many lines other files gain and lose, so git counts those meanwhile.
        with patches.reading(self._repository, [], no_sources) as other_counts:
            own, brought, merges = completed(own), completed(brought), completed(merges)
            changes = [own.get(commit.hash, []) for commit in commits]
            with_merges = [own.get(c.hash) or merges.get(c.hash, []) for c in commits]
            lines = LineHistory(graph, patches, HeldChanges(lambda: with_merges))
            backports = self._backports(changes, settled)
            backports += self._squashes(with_merges, backports, settled)
            reverts = self._reverts(own | brought, backports, lines, settled)
        diffs = Diffs(own | brought, merges)
        _count(diffs, commits[settled:], other_counts)
        return History(
            repository=self._repository,
            paths=paths,
            commits=commits,
            graph=graph,
            references=self._references,
            links=self._links,
            people=self._people,
            settled=settled,
            diffs=diffs,
            altered=_altered(known, diffs),
            changes=changes,
            lineage=lineage,
            lines=lines,
            backports=backports,
            reverts=reverts,
        )

    def _path_rules(self, *found: Changes) -> PathRules:
        paths = PathRules(self._project)
        may_be_script = cache(paths.may_be_script)
        versions = [(c.path, c.blob) for c in _each(*found) if may_be_script(c.path)]
        paths.learn_scripts(self._repository, versions)
        return paths

    def _lineage(self, own: Changes, merges: Changes, settled: int) -> Lineage:
        opened = self._commits[settled:]
        lineage = Lineage(self._graph, self._earlier.last_file(opened) if settled else 0)
        for at, commit in enumerate(self._commits):
            if changes := own.get(commit.hash) or merges.get(commit.hash):
                arrived = births(changes) if commit.hash in merges else changes
                lineage.record(at, arrived, settled=at < settled)
        return lineage

    def _backports(self, changes: Sequence[list[Change]], settled: int) -> list[Backport]:
        """A pair of settled commits stands, unless an open one is a better source."""

        def digest(commit: int) -> bytes:
            return self._earlier.patches.digest(changes[commit])

        facts = self._commits, self._graph, self._references
        found = find_backports(*facts, _footprints(changes), digest)
        stored = self._earlier.backports(self._graph) if settled else []
        if unsure := [commit for commit, source, _ in found + stored if commit < settled <= source]:
            raise _UnsettledError(min(unsure))
        return [b for b in stored if b.commit < settled] + [b for b in found if b.commit >= settled]

    def _squashes(
        self, changes: Sequence[list[Change]], known: list[Backport], settled: int
    ) -> list[Backport]:
        repository, graph, hunks = self._repository, self._graph, self._earlier.patches.hunks
        tips = {repository.head, *repository.development, *repository.maintenance}
        kept = graph.behind(tips & graph.position.keys())
        return find_squashes(self._commits, graph, changes, hunks, known, kept, settled)

    def _reverts(
        self, changes: Changes, backports: list[Backport], lines: LineHistory, settled: int
    ) -> list[Revert]:
        facts = self._commits, self._graph, self._references
        carried = [changes.get(commit.hash, []) for commit in self._commits]
        copies = [backport for backport in backports if backport.evidence != SQUASH]
        return find_reverts(*facts, carried, self._links, copies, lines.hunks, settled)


def _each(*found: Changes) -> Iterable[Change]:
    return chain.from_iterable(own for by_commit in found for own in by_commit.values())


def _changes_kind(paths: PathRules, known: Diffs, read: Diffs) -> bool:
    """Whether a new version of a file shows it to be a script after all, or no script."""
    new = {change.path for change in _each(*read)}
    return any(c.path in new and paths.is_source(c.path) != c.is_source for c in _each(*known))


def _uncompared(
    paths: PathRules, commits: Sequence[Commit], known: Diffs, now: Diffs
) -> tuple[list[Change], list[Change]]:
    """The changes whose hunks are wanted, and those whose lines are only to be counted."""
    sources, others = [], []
    for found, stored in zip(now, known, strict=True):
        for commit in commits:
            is_new = found.get(commit.hash) is not stored.get(commit.hash)
            for change in found.get(commit.hash, ()):
                if not change.is_source and change.blob and paths.is_source(change.path):
                    sources.append(change)
                elif is_new:
                    others.append(change)
                old_path = change.renamed_from
                if old_path and paths.is_source(change.path) and not paths.is_source(old_path):
                    sources.append(change._replace(old_blob=""))  # its earlier lines are not kept
    return sources, others


def _completed(
    commit: int, changes: list[Change], lineage: Lineage, paths: PathRules, counts: Counts
) -> list[Change]:
    found, file_at, is_source = [], lineage.file_at, paths.is_source
    for path, old_path, kind, added, deleted, edited, _, _, old_blob, blob in changes:
        added, deleted = counts.get((old_blob, blob)) or (added, deleted)
        facts = added, deleted, edited, file_at(commit, path), is_source(path), old_blob, blob
        found.append(Change._make((path, old_path, kind, *facts)))
    return found


def _count(diffs: Diffs, commits: Sequence[Commit], counts: Counts) -> None:
    """Put the counts of lines into these commits' changes to files that are no source."""
    for changes in (found.get(commit.hash, []) for found in diffs for commit in commits):
        for at, change in enumerate(changes):
            if not change.is_source and (lines := counts.get((change.old_blob, change.blob))):
                changes[at] = Change._make((*change[:3], *lines, *change[5:]))


def _altered(known: Diffs, now: Diffs) -> set[str]:
    return {
        commit
        for stored, found in zip(known, now, strict=True)
        for commit, changes in stored.items()
        if found.get(commit, []) != changes
    }


def _footprints(changes: Sequence[list[Change]]) -> dict[int, dict[int, tuple[int, int]]]:
    footprints = (
        {c.file_id: (c.added or 0, c.deleted or 0) for c in own if c.is_source and c.edited}
        for own in changes
    )
    return {commit: footprint for commit, footprint in enumerate(footprints) if footprint}
