"""The chance that a release's file is defective, by the traced labeling."""

from dataclasses import replace
from math import prod, sqrt
from typing import NamedTuple

from labeling.judging.judge import Evidence, Judge
from miner.versions.releases import Release


class Chances(NamedTuple):
    """The three things that must be true for one fix to make a file defective."""

    bug: float  # what was fixed is a bug
    file: float  # this file, of those that the fix changes, is at fault
    release: float  # the release holds the bug

    @property
    def product(self) -> float:
        return prod(self)


def chances(judge: Judge, release: Release, seen: Evidence) -> Chances:
    """A file is taken to be at fault by the root of its change's size beside the largest one."""
    bug, finder = judge.bug(seen), judge.finder
    change = next(c for c in judge.facts.changes(seen.commit) if c.path == seen.changed_path)
    sizes = judge.traced.sizes(bug)
    at_fault = sqrt(sizes[change.file_id] / max(sizes.values())) if sizes[change.file_id] else 1.0
    held = judge.traced.chance(release, finder.fix(bug), finder.key(bug))
    return Chances(finder.probability(bug), at_fault, held)


class Probabilities:
    def __init__(self, judge: Judge) -> None:
        """It asks a judge who lets every doubt pass, and then weighs the doubts."""
        self._judge = Judge(judge.facts, replace(judge.rules, confidence=0, count_minor=True))

    def of_files(self, release: Release) -> dict[str, float]:
        """That a file has any of its possible bugs, which are taken to be independent."""
        judge, found = self._judge, {}
        for path, reasons in judge.labels("traced", release).items():
            by_bug: dict[str, float] = {}
            for seen in reasons:
                chance = chances(judge, release, seen).product
                by_bug[judge.bug(seen)] = max(chance, by_bug.get(judge.bug(seen), 0))
            found[path] = round(1 - prod(1 - chance for chance in by_bug.values()), 4)
        return found
