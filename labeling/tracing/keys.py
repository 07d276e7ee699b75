"""The key under which a trace is cached: a digest of all that tracing reads, and of nothing else.

Whoever lets tracing read another fact adds it here. Commits that a fix does not descend from count
only if they came earlier and changed its files. The numbers of commits and of files never count. So
a fetch spoils only what it can change.
"""

from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import chain

import numpy as np
from numpy.typing import NDArray

from labeling.facts import Facts
from miner.git.diffs import Change
from miner.history.stored import CHANGE_TABLES
from miner.store.cache import digest, digest_of_texts

_PRIME = 2**61 - 1
# No path holds two slashes in a row.
_CHANGES = """
    select commit_hash, group_concat(file_id || ' ' || path, '//'), group_concat(
        ifnull(old_path, '') || kind || ifnull(added, '') || ' ' || ifnull(deleted, '') ||
        edited || old_blob || ' ' || blob
    )
    from {table} where project = ? and is_source group by project, commit_hash
"""
_TOTALS = """
    select count(*), count(old_path), total(file_id), total(added), total(deleted)
    from {table} where project = ? and is_source
"""


class TraceKeys:
    def __init__(self, facts: Facts) -> None:
        self._facts = facts
        self._sums: dict[str, tuple[str, list[NDArray[np.uint64]]]] = {}

    def of(self, commits: Sequence[int], key: str | None = None) -> str:
        """`commits` are those of one fix, parents first, and `key` is its issue."""
        histories = [self._histories[commit] for commit in commits]
        graph, described = self._facts.graph, self._facts.whole.shared(_timeless)
        merges = (commit for commit in commits if len(graph.parents[commit]) > 1)
        pasts = [described[at][1] for at in chain(commits, *map(graph.merged_by, merges))]
        return digest(
            self._settings, histories, pasts, key and self._issue(key, max(commits, default=0))
        )

    def of_history(self, commit: int) -> str:
        """For what is derived from one commit's files and their lines' pasts."""
        return self._histories[commit]

    def of_everything(self) -> str:
        """For what is derived from the whole history at once."""
        return digest(self._settings, digest_of_texts(self._histories))

    @cached_property
    def _settings(self) -> str:
        project = self._facts.project
        return digest(project.source_paths, project.test_paths, project.auxiliary_paths)

    def _issue(self, key: str, last: int) -> object:
        facts = self._facts
        if not (issue := facts.issues.get(key)):
            return key
        listed = [place.release for place in facts.listed.get(key, ()) if place.release]
        shipped = [self._shipped(name, last) for name in listed[:1]]
        return key, issue.summary, issue.created, key in facts.reported_bugs, shipped

    def _shipped(self, name: str, last: int) -> object:
        """Which of the commits up to `last` a release holds, and which any earlier one does."""
        if name not in self._sums:
            self._sums[name] = self._sum_shipped(name)
        date, sums = self._sums[name]
        return date, [int(own[last]) for own in sums]

    def _sum_shipped(self, name: str) -> tuple[str, list[NDArray[np.uint64]]]:
        """Running sums of the held commits' hashes stand for the sets of them."""
        releases = self._facts.releases
        if not (release := next((r for r in releases if r.name == name), None)):
            return "", []
        earlier = sum(r.bit for r in releases if r.position < release.position)
        hashes, distinct, places = self._shipping
        held = (np.array([bool(own & bits) for own in distinct]) for bits in (release.bit, earlier))
        return release.date, [np.cumsum(hashes * is_held[places]) for is_held in held]

    @cached_property
    def _shipping(self) -> tuple[NDArray[np.uint64], list[int], NDArray[np.intp]]:
        """Each commit's hash, the distinct sets of releases, and which of them each commit has."""
        facts, distinct = self._facts, dict[int, int]()
        places = [distinct.setdefault(releases, len(distinct)) for releases in facts.shipped_in]
        hashes = np.array([int(commit.hash[:16], 16) for commit in facts.commits], np.uint64)
        return hashes, list(distinct), np.array(places)

    @cached_property
    def _histories(self) -> list[str]:
        """For each commit, a digest of its facts and of those of every commit behind it."""
        facts, graph = self._facts, self._facts.graph
        found: list[str] = []
        for at, (timeless, _) in enumerate(facts.whole.shared(_timeless)):
            parents = [found[parent] for parent in graph.parents[at]]
            links = sorted(facts.links[at].items()) if at in facts.links else ()
            sources = [facts.commits[source].hash for source in facts.sources.get(at, ())]
            found.append(digest_of_texts([*parents, timeless, str(links), *sources]))
        return found


def _timeless(facts: Facts) -> list[tuple[str, int]]:
    """For each commit, a digest of what every view of the facts says of it alike, and one of
    its files' earlier changes on any branch, from which the pickaxe learns which lines are code.

    They are cached too. The changes follow from the commits and the settings, and their totals
    show whether another version of git has read them otherwise.
    """

    def digests() -> Iterator[tuple[str, int]]:
        described = zip(facts.commits, _changes(facts), _order(facts), strict=True)
        for at, (commit, (changes, past), order) in enumerate(described):
            marks = facts.graph.on_mainline(at), at in facts.ignored
            yield digest_of_texts([commit.hash, *commit[2:], changes, f"{order}{marks}"]), past

    commits = digest_of_texts([text for c in facts.commits for text in (c.hash, *c[2:])])
    totals = [facts.rows(_TOTALS.format(table=table)) for table in CHANGE_TABLES]
    marks = facts.graph.head, sorted(facts.ignored), sorted(facts.auxiliary.items())
    key = digest(commits, totals, marks, facts.project.to_json())
    return facts.lines.cache.recall_latest("commit digests", key, lambda: list(digests()))


def _changes(facts: Facts) -> Iterator[tuple[str, int]]:
    """Each commit's changes, and a checksum of the commits that have changed those files so far.

    A file is named after the first commit to change it.
    """
    tables = [
        {commit: rest for commit, *rest in facts.rows(_CHANGES.format(table=table))}
        for table in CHANGE_TABLES
    ]
    names: dict[int, str] = {}
    pasts: dict[int, int] = {}
    described: dict[str, tuple[int, str]] = {}
    for commit in facts.commits:
        words: list[str] = []
        mark, past = int(commit.hash[:15], 16), 0
        for places, changes in (table[commit.hash] for table in tables if commit.hash in table):
            for place in places.split("//"):
                if place not in described:
                    number, _, path = place.partition(" ")
                    change = Change(path, None, "M", 0, 0, True, int(number))
                    name = names.setdefault(change.file_id, f"{commit.hash}{len(words)}")
                    described[place] = change.file_id, f"{name} {path} {facts.is_product(change)}"
                file_id, description = described[place]
                words.append(description)
                pasts[file_id] = (3 * pasts.get(file_id, 0) + mark) % _PRIME
                past += pasts[file_id]
            words.append(changes)
        yield "//".join(words), past


def _order(facts: Facts) -> Iterator[tuple[str, int]]:
    """Values that sort as the commits do, but stay when other commits are put between them."""
    latest, ties = "", 0
    for commit in facts.commits:
        if commit.committed > latest:
            latest, ties = commit.committed, 0
        ties += 1
        yield latest, ties
