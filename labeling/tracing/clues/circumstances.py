"""Clues from what kind of commit a suspect is, and how it stands to the fix and the report."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from functools import lru_cache
from itertools import chain
from math import log1p
from sys import intern
from typing import NamedTuple

from labeling.facts import Facts
from labeling.tracing.citations import Citations, ticket
from labeling.tracing.clues import Clues
from labeling.tracing.fix import Fix
from miner.git.log import own_words

_WORD = re.compile(r"[A-Z]?[a-z]{3,}|[A-Z]{3,}(?![a-z])")
_KINDS = {
    "is_adding": re.compile(r"(?i)\b(?:add|support|implement|introduc|initial|new\b|feat)"),
    "is_fixing": re.compile(r"(?i)\b(?:fix|bug)"),
    "is_moving": re.compile(
        r"(?i)\b(?:renam|mov[ei]|split|tidy|replac|remov|use\b|convert|switch|merge|extract)"
    ),
    "is_tidying": re.compile(
        r"(?i)\b(?:format|reformat|checkstyle|style|whitespace|indent|javadoc|comment|typo|spell"
        r"|warning|unused|final|generic|licen[sc]e|lint|pep8|cosmetic)"
    ),
}


class _Traits(NamedTuple):
    """What a commit is, whichever fix it is a suspect of."""

    clues: dict[str, float]
    words: frozenset[str]  # of its message
    sizes: dict[int, tuple[int, int]]  # the lines that it adds to and deletes from each file
    size: int


class Circumstances:
    def __init__(self, facts: Facts) -> None:
        self._facts, self._citations = facts, Citations(facts.commits)
        self._traits = lru_cache(4096)(self._read_traits)

    def add_cited(self, clues: Clues, fix: Fix, said: str) -> None:
        facts = self._facts
        own = {fix.key, *(ticket(facts.commits[commit].message) for commit in fix.commits)}
        # An issue that the fix was made for too is not blamed, whatever words stand near it.
        joint = {key for commit in fix.commits for key in facts.keys.get(commit, ())}
        last = max(fix.commits, default=0)
        for commits, key, is_blamed in self._citations.within(said, last, own, fix.follows):
            is_exact, is_blamed = key is None, is_blamed and key not in joint
            clue = ("blamed" if is_blamed else "named") + ("_commit" if is_exact else "_issue")
            linked = list(filter(fix.follows, facts.commits_of.get(key or "", ())))
            for commit in linked or filter(fix.follows, commits):
                if is_exact or facts.lines.changes(commit):
                    clues[clue][commit] = 1
        if not clues["blamed_commit"]:
            for commits in self._citations.by_subject(said):
                for commit in sorted(filter(fix.follows, commits), key=fix.order)[-1:]:
                    clues["blamed_commit"][commit] = 1

    def add(self, clues: Clues, fix: Fix, suspects: Sequence[int], said: str) -> None:
        """`suspects` come oldest first."""
        if not suspects:
            return
        facts, first = self._facts, fix.originals[0]
        depths, author = facts.graph.depths, facts.commits[first].author_name
        fixed_files = {part.change.file_id for part in fix.parts}
        their_words = {}
        for rank, commit in enumerate(reversed(suspects)):
            clues["rank_by_age"][commit] = log1p(rank)
            clues["commits_since"][commit] = log1p(max(depths[first] - depths[commit], 0))
            clues["same_author"][commit] = facts.commits[commit].author_name == author
            traits = self._traits(commit)
            their_words[commit] = traits.words
            for name, value in traits.clues.items():
                clues[name][commit] = value
            here = [traits.sizes[file] for file in fixed_files if file in traits.sizes]
            clues["added_here"][commit] = log1p(sum(added for added, _ in here))
            clues["focus"][commit] = sum(map(sum, here)) / max(traits.size, 1)
        _add_words(clues["same_words"], their_words, _words(said))
        _add_words(clues["code_words"], their_words, _words(_names_in(fix)))
        if fix.key in facts.listed:
            self._add_versions(clues, fix.key, suspects)

    def _add_versions(self, clues: Clues, key: str, suspects: Sequence[int]) -> None:
        facts = self._facts
        listed = next((p.release for p in facts.listed.get(key, ()) if p.release), None)
        if not (release := next((r for r in facts.releases if r.name == listed), None)):
            return
        if release.date > facts.issues[key].created[:10]:
            return  # it was reported against code that had not been released
        earlier = sum(r.bit for r in facts.releases if r.position < release.position)
        for commit in suspects:
            shipped = facts.shipped_in[commit]
            clues["after_listed"][commit] = not shipped & (release.bit | earlier)
            if shipped & release.bit and not shipped & earlier:
                clues["new_in_listed"][commit] = 1

    def _read_traits(self, commit: int) -> _Traits:
        facts = self._facts
        message = own_words(facts.commits[commit].message).strip()
        subject = message.partition("\n")[0]
        sizes = {c.file_id: (c.added or 0, c.deleted or 0) for c in facts.lines.changes(commit)}
        added, deleted = sum(a for a, _ in sizes.values()), sum(d for _, d in sizes.values())
        clues = {name: float(bool(kind.search(subject))) for name, kind in _KINDS.items()}
        clues["files"] = log1p(len(sizes))
        clues["balance"] = (min(added, deleted) / max(added, deleted, 1)) ** 2
        return _Traits(clues, _words(message), sizes, added + deleted)


def _add_words(
    clue: dict[int, float], their_words: Mapping[int, frozenset[str]], said: frozenset[str]
) -> None:
    """Each word of the fix's has one vote, which the suspects whose messages use it divide."""
    shared = {commit: said & words for commit, words in their_words.items()}
    users = Counter(chain.from_iterable(shared.values()))
    for commit, words in shared.items():
        if words:
            votes = sum(1 / users[word] for word in sorted(words))
            clue[commit] = votes / (len(said) * len(their_words[commit])) ** 0.5


def _names_in(fix: Fix) -> str:
    spots = (spot for part in fix.parts for spot in part.spots)
    names = (name for spot in spots for name in sorted(spot.old_words | spot.new_words))
    return b" ".join(dict.fromkeys(names)).decode("latin-1")


def _words(text: str) -> frozenset[str]:
    return frozenset(intern(word.lower()[:6]) for word in _WORD.findall(text[:600]))
