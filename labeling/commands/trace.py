"""`labeling trace`: the commit that brought each bug, and the lines that are its fix."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from pathlib import Path

import pandas as pd

from labeling.judging.judge import Judge
from labeling.judging.rules import Rules
from labeling.selection import Selected, selection
from labeling.tracing.given import Given, by_project, find_commit, find_fix, read_rows
from labeling.tracing.tracer import Tracer
from miner.common.errors import InputError
from miner.common.locations import DEFAULT_DB, Projects, StrPath
from miner.common.progress import counted, log

_SHOWN = 5  # suspects of each bug, besides any that are named
_LEAST_CHANCE = 0.01
_Fixes = tuple[Judge, list[Given]]
_Rows = Callable[[Judge, Tracer, Given], Iterable[tuple[object, ...]]]


def trace(
    db: StrPath = DEFAULT_DB,
    project: Projects = None,
    rules: Rules | None = None,
    fixes: StrPath | None = None,
    messages: bool = True,
) -> pd.DataFrame:
    """Name the commit that brought each bug.

    Args:
        db: The database.
        project: A project's key, or several. By default, all.
        rules: What is a fix.
        fixes: A table with a column `fix_commit`, in place of the fixes that the rules find.
        messages: Read what a fix and its issue say.

    Returns:
        A row for each commit of a fix and each commit that is named for it: `project`, `issue`,
        `fix_commit` and `inducing_commit`.

    Example:
        >>> labeling.trace("defects.db")
    """

    def rows(_: Judge, tracer: Tracer, given: Given) -> Iterator[tuple[object, ...]]:
        facts, commits, key = given
        for commit, inducing in tracer.pairs(commits, key):
            yield facts.project.key, key, facts.commits[commit].hash, facts.commits[inducing].hash

    found = _traced(db, project, rules, fixes, messages, rows, "no inducing commit")
    return pd.DataFrame(found, columns=["project", "issue", "fix_commit", "inducing_commit"])


def trace_candidates(
    db: StrPath = DEFAULT_DB,
    project: Projects = None,
    rules: Rules | None = None,
    fixes: StrPath | None = None,
    messages: bool = True,
) -> pd.DataFrame:
    """List the likeliest few commits for each bug, best first.

    Args:
        db: The database.
        project: A project's key, or several. By default, all.
        rules: What is a fix.
        fixes: A table with a column `fix_commit`, in place of the fixes that the rules find.
        messages: Read what a fix and its issue say.

    Returns:
        The `project`, `issue` and `fix_commit`; each `candidate` with its `probability`; whether
        `trace` has `named` it; and the `reasons` that speak for it.

    Example:
        >>> labeling.trace_candidates("defects.db").query("named")
    """

    def rows(_: Judge, tracer: Tracer, given: Given) -> Iterator[tuple[object, ...]]:
        facts, commits, key = given
        found, bug = tracer.trace(commits, key), (facts.project.key, key)
        shown = [c for place, c in enumerate(found.candidates) if place < _SHOWN or c.is_named]
        for commit, probability, reasons, is_named in shown:
            hashes = facts.commits[commits[0]].hash, facts.commits[commit].hash
            yield *bug, *hashes, probability, is_named, "; ".join(reasons)

    found = _traced(db, project, rules, fixes, messages, rows, "no candidate")
    columns = ["project", "issue", "fix_commit", "candidate", "probability", "named", "reasons"]
    return pd.DataFrame(found, columns=columns)


def trace_releases(
    db: StrPath = DEFAULT_DB,
    project: Projects = None,
    rules: Rules | None = None,
    fixes: StrPath | None = None,
    messages: bool = True,
) -> pd.DataFrame:
    """How likely each release that lacks a fix is to hold its bug. Patch releases are included.

    Args:
        db: The database.
        project: A project's key, or several. By default, all.
        rules: What is a fix, and the `confidence` from which a release holds a bug.
        fixes: A table with a column `fix_commit`, in place of the fixes that the rules find.
        messages: Read what a fix and its issue say, the versions that it lists included.

    Returns:
        A row for each commit of a fix and each release without it, unless the probability is
        under 0.01: `project`, `issue`, `fix_commit`, `release`, `tag`, `probability`, `holds`.

    Example:
        >>> labeling.trace_releases("defects.db").query("holds")
    """

    def rows(judge: Judge, tracer: Tracer, given: Given) -> Iterator[tuple[object, ...]]:
        facts, commits, key = given
        traced = judge.traced
        backports = {c for c in commits if not set(commits).isdisjoint(facts.sources.get(c, ()))}
        for commit in commits if fixes else sorted(set(commits) - backports):
            for release in facts.releases:
                if not traced.lacks(release, commit, commits, key):
                    continue
                chance = traced.chance(release, commits, key, tracer)
                if chance >= _LEAST_CHANCE or traced.is_likely(chance):
                    fix = facts.project.key, key, facts.commits[commit].hash
                    yield *fix, release.name, release.tag, chance, traced.is_likely(chance)

    found = _traced(db, project, rules, fixes, messages, rows, "no release that may hold the bug")
    columns = ["project", "issue", "fix_commit", "release", "tag", "probability", "holds"]
    return pd.DataFrame(found, columns=columns)


def trace_lines(
    db: StrPath = DEFAULT_DB,
    project: Projects = None,
    rules: Rules | None = None,
    fixes: StrPath | None = None,
) -> pd.DataFrame:
    """List the deleted lines that are each fix.

    Args:
        db: The database.
        project: A project's key, or several. By default, all.
        rules: What is a fix.
        fixes: A table with a column `fix_commit`, in place of the fixes that the rules find.

    Returns:
        The `fix_commit`, and the `path` and `line` as they are in its parent.

    Example:
        >>> labeling.trace_lines("defects.db")
    """

    def rows(_: Judge, tracer: Tracer, given: Given) -> Iterator[tuple[object, ...]]:
        facts, commits, key = given
        for line in tracer.trace(commits, key).lines:
            if line.is_deleted:
                yield facts.commits[line.commit].hash, line.path, line.number

    found = _traced(db, project, rules, fixes, True, rows, "no deleted line of code", lines=True)
    return pd.DataFrame(found, columns=["fix_commit", "path", "line"])


def _traced(
    db: StrPath,
    project: Projects,
    rules: Rules | None,
    fixes: StrPath | None,
    messages: bool,
    rows: _Rows,
    nothing: str,
    *,
    lines: bool = False,
) -> list[tuple[object, ...]]:
    found: dict[tuple[object, ...], None] = {}
    empty, count = [], 0
    with selection(db, project) as selected:
        rules = rules or Rules()
        if fixes:
            projects = _given(Path(fixes), selected, rules, messages, lines)
        else:
            projects = _judged(selected, rules, messages, lines)
        for judge, bugs in projects:
            facts = judge.facts
            tracer = Tracer.of(facts, messages=messages)
            traced = [(bug, dict.fromkeys(rows(judge, tracer, bug))) for bug in bugs]
            count += len(traced)
            for bug, own in traced if fixes else sorted(traced, key=lambda pair: pair[0].commits):
                found |= own
                if not own:
                    empty.append(bug.key or facts.commits[bug.commits[0]].hash[:10])
    if empty:
        log.info("Of %d fixes, those with %s: %s.", count, nothing, counted(empty))
    return list(found)


def _judged(selected: Selected, rules: Rules, messages: bool, lines: bool) -> Iterator[_Fixes]:
    for whole, _ in selected:
        judge = Judge(whole, rules)
        judge.facts.require_lines("Tracing")
        judge.ahead.trace_bugs(messages=messages, lines=lines)
        fixes = judge.fixes().items()
        yield judge, [Given(judge.facts, own, judge.finder.key(bug)) for bug, own in fixes]


def _given(
    path: Path, selected: Selected, rules: Rules, messages: bool, lines: bool
) -> Iterator[_Fixes]:
    """Rows that are for one issue, or that repeat one commit, are one fix."""
    *_, rows = read_rows(path, lambda names: "fixcommit" in names, "a column fix_commit")
    held, lacking = by_project(rows, selected)
    remedy = "Check --db and --project, and that `miner fetch` read the branch that holds them"
    if len(lacking) == len(rows):
        raise InputError(f"No commit of {path} is in the mined history. {remedy}.")
    missing = [row.cells["fixcommit"] or f"line {row.line}" for row in lacking]
    for facts, own in held:
        bugs: dict[str | int, Given] = {}
        for row in own:
            missing += (h for h in row.hashes("fixcommit") if find_commit(row, facts, h) is None)
            _, commits, key = find_fix(row, facts)
            if not commits:
                missing.append(f"line {row.line}")
                continue
            name = key or facts.original(commits[0])
            earlier = bugs[name].commits if name in bugs else []
            bugs[name] = Given(facts, sorted({*earlier, *commits}), key)
        judge = Judge(facts, replace(rules, known_by=""))
        fixes = [(bug.commits, bug.key) for bug in bugs.values()]
        judge.ahead.trace_fixes(fixes, messages=messages, lines=lines)
        yield judge, list(bugs.values())
    if missing:
        log.warning("Fixes that are in no mined history: %s. %s.", counted(missing), remedy)
