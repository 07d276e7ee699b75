"""Turning a repository into one History: commits, changes, files, people and backports."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

from miner.backports import Backport, find_backports
from miner.git import Repository
from miner.graph import Graph
from miner.history import (
    Change,
    Commit,
    read_changes,
    read_commits,
    read_merge_births,
    read_patch_digests,
    read_tree,
)
from miner.lineage import Lineage
from miner.matching import Release, drop_strays
from miner.moves import join_split_moves
from miner.paths import PathRules
from miner.people import Identity, Person, identify
from miner.project import Project


class Touch(NamedTuple):
    change: Change
    file_id: int
    is_source: bool


class ReleaseFile(NamedTuple):
    path: str
    file_id: int
    blob: str
    extension: str
    is_test: bool
    is_excluded: bool


_Listed = tuple[str, str, str, bool, bool]  # a ReleaseFile whose identity is not known yet


@dataclass(frozen=True)
class History:
    """Lists are in the order of the graph's positions."""

    repository: Repository
    paths: PathRules
    commits: list[Commit]
    graph: Graph
    lineage: Lineage
    touches: list[list[Touch]]  # empty for a merge: merges add no churn
    people: dict[Identity, Person]
    backports: list[Backport]
    releases: Sequence[Release]
    files: dict[str, list[ReleaseFile]]  # of each studied release

    def merged_touches(self, merges: Iterable[int]) -> dict[int, list[Touch]]:
        """What each of these merges brought to its first parent."""
        pairs = [f"{self.commits[m].hash} {self.commits[m].parents[0]}" for m in merges]
        changes = read_changes(self.repository, pairs)
        return dict(_touches(changes, self.graph, self.lineage, self.paths))


def mine(
    repository: Repository,
    project: Project,
    releases: Sequence[Release],
    known: Mapping[str, list[Change]],
) -> History:
    """`known` holds the changes that an earlier fetch read, which git is not asked for again."""
    commits = read_commits(repository, [repository.head, *(r.tag.commit for r in releases)])
    graph = Graph(((commit.hash, commit.parents) for commit in commits), repository.head)
    drop_strays(releases, commits, graph)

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

    touches: list[list[Touch]] = [[] for _ in commits]
    for position, touched in _touches(changes, graph, lineage, paths):
        touches[position] = touched
    digests = partial(read_patch_digests, repository)
    return History(
        repository,
        paths,
        commits,
        graph,
        lineage,
        touches,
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


def _touches(
    changes: Mapping[str, list[Change]], graph: Graph, lineage: Lineage, paths: PathRules
) -> Iterator[tuple[int, list[Touch]]]:
    for commit, listed in changes.items():
        at = graph.position[commit]
        yield at, [Touch(c, lineage.file_at(at, c.path), paths.is_source(c.path)) for c in listed]


def _footprints(touches: Sequence[list[Touch]]) -> dict[int, dict[int, tuple[int, int]]]:
    footprints: defaultdict[int, dict[int, tuple[int, int]]] = defaultdict(dict)
    for position, touched in enumerate(touches):
        for change, file_id, is_source in touched:
            if is_source and change.edited:
                footprints[position][file_id] = (change.added or 0, change.deleted or 0)
    return dict(footprints)


def _files(tree: list[_Listed], commit: int, lineage: Lineage) -> list[ReleaseFile]:
    return [
        ReleaseFile(listed[0], lineage.file_at(commit, listed[0]), *listed[1:]) for listed in tree
    ]
