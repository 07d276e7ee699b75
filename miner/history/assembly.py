"""Turning a repository into one History: commits, changes, files, people, links and backports."""

from collections.abc import Callable, Iterable, Sequence, Set
from dataclasses import dataclass
from functools import cache
from itertools import chain
from typing import NamedTuple

from miner.git.diffs import Change, Changes, read_changes, reading_changes
from miner.git.graph import Graph
from miner.git.log import Commit, read_commits
from miner.git.merges import read_merge_changes
from miner.git.repository import Repository
from miner.history.backports import Backport, find_backports
from miner.history.hunks import Counts, Patches
from miner.history.lineage import Lineage, births
from miner.history.lines import LineHistory
from miner.history.links import Link, Linker
from miner.history.moves import with_split_moves
from miner.history.paths import PathRules
from miner.history.people import Identity, Person, identify
from miner.history.reverts import Revert, find_reverts
from miner.project import Project
from miner.trackers.model import Issue
from miner.versions.releases import Release


class Diffs(NamedTuple):
    """What git says of commits, by their hashes."""

    changes: Changes  # a merge has them only if it alone carries a key: what it brought
    merges: Changes  # what each merge changed of its own
    patches: Patches


class Known(NamedTuple):
    """What an earlier fetch stored. Its commits stand in the order of their positions."""

    diffs: Diffs
    ties: Set[tuple[str, ...]] = frozenset()  # links and backports, as `_ties` gives them


@dataclass(frozen=True)
class History:
    """Lists are in the order of the graph's positions."""

    repository: Repository
    paths: PathRules
    commits: list[Commit]
    graph: Graph
    lineage: Lineage
    diffs: Diffs
    changes: list[list[Change]]  # empty for a merge: merges add no churn
    lines: LineHistory
    links: list[Link]
    people: dict[Identity, Person]
    backports: list[Backport]
    settled: int  # so many first commits, their changes and their reverts are as they were stored
    reverts: list[Revert]  # by the others
    releases: Sequence[Release]


def mine(
    repository: Repository,
    project: Project,
    tips: Iterable[str],
    releases: Sequence[Release],
    issues: Callable[[], Sequence[Issue]],
    earlier: Known,
) -> History:
    """What an `earlier` fetch read is not asked for again, nor worked out again if it stands.

    Git works in the background of each `with` block, beside what does not need its answer.
    """
    known = earlier.diffs
    commits = read_commits(repository, [*tips, *(release.commit for release in releases)])
    unread = [c.hash for c in commits if len(c.parents) < 2 and c.hash not in known.changes]
    with reading_changes(repository, unread) as parts:
        graph = Graph(((commit.hash, commit.parents) for commit in commits), repository.head)
        links = list(Linker(project, issues()).links(commits, graph))
        read = {commit: changes for part in parts for commit, changes in part.items()}
    own, brought, merges = _with_merges(repository, commits, links, known, read)

    paths = _path_rules(repository, project, own, merges)
    settled = _settled(commits, known, own | brought, paths)
    wanted = _uncompared(paths, commits[settled:], known, own | brought, merges)
    with known.patches.reading(repository, *wanted) as counts:
        people = identify(repository, project, commits)
        own = with_split_moves(repository, commits, graph, own, paths.is_source, settled)
        lineage = Lineage(graph)
        for at, commit in enumerate(commits):
            lineage.record(
                at, own[commit.hash] if commit.hash in own else births(merges[commit.hash])
            )
    # A move that ends in a new commit gives an old one's file another identity.
    moved = (graph.position[c] for c in own if own[c] is not known.changes.get(c))
    settled = min([settled, *moved])

    def completed(changes: Changes) -> Changes:
        return changes | {
            commit: _completed(at, changes[commit], lineage, paths, counts)
            for commit in changes
            if (at := graph.position[commit]) >= settled
        }

    own, brought, merges = completed(own), completed(brought), completed(merges)
    changes = [own.get(commit.hash, []) for commit in commits]
    lines = LineHistory(
        graph, known.patches, lambda: [own.get(c.hash) or merges.get(c.hash, []) for c in commits]
    )

    def digests(hashes: list[str]) -> dict[str, bytes]:
        return {commit: known.patches.digest(own[commit]) for commit in hashes}

    backports = find_backports(commits, graph, _footprints(changes), digests)
    carried = [own.get(commit.hash) or brought.get(commit.hash, []) for commit in commits]
    retied = earlier.ties ^ _ties(commits, links, backports) if settled else ()
    settled = min([settled, *(graph.position[tie[0]] for tie in retied)])
    return History(
        repository,
        paths,
        commits,
        graph,
        lineage,
        Diffs(own | brought, merges, known.patches),
        changes,
        lines,
        links,
        people,
        backports,
        settled,
        find_reverts(commits, graph, carried, links, backports, lines.hunks, settled),
        releases,
    )


