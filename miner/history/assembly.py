"""Turning a repository into one History: commits, changes, files, people and backports."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

from miner.git.diffs import Change, read_changes, read_merge_births, read_patch_digests, read_tree
from miner.git.graph import Graph
from miner.git.log import Commit, read_commits
from miner.git.repository import Repository
from miner.history.backports import Backport, find_backports
from miner.history.lineage import Lineage
from miner.history.links import Link, Linker
from miner.history.moves import join_split_moves
from miner.history.paths import PathRules
from miner.history.people import Identity, Person, identify
from miner.project import Project
from miner.trackers.model import Issue
from miner.versions.matching import without_strays
from miner.versions.releases import Release


class File(NamedTuple):
    path: str
    file_id: int
    blob: str
    extension: str
    is_test: bool
    is_excluded: bool


_Listed = tuple[str, str, str, bool, bool]  # a File whose identity is not known yet


@dataclass(frozen=True)
class History:
    """Lists are in the order of the graph's positions."""

    repository: Repository
    paths: PathRules
    commits: list[Commit]
    graph: Graph
    changes: list[list[Change]]  # empty for a merge: merges add no churn
    merged: dict[int, list[Change]]  # what each merge that alone carries a key brought
    links: list[Link]
    people: dict[Identity, Person]
    backports: list[Backport]
    releases: Sequence[Release]
    files: dict[str, list[File]]  # of each studied release


def mine(
    repository: Repository,
    project: Project,
    releases: Sequence[Release],
    issues: Sequence[Issue],
    known: Mapping[str, list[Change]],
) -> History:
    """`known` holds the changes that an earlier fetch read, which git is not asked for again."""
    commits = read_commits(repository, [repository.head, *(r.commit for r in releases)])
    graph = Graph(((commit.hash, commit.parents) for commit in commits), repository.head)
    releases = without_strays(releases, commits, graph)

    ordinary = [commit.hash for commit in commits if len(commit.parents) < 2]
    changes = {commit: known[commit] for commit in ordinary if commit in known}
    paths, studied = PathRules(project), [release for release in releases if release.studied]
    with ThreadPoolExecutor(1) as background:
        # What needs no diffs is done beside them, so that neither waits for a core to fall idle.
        meanwhile = background.submit(
            _besides_changes, repository, project, commits, studied, paths
        )
        changes |= read_changes(repository, [commit for commit in ordinary if commit not in known])
        births, trees, people = meanwhile.result()
    join_split_moves(repository, commits, graph, changes, paths.is_source)
    lineage = Lineage(graph)
    for position, commit in enumerate(commits):
        lineage.record(position, changes.get(commit.hash) or births.get(commit.hash, ()))

    touches: list[list[Change]] = [[] for _ in commits]
    for position, touched in _placed(changes, graph, lineage, paths):
        touches[position] = touched
    links = list(Linker(project, issues).links(commits, graph))
    carriers = (commits[at] for at in sorted({link.commit for link in links if link.is_change}))
    merges = [f"{c.hash} {c.parents[0]}" for c in carriers if len(c.parents) > 1]
    digests = partial(read_patch_digests, repository)
    return History(
        repository,
        paths,
        commits,
        graph,
        touches,
        dict(_placed(read_changes(repository, merges), graph, lineage, paths)),
        links,
        people,
        find_backports(commits, graph, _footprints(touches), digests),
        releases,
        {
            release.name: _files(tree, graph.position[release.commit], lineage)
            for release, tree in zip(studied, trees, strict=True)
        },
    )


def _besides_changes(
    repository: Repository,
    project: Project,
    commits: Sequence[Commit],
    studied: Sequence[Release],
    paths: PathRules,
) -> tuple[dict[str, list[Change]], list[list[_Listed]], dict[Identity, Person]]:
    births = read_merge_births(repository, [c for c in commits if len(c.parents) > 1])
    trees = [
        [
            (path, blob, paths.extension(path), paths.is_test(path), paths.is_excluded(path))
            for path, blob in sorted(read_tree(repository, release.commit).items())
            if paths.is_source(path)
        ]
        for release in studied
    ]
    return births, trees, identify(repository, project, commits)


def _placed(
    changes: Mapping[str, list[Change]], graph: Graph, lineage: Lineage, paths: PathRules
) -> Iterator[tuple[int, list[Change]]]:
    for commit, listed in changes.items():
        at = graph.position[commit]
        yield (
            at,
            [Change(*c[:6], lineage.file_at(at, c.path), paths.is_source(c.path)) for c in listed],
        )


def _footprints(touches: Sequence[list[Change]]) -> dict[int, dict[int, tuple[int, int]]]:
    footprints: defaultdict[int, dict[int, tuple[int, int]]] = defaultdict(dict)
    for position, touched in enumerate(touches):
        for change in touched:
            if change.is_source and change.edited:
                footprints[position][change.file_id] = (change.added or 0, change.deleted or 0)
    return dict(footprints)


def _files(tree: list[_Listed], commit: int, lineage: Lineage) -> list[File]:
    return [File(listed[0], lineage.file_at(commit, listed[0]), *listed[1:]) for listed in tree]
