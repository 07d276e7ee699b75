"""Turning a repository into one History: commits, changes, files, people, links and backports."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

from miner.git.diffs import Change, Changes, read_changes, read_merge_changes, reading_changes
from miner.git.graph import Graph
from miner.git.log import Commit, read_commits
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
    reverts: list[Revert]
    releases: Sequence[Release]


def mine(
    repository: Repository,
    project: Project,
    tips: Iterable[str],
    releases: Sequence[Release],
    issues: Callable[[], Sequence[Issue]],
    known: Diffs,
) -> History:
    """`known` holds what an earlier fetch read, which git is not asked for again.

    Git works in the background of each `with` block, beside what does not need its answer.
    """
    commits = read_commits(repository, [*tips, *(release.commit for release in releases)])
    unread = [c.hash for c in commits if len(c.parents) < 2 and c.hash not in known.changes]
    with reading_changes(repository, unread) as parts:
        graph = Graph(((commit.hash, commit.parents) for commit in commits), repository.head)
        links = list(Linker(project, issues()).links(commits, graph))
        read = {commit: changes for part in parts for commit, changes in part.items()}
    own, brought, merges = _with_merges(repository, commits, links, known, read)

    paths = PathRules(project)
    every = (change for found in (own, merges) for changes in found.values() for change in changes)
    maybe = cache(paths.may_be_script)
    paths.learn_scripts(repository, ((c.path, c.blob) for c in every if maybe(c.path)))
    to_compare = _uncompared(paths, known, own, brought, merges)
    with known.patches.reading(repository, *to_compare) as counts:
        people = identify(repository, project, commits)
        own = with_split_moves(repository, commits, graph, own, paths.is_source)
        lineage = Lineage(graph)
        for at, commit in enumerate(commits):
            lineage.record(
                at, own[commit.hash] if commit.hash in own else births(merges[commit.hash])
            )

    def completed(changes: Changes) -> Changes:
        return {
            c: _completed(graph.position[c], changes[c], lineage, paths, counts) for c in changes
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
        find_reverts(commits, graph, carried, links, backports, lines.hunks),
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
    unread = [merge.hash for merge in merges if merge.hash not in known.merges]
    merged = known.merges | read_merge_changes(repository, unread)
    return (
        {commit.hash: changes[commit.hash] for commit in commits if len(commit.parents) < 2},
        {merge.hash: changes[merge.hash] for merge in carriers},
        {merge.hash: merged[merge.hash] for merge in merges},
    )


def _uncompared(
    paths: PathRules, known: Diffs, own: Changes, brought: Changes, merges: Changes
) -> tuple[list[Change], list[Change]]:
    """The changes whose hunks are wanted, and those whose lines are only to be counted."""
    sources, others = [], []
    for found, stored in ((own, known.changes), (brought, known.changes), (merges, known.merges)):
        for commit, changes in found.items():
            is_new = changes is not stored.get(commit)
            for change in changes:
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