def _with_merges(
    repository: Repository,
    commits: Sequence[Commit],
    links: list[Link],
    known: Diffs,
    read: Changes,
) -> tuple[Changes, Changes, Changes]:
    """Ordinary commits' changes, what merges that carry a key brought, and merges' own changes."""
    merges = [commit for commit in commits if len(commit.parents) > 1]
    carrying = {commits[link.commit].hash for link in links if link.is_change}
    carriers = [merge for merge in merges if merge.hash in carrying]
    unread = [f"{m.hash} {m.parents[0]}" for m in carriers if not known.changes.get(m.hash)]
    changes = known.changes | read | read_changes(repository, unread)
    new = [merge for merge in merges if merge.hash not in known.merges]
    merged = known.merges | read_merge_changes(repository, new)
    return (
        {commit.hash: changes[commit.hash] for commit in commits if len(commit.parents) < 2},
        {merge.hash: changes[merge.hash] for merge in carriers},
        {merge.hash: merged[merge.hash] for merge in merges},
    )


def _path_rules(repository: Repository, project: Project, *found: Changes) -> PathRules:
    paths = PathRules(project)
    may_be_script = cache(paths.may_be_script)
    every = (changes for by_commit in found for changes in by_commit.values())
    paths.learn_scripts(
        repository, [(c.path, c.blob) for own in every for c in own if may_be_script(c.path)]
    )
    return paths


def _settled(commits: Sequence[Commit], known: Diffs, changes: Changes, paths: PathRules) -> int:
    """How many first commits are stored as they stand. None are, once one has gone or a file has
    become, or ceased to be, source."""
    stored = chain(known.changes.values(), known.merges.values())
    kinds = {(change.path, change.is_source) for own in stored for change in own}
    if known.changes.keys() - {commit.hash for commit in commits} or any(
        paths.is_source(path) != was for path, was in kinds
    ):
        return 0
    for at, (commit, (was, own)) in enumerate(zip(commits, known.changes.items(), strict=False)):
        if commit.hash != was or changes.get(was, own) is not own:
            return at
    return len(known.changes)


def _ties(
    commits: Sequence[Commit], links: Iterable[Link], backports: Iterable[Backport]
) -> set[tuple[str, ...]]:
    """What ties a commit to an issue or to another commit. Each starts with its hash."""
    pairs = [(commits[copy].hash, commits[source].hash) for copy, source, _ in backports]
    cited = ((commits[k.commit].hash, k.key, k.role, str(int(k.is_change))) for k in links)
    return {*cited, *pairs, *(pair[::-1] for pair in pairs)}


def _uncompared(
    paths: PathRules, commits: Sequence[Commit], known: Diffs, changes: Changes, merges: Changes
) -> tuple[list[Change], list[Change]]:
    """The changes whose hunks are wanted, and those whose lines are only to be counted."""
    sources, others = [], []
    for found, stored in ((changes, known.changes), (merges, known.merges)):
        for commit in commits:
            is_new = found.get(commit.hash) is not stored.get(commit.hash)
            for change in found.get(commit.hash, ()):
                if not change.is_source and change.blob and paths.is_source(change.path):
                    sources.append(change)
                elif is_new:
                    others.append(change)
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


def _footprints(changes: Sequence[list[Change]]) -> dict[int, dict[int, tuple[int, int]]]:
    footprints = (
        {c.file_id: (c.added or 0, c.deleted or 0) for c in own if c.is_source and c.edited}
        for own in changes
    )
    return {commit: footprint for commit, footprint in enumerate(footprints) if footprint}
