"""The fixes whose cause or affected releases are known, with their suspects."""

from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import miner
from labeling.facts import Facts
from labeling.judging.judge import Judge
from labeling.judging.rules import Rules
from labeling.selection import selection
from labeling.tracing.citations import without_blame
from labeling.tracing.fix import Fix
from labeling.tracing.given import Row, find_fix, listed_commits, read_rows
from labeling.tracing.suspects import Search, Suspects
from labeling.tracing.training import Example
from labeling.trust.validation.baselines import first_releases_before, newest_blamed

EXECUTED = "executed"
_TABLES = ("inducing-commits-wide.csv", "inducing-commits.csv", "executed-releases.csv")
_MADE_BY_BLAME = "neto"  # it would teach the imitation of blame
_ISSUES = {
    "apache/jackrabbit": ("JCR", "issues/JCR.jsonl"),
    "apache/commons-lang": ("LANG", "issues/commons/LANG.jsonl"),
}
_WHOLE_LUCENE = "kkewwei/lucene"


class Known(NamedTuple):
    """Sets of releases are numbers with a bit for each."""

    source: str
    project: str
    hidden: Suspects  # with the fix's messages and issue unread
    shown: Suspects  # with them read, but for the sentences that give the answer away
    causes: set[int] | None
    judged: int  # the releases of which it is known whether they had the bug
    affected: int
    holders: dict[int, int]  # those of the judged releases that hold each commit
    newest_blamed: int | None

    def examples(self) -> Iterator[Example]:
        for suspects in (self.hidden, self.shown):
            wrong = {c: (self.holders[c] ^ self.affected).bit_count() for c in suspects.commits}
            fewest = min(wrong.values(), default=0)
            timely = {commit for commit, count in wrong.items() if count == fewest}
            causes = None if self.causes is None else self.causes.intersection(suspects.commits)
            yield Example(self.source, suspects, causes, timely)


def answers(data: Path) -> dict[str, list[Row]]:
    """The rows of each repository."""
    found = defaultdict(list)
    for name in _TABLES:
        *_, rows = read_rows(data / "truth" / name, {"fixcommit"}.issubset, "a column fix_commit")
        for row in rows:
            if row.cells.get("source") != _MADE_BY_BLAME:
                found[row.cells["repository"]].append(row)
    return found


def mined(repository: str, data: Path, repos: Path, folder: Path) -> Path:
    """A database that the folder has already is used as it is."""
    name = "lucene-whole" if repository == _WHOLE_LUCENE else repository.partition("/")[2]
    db = folder / f"{name}.db"
    if not db.exists():
        key, issues = _ISSUES.get(repository, ("LUCENE" if "lucene" in name else "P", ""))
        source = data / issues if issues else "none"
        miner.fetch(key, db, repo=repos / f"{name}.git", issues=source, metrics="process")
    return db


def known_fixes(db: Path, rows: list[Row]) -> list[Known]:
    with selection(db, None) as selected:
        [(facts, _)] = selected
        judge, search, found = Judge(facts, Rules()), Search(facts), []
        for row, causes, judged, affected in _truths(facts, rows):
            _, commits, key = find_fix(row, facts)
            fix = Fix(facts, commits, key)
            hidden, shown = (search.suspects(fix, said) for said in ("", without_blame(fix.said)))
            newest = newest_blamed(facts, commits)
            named = {*hidden.commits, *shown.commits, *([] if newest is None else [newest])}
            holders = {c: judge.traced.presence.holders(c, commits) & judged for c in named}
            if causes is not None:
                causes = {c for c in named if facts.original(c) in set(map(facts.original, causes))}
            source = row.cells.get("source", EXECUTED)
            truth = causes, judged, affected, holders, newest
            found.append(Known(source, db.stem, hidden, shown, *truth))
    return found


def _truths(facts: Facts, rows: list[Row]) -> Iterator[tuple[Row, set[int] | None, int, int]]:
    """Each fix's causes, and its judged and affected releases, in the order of the history."""
    bits = {release.tag: release.bit for release in facts.releases}
    executed = defaultdict(list)
    for row in sorted(rows, key=lambda row: find_fix(row, facts).commits):
        commits = find_fix(row, facts).commits
        causes = {c for c in listed_commits(row, facts, "inducingcommit") if isinstance(c, int)}
        if "affected" in row.cells:
            executed[row.cells["fixcommit"]].append(row)
        elif commits and causes:
            judged = sum(release.bit for release in first_releases_before(facts, commits))
            affected = 0
            for cause in causes:
                affected |= facts.shipped_in[cause] & judged
            yield row, causes, judged, affected
    for own in executed.values():
        judged = sum(bits[row.cells["tag"]] for row in own)
        affected = sum(bits[row.cells["tag"]] for row in own if row.cells["affected"] == "1")
        yield own[0], None, judged, affected
