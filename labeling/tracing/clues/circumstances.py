"""Clues from what kind of commit a suspect is, and how it stands to the fix and the report."""

import re
from collections import Counter
from collections.abc import Sequence
from datetime import datetime
from functools import cache
from math import log1p

from labeling.facts import Facts
from labeling.tracing.citations import Citations, ticket
from labeling.tracing.clues import Clues
from labeling.tracing.fix import Fix
from miner.git.log import own_words

_DAY = 86400
_WORD = re.compile(r"[A-Z]?[a-z]{3,}|[A-Z]{3,}(?![a-z])")
_TIDYING = re.compile(
    r"(?i)\b(?:format|reformat|checkstyle|style|whitespace|indent|javadoc|comment|typo|spell"
    r"|warning|unused|final|generic|licen[sc]e|lint|pep8|cosmetic)"
)
_REWORKING = re.compile(r"(?i)\b(?:refactor|clean|simplif|optimi[sz]|re-?writ|rework|improv|speed)")
_FIXING = re.compile(r"(?i)\b(?:fix|bug)")


class Circumstances:
    def __init__(self, facts: Facts) -> None:
        self._facts, self._citations = facts, Citations(facts.commits)
        self._traits = cache(self._read_traits)
        self._words = cache(lambda commit: _words(self._said(commit)))
        self._day = cache(lambda commit: _days(facts.commits[commit].committed))

    def add_cited(self, clues: Clues, fix: Fix, said: str) -> None:
        facts = self._facts
        own = {fix.key, *(ticket(facts.commits[commit].message) for commit in fix.commits)}
        # An issue that the fix was made for too is not blamed, whatever words stand near it.
        joint = {key for commit in fix.commits for key in facts.keys.get(commit, ())}
        for commits, key, is_blamed in self._citations.within(said, max(fix.own), own):
            is_exact, is_blamed = key is None, is_blamed and key not in joint
            clue = ("blamed" if is_blamed else "named") + ("_commit" if is_exact else "_issue")
            for commit in filter(fix.follows, facts.commits_of.get(key or "", commits)):
                if is_exact or facts.lines.changes(commit):
                    clues[clue][commit] = 1

    def add(self, clues: Clues, fix: Fix, suspects: Sequence[int], said: str) -> None:
        if not suspects:
            return
        facts, first = self._facts, fix.originals[0]
        author = facts.commits[first].author_name
        for rank, commit in enumerate(sorted(suspects, reverse=True)):
            age = max(self._day(first) - self._day(commit), 0)
            clues["age"][commit] = log1p(age)
            clues["rank_by_age"][commit] = log1p(rank)
            clues["commits_since"][commit] = log1p(max(first - commit, 0))
            clues["same_author"][commit] = facts.commits[commit].author_name == author
            for name, value in self._traits(commit).items():
                clues[name][commit] = value
        self._add_words(clues, suspects, _words(said))
        if fix.key in facts.listed:
            self._add_versions(clues, fix.key, suspects)

    def _add_words(self, clues: Clues, suspects: Sequence[int], said: frozenset[str]) -> None:
        """Each word of the fix's has one vote, which the suspects that use it divide."""
        shared = {commit: said & self._words(commit) for commit in suspects}
        users = Counter(word for words in shared.values() for word in words)
        for commit, words in shared.items():
            if words:
                votes = sum(1 / users[word] for word in sorted(words))
                clues["same_words"][commit] = votes / (len(said) * len(self._words(commit))) ** 0.5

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

    def _read_traits(self, commit: int) -> dict[str, float]:
        facts = self._facts
        changes, subject = facts.lines.changes(commit), self._said(commit).partition("\n")[0]
        added, deleted = sum(c.added or 0 for c in changes), sum(c.deleted or 0 for c in changes)
        return {
            "files": log1p(len(changes)),
            "lines_added": log1p(added),
            "lines_deleted": log1p(deleted),
            "is_root": not facts.graph.parents[commit],
            "is_tidying": bool(_TIDYING.search(subject)),
            "is_reworking": bool(_REWORKING.search(subject)),
            "is_fixing": bool(_FIXING.search(subject)),
            "cites_issue": bool(ticket(subject)),
            "message_length": log1p(len(self._said(commit))),
        }

    def _said(self, commit: int) -> str:
        return own_words(self._facts.commits[commit].message).strip()


def _words(text: str) -> frozenset[str]:
    return frozenset(word.lower()[:6] for word in _WORD.findall(text[:600]))


def _days(time: str) -> float:
    return datetime.fromisoformat(time).timestamp() / _DAY
