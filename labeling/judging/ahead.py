"""Doing a judge's slow work ahead of its questions: file by file, and on every core.

It only fills the cache. Whatever it leaves out is worked out when it is asked for.
"""

from collections.abc import Callable, Iterable, Sequence
from functools import partial
from typing import TYPE_CHECKING, TypeVar

from labeling.facts import Facts
from labeling.judging.as_of import FactsAsOf
from labeling.judging.rules import Rules
from labeling.tracing.tracer import Tracer
from labeling.workers import work_ahead
from miner.versions.releases import Release

if TYPE_CHECKING:
    from labeling.judging.judge import Judge

T = TypeVar("T")
_Fix = tuple[Sequence[int], str | None]  # its commits, and its issue


class Ahead:
    def __init__(self, judge: "Judge") -> None:
        self._judge, self._facts = judge, judge.facts
        self._tracing = f"Tracing the possible fixes of {judge.facts.project.key}"
        self._prepared: set[str] = set()

    def do(self, label: str, items: Sequence[T], work: Callable[["Judge", T], object]) -> None:
        """Call `work` for each item, with this judge or with its like in a worker."""
        judge, facts = self._judge, self._facts
        view = (facts.before, facts.head) if isinstance(facts, FactsAsOf) else None
        in_worker = partial(_with_judge, type(judge), judge.rules, view, work)
        work_ahead(facts, label, items, partial(work, judge), in_worker)

    def trace_bugs(
        self, bugs: Iterable[str] | None = None, *, messages: bool = True, lines: bool = False
    ) -> None:
        """Find the suspects of these bugs, by default all, or else the `lines` of their fixes."""
        made_for = self._judge.finder.made_for
        wanted = made_for if bugs is None else [bug for bug in bugs if bug in made_for]
        self.do(self._tracing, self._in_order(wanted), partial(_trace_bug, messages, lines))

    def trace_fixes(self, fixes: Iterable[_Fix], *, messages: bool, lines: bool = False) -> None:
        """The same for fixes that the user names."""
        in_order = sorted(fixes, key=lambda fix: self._place(fix[0]))
        self.do(self._tracing, in_order, partial(_trace_fix, messages, lines))

    def prepare_traced_labels(self, release: Release) -> None:
        left = (bug for bug in self._judge.finder.made_for if bug not in self._prepared)
        bugs = [bug for bug in left if self._judge.traced.lacks_a_commit(release, bug)]
        self._prepared.update(bugs)
        self.do(self._tracing, self._in_order(bugs), partial(_prepare_labels, release))

    def _in_order(self, bugs: Iterable[str]) -> list[str]:
        made_for = self._judge.finder.made_for
        return sorted(bugs, key=lambda bug: self._place(made_for[bug]))

    def _place(self, commits: Iterable[int]) -> tuple[int, int]:
        """The file of the product that a fix changes most, and the commit that does."""
        facts = self._facts
        edits = [
            (
                facts.is_product(change),
                (change.added or 0) + (change.deleted or 0),
                change.file_id,
                at,
            )
            for at in commits
            for change in facts.changes(at)
            if change.old_blob
        ]
        return max(edits)[2:] if edits else (0, 0)


def _with_judge(
    make: Callable[[Facts, Rules], "Judge"],
    rules: Rules,
    view: tuple[str, int | None] | None,
    work: Callable[["Judge", T], object],
    facts: Facts,
) -> Callable[[T], object]:
    return partial(work, make(FactsAsOf(facts, *view) if view else facts, rules))


def _trace_bug(messages: bool, lines: bool, judge: "Judge", bug: str) -> object:
    fix = judge.finder.fix(bug)
    return fix and _trace_fix(messages, lines, judge, (fix, judge.finder.key(bug)))


def _trace_fix(messages: bool, lines: bool, judge: "Judge", fix: _Fix) -> object:
    trace = Tracer.of(judge.facts, messages=messages).trace(*fix)
    if lines:
        return trace.lines
    trace.prepare()
    return None


def _prepare_labels(release: Release, judge: "Judge", bug: str) -> object:
    """Ask all that labelling will, while the fix's files are at hand."""
    fix, traced = judge.finder.fix(bug), judge.traced
    if not fix:
        return None
    chance = traced.chance(release, fix, judge.finder.key(bug))
    return chance, traced.sizes(bug), judge.rules.follow_renames and traced.trace(bug).homes
