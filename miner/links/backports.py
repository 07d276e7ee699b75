"""Finding the commits that repeat another commit's change on another branch."""

import re
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from functools import cache
from typing import NamedTuple

from miner.common.times import seconds
from miner.git.graph import Graph
from miner.git.log import Commit, own_words
from miner.links.references import References
from miner.links.subjects import bare_subject, own_pulls, ported_pulls, subject_of

# For each commit that edits source files: their identities, with the lines added and deleted.
Footprints = Mapping[int, Mapping[int, tuple[int, int]]]

_PICKED = re.compile(r"(?:cherry.?pick|back.?port)\w*(?: \w+){0,2}?:? ([0-9a-f]{7,64})\b", re.I)
_MERGING = re.compile(r"\b(?:merg(?:e|ed|es|ing)|(?:back.?)?port(?:ed|ing|s)?)\b", re.I)
_UNDOING = re.compile(r"\W*(?:\S+: )?(?:revert|undo|back(?:ing|ed)? out|roll)", re.I)
_TELLING_WORDS = 4  # a shorter subject, such as "Fix tests", is often used again

SQUASH = "squash"  # the evidence of a commit that holds others, and is no copy of any one


class Backport(NamedTuple):
    commit: int
    source: int
    evidence: str


def find_backports(
    commits: Sequence[Commit],
    graph: Graph,
    references: References,
    footprints: Footprints,
    digest: Callable[[int], bytes],
) -> list[Backport]:
    """Pair commits by the best evidence that each has: a named source, the patch, the subject.

    A commit never repeats its own ancestor: that is a follow-up, or a change applied again.
    """
    # A message may name one source twice, by its hash and by its revision.
    named = {backport[:2]: backport for backport in _named(commits, references, footprints)}
    found = [
        backport
        for backport in named.values()
        if footprints[backport.commit].keys() & footprints.get(backport.source, {}).keys()
        and _apart(graph, backport.commit, backport.source)
    ]

    settled = {backport.commit for backport in found}
    found += (b for b in _by_pull(commits, graph, footprints) if b.commit not in settled)

    def pairs(mark: Callable[[int], Hashable], among: Iterable[int]) -> Iterator[tuple[int, int]]:
        settled = {backport.commit for backport in found}
        return _alike(graph, mark, (commit for commit in among if commit not in settled))

    def distance(pair: tuple[int, int]) -> tuple[int, float, tuple[int, int]]:
        one, other = (sum(map(sum, footprints[commit].values())) for commit in pair)
        first, second = (seconds(commits[commit].authored) for commit in pair)
        return abs(one - other), abs(first - second), pair

    def keep_nearest(candidates: Iterable[tuple[int, int]], evidence: str) -> None:
        nearest: dict[int, int] = {}
        for commit, source in sorted(candidates, key=distance):
            nearest.setdefault(commit, source)
        found.extend(Backport(commit, source, evidence) for commit, source in nearest.items())

    subjects = {c: subject_of(commits[c].message) for c in footprints}
    sizes = {commit: frozenset(footprint.items()) for commit, footprint in footprints.items()}
    titled = [commit for commit, subject in subjects.items() if subject]
    # Most pairs of one size share their subject too, which spares reading their patches.
    keep_nearest(pairs(lambda c: (subjects[c], sizes[c]), titled), "subject and paths")
    patch = cache(digest)
    keep_nearest((p for p in pairs(sizes.get, footprints) if patch(p[0]) == patch(p[1])), "patch")
    keep_nearest(
        pairs(lambda c: (subjects[c], frozenset(footprints[c])), titled), "subject and paths"
    )
    # One that was adapted may change other files too, and say more in its subject.
    if not all(map(graph.on_mainline, titled)):
        bare = {commit: bare_subject(subjects[commit]) for commit in titled}
        telling = [commit for commit in titled if len(bare[commit].split()) >= _TELLING_WORDS]
        keep_nearest(_only_source(pairs(bare.get, telling), graph, footprints), "subject")
    return sorted(found)


def _only_source(
    pairs: Iterable[tuple[int, int]], graph: Graph, footprints: Footprints
) -> Iterator[tuple[int, int]]:
    """Those where a side branch's commit shares a file with just one of the default branch's."""
    sources, on_default = defaultdict(list), graph.on_default_branch
    for commit, source in pairs:
        shares = footprints[commit].keys() & footprints[source].keys()
        if shares and on_default(source) and not on_default(commit):
            sources[commit].append(source)
    return ((commit, own[0]) for commit, own in sources.items() if len(own) == 1)


def _by_pull(commits: Sequence[Commit], graph: Graph, footprints: Footprints) -> Iterator[Backport]:
    """A backport names its source's pull request, or keeps that number in its subject."""
    pulls = defaultdict(list)
    for position, commit in enumerate(commits):
        for pull in () if _UNDOING.match(commit.message) else own_pulls(commit.message):
            pulls[pull].append(position)
    for position in footprints:
        message = commits[position].message
        ported = ported_pulls(message)
        kept = [] if graph.on_default_branch(position) else own_pulls(message)
        if not (ported or kept) or _UNDOING.match(message):
            continue
        sources = set()
        for pull in ported or kept:
            others = [other for other in pulls.get(pull, ()) if other != position]
            # The default branch has the original, or else the oldest is.
            for first in [c for c in others if graph.on_default_branch(c)][:1] or others[:1]:
                if first > position and not graph.on_default_branch(first):
                    continue
                is_merge, files = len(commits[first].parents) > 1, footprints[position].keys()
                made = graph.merged_by(first) if is_merge else [first]
                sources |= {c for c in made if files & footprints.get(c, {}).keys()}
                if ported and not is_merge:
                    sources.add(first)  # its code may have moved since the branch was cut
        apart = (source for source in sorted(sources) if _apart(graph, position, source))
        yield from (Backport(position, source, "pull request") for source in apart)


def _alike(
    graph: Graph, mark: Callable[[int], Hashable], commits: Iterable[int]
) -> Iterator[tuple[int, int]]:
    """(Backport, source) candidates. The source is the mainline's commit, or else the older."""
    groups: defaultdict[Hashable, list[int]] = defaultdict(list)
    for commit in commits:
        groups[mark(commit)].append(commit)
    for group in groups.values():
        for commit in group:
            if len(group) > 1 and not graph.on_mainline(commit):
                for other in group:
                    if (graph.on_mainline(other) or other < commit) and _apart(
                        graph, commit, other
                    ):
                        yield commit, other


def _apart(graph: Graph, one: int, other: int) -> bool:
    return not graph.contains(max(one, other), min(one, other))


def _named(
    commits: Sequence[Commit], references: References, among: Iterable[int]
) -> Iterator[Backport]:
    for position in among:
        words = own_words(commits[position].message)
        if _UNDOING.match(words):
            continue
        for source in references.by_hash(" ".join(_PICKED.findall(words)).lower()):
            yield Backport(position, source, "cherry-pick")
        for source in references.by_revision(position, words) if _MERGING.search(words) else ():
            yield Backport(position, source, "merged revision")


def with_copies(
    commit: int, sources: Mapping[int, Iterable[int]], backports: Mapping[int, Iterable[int]]
) -> set[int]:
    """The commit, what it repeats, and the backports of those, through backports of backports."""
    found = {commit}
    for edges in (sources, backports):
        stack = list(found)
        while stack:
            new = set(edges.get(stack.pop(), ())) - found
            found |= new
            stack += new
    return found
