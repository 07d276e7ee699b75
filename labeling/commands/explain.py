"""`labeling explain`: why one file is, or is not, defective."""

from collections.abc import Iterator, Sequence
from difflib import get_close_matches
from functools import cache
from itertools import takewhile
from typing import Any

import pandas as pd

from labeling.datasets.fixed import fixed_by, number_in, numbers
from labeling.facts import Facts
from labeling.judging.causes import Cause
from labeling.judging.judge import Evidence, Judge
from labeling.judging.moved_code import heirs
from labeling.judging.rules import Rules
from labeling.selection import only, selection
from miner.common.errors import InputError
from miner.common.locations import DEFAULT_DB, Projects, StrPath
from miner.history.snapshots import File
from miner.lines.methods import edited_methods
from miner.versions.releases import Release

COLUMNS = [
    *("project", "release", "path", "labeling", "defective", "counts", "cause"),
    *("issue", "type", "affects", "estimated", "summary"),
    *("commit", "committed", "subject", "changed_path", "renames", "methods"),
]
_TRACED_COLUMNS = ["inducing_commit", "induced", "inducing_subject", "lines"]
_LEFT_OUT = {
    "keep_tests": "a test",
    "keep_excluded": "excluded",
    "keep_auxiliary": "generated, vendored or a sample",
    "every_language": "in a less common language",
}


def explain(
    path: str,
    release: str,
    db: StrPath = DEFAULT_DB,
    project: Projects = None,
    rules: Rules | None = None,
    labels: str | Sequence[str] = (),
) -> pd.DataFrame:
    """For each labeling, the changes that make the file defective, or else the near misses.

    Near misses come nearest first, each with the `cause` that excluded it. A labeling with
    neither has one row, without a commit. Traced labels add the inducing commit, and `lines`.
    """
    with selection(db, project, [release]) as selected:
        facts, found = only(selected)
        judge = Judge(facts, rules or Rules())
        file = _file(judge, found, path)
        kinds = judge.kinds(labels)
        rows = [row for kind in kinds for row in _rows(judge, kind, found, file)]
        _add_methods(facts, [row for row in rows if row["counts"]])
    return pd.DataFrame(rows, columns=COLUMNS + (_TRACED_COLUMNS if "traced" in kinds else []))


def _changes_to(judge: Judge, kind: str, file: File, file_id: int) -> list[Evidence]:
    """Every mined change to a file or to its path, once for each issue that it may be for."""
    facts = judge.facts
    query = """select commit_hash, path from changes
        where project = ? and is_source and (file_id = ? or ? in (path, old_path))"""
    changes = facts.rows(query, file_id, file.path if file_id == file.file_id else None)
    return [
        Evidence(file.path, commit, key, path)
        for commit, path in sorted((facts.graph.position[c], path) for c, path in changes)
        for key in judge.keys(kind, commit)
    ]


def _file(judge: Judge, release: Release, path: str) -> File:
    """The file that has this path or ends in it, at the release or under a later name."""
    files, wanted = judge.facts.files(release), path.removeprefix("./")
    found = [file for file in files if file.path == wanted] or [
        file for file in files if file.path.endswith("/" + wanted.replace("\\", "/"))
    ]
    if not found:
        query = "select distinct file_id from changes where project = ? and path = ?"
        ids = {file_id for (file_id,) in judge.facts.rows(query, wanted)}
        found = [file for file in files if file.file_id in ids]
    if not found:
        names = {file.path.rpartition("/")[2]: file.path for file in files}
        close = [names[name] for name in get_close_matches(wanted.rpartition("/")[2], names)]
        hint = f"Did you mean {' or '.join(close)}?" if close else "`labeling export` lists them."
        raise InputError(f"{path} is not one of the source files of {release.name}. {hint}")
    if len(found) > 1:
        paths = ", ".join(file.path for file in found[:10])
        raise InputError(f"{path} could be any of {paths}. Give more of the path.")
    if rule := judge.leaves_out(found[0]):
        option = rule.replace("_", "-")
        raise InputError(
            f"{found[0].path} is {_LEFT_OUT[rule]}, so it has no label. Add --{option}."
        )
    return found[0]


def _rows(judge: Judge, kind: str, release: Release, file: File) -> Iterator[dict[str, Any]]:
    facts = judge.facts
    changes = _changes_to(judge, kind, file, file.file_id)
    for heir in sorted(heirs(facts, release, file)) if kind == "traced" else ():
        moved = _changes_to(judge, kind, file, heir)
        changes += [seen for seen in moved if not judge.objection(kind, release, seen)]
    judged = [(judge.objection(kind, release, seen), seen) for seen in changes]
    shown = [pair for pair in judged if not pair[0]]
    defective = bool(shown)
    if not defective:
        # What the release holds is its own history, and no near miss unless that is the objection.
        shown = [
            (cause, seen)
            for cause, seen in judged
            if cause is Cause.IN_RELEASE or not facts.shipped_in[seen.commit] & release.bit
        ]
        shown.sort(key=lambda miss: -miss[0].nearness if miss[0] else 0)
    verdict = {
        "project": facts.project.key,
        "release": release.name,
        "path": file.path,
        "labeling": kind,
        "defective": defective,
        "counts": defective,
    }
    if not shown:
        yield verdict
    for cause, seen in shown:
        commit = facts.commits[seen.commit]
        yield {
            **verdict,
            **_issue(judge, kind, seen.key),
            **(_trace(judge, release, file, seen, cause) if kind == "traced" else {}),
            "cause": cause and cause.value,
            "estimated": judge.is_estimated(kind, seen.key),
            "commit": commit.hash,
            "committed": commit.committed,
            "subject": facts.subject(seen.commit),
            "changed_path": seen.changed_path,
            "renames": "; ".join(_renames(facts, release, file, seen)),
        }


def _issue(judge: Judge, kind: str, key: str | None) -> dict[str, Any]:
    facts = judge.facts
    if not key or key not in facts.issues:
        return {"issue": key}
    query = """select version from issue_versions left join version_order using (project, version)
        where project = ? and issue_key = ? and relation = 'affects' order by position"""
    affects = ", ".join(
        version if other == key else f"{version} (by {other})"
        for other in ([key] if kind == "heuristic" else judge.bugs.reporters(key))
        for (version,) in facts.rows(query, other)
    )
    issue = facts.issues[key]
    return {"issue": key, "type": issue.type, "affects": affects, "summary": issue.summary}


def _trace(
    judge: Judge, release: Release, file: File, seen: Evidence, cause: Cause | None
) -> dict[str, str]:
    if cause not in (None, Cause.INDUCED_LATER, Cause.DOUBTFUL):
        return {}
    facts, inducing = judge.facts, judge.traced.trace(judge.bug(seen)).inducing
    found = {} if cause else {"lines": "\n".join(_lines(facts, release, file, seen))}
    if inducing:
        found |= {
            "inducing_commit": " ".join(facts.commits[commit].hash for commit in inducing),
            "induced": facts.commits[inducing[0]].committed,
            "inducing_subject": facts.subject(inducing[0]),
        }
    return found


def _lines(facts: Facts, release: Release, file: File, seen: Evidence) -> Iterator[str]:
    """The release's lines that the fix changes, or else those beside what it adds."""
    text = facts.lines.at(facts.graph.position[release.commit], file.path, file.blob)
    known = numbers(text)
    placed = {
        (number, line.is_deleted)
        for fix in fixed_by(facts, seen)
        for line in fix.lines
        if (number := number_in(facts, text, known, fix, line.number))
    }
    changed = [number for number, is_deleted in placed if is_deleted]
    for number in sorted(changed or [number for number, _ in placed]):
        code = text.lines[number - 1].decode(errors="replace").strip()
        yield f"{'' if changed else 'near '}{number}: {code}"


def _renames(facts: Facts, release: Release, file: File, seen: Evidence) -> Iterator[str]:
    """The renames that lie between the release and the change, on either side."""
    graph = facts.graph
    for commit, old, new in facts.renames(file.file_id) if seen.changed_path != file.path else ():
        if graph.contains(seen.commit, commit) != graph.contains(
            graph.position[release.commit], commit
        ):
            yield f"{_move(old, new)} in {facts.commits[commit].hash[:10]}"


def _move(old: str, new: str) -> str:
    """As git shows one: src/{old → new}/File.java."""
    before, after = old.split("/"), new.split("/")

    def shared(one: list[str], other: list[str]) -> list[str]:
        return [a for a, _ in takewhile(lambda p: p[0] == p[1], zip(one, other, strict=False))]

    head = shared(before[:-1], after[:-1])
    tail = shared(before[len(head) :][::-1], after[len(head) :][::-1])[::-1]
    middles = ("/".join(parts[len(head) : len(parts) - len(tail)]) for parts in (before, after))
    return "/".join([*head, "{" + " → ".join(middles) + "}", *tail])


def _add_methods(facts: Facts, rows: list[dict[str, Any]]) -> None:
    @cache
    def methods(commit: int, path: str) -> str:
        change = next(change for change in facts.changes(commit) if change.path == path)
        return ", ".join(edited_methods(facts.lines, commit, change))

    for row in rows:
        row["methods"] = methods(facts.graph.position[row["commit"]], row["changed_path"])
