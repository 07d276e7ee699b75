"""`labeling explain`: why one file is, or is not, defective."""

from collections.abc import Iterator, Sequence
from difflib import get_close_matches
from typing import Any

import pandas as pd

from labeling.judging.causes import Cause
from labeling.judging.judge import Evidence, Judge
from labeling.judging.moved_code import heirs
from labeling.judging.rules import Rules
from labeling.selection import only, selection
from labeling.trust.steps import COLUMNS as STEP_COLUMNS
from labeling.trust.steps import TRACED_COLUMNS, Steps
from miner.common.errors import InputError
from miner.common.locations import DEFAULT_DB, Projects, StrPath
from miner.history.snapshots import File
from miner.versions.releases import Release

COLUMNS = ["project", "release", "path", "labeling", "defective", "counts", *STEP_COLUMNS]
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
    """Say why a file is, or is not, defective in a release.

    Args:
        path: The file's path, or enough of its end to tell it apart.
        release: The release, such as "2.3".
        db: The database.
        project: The project's key, if several have this release.
        rules: The label rules.
        labels: Any of "heuristic", "affected" and "traced". By default, the heuristic and the
            affected ones, or the traced where no bug lists a version.

    Returns:
        For each `labeling`, a row for each change that makes the file defective, or else for each
        near miss, nearest first. A labeling with neither has one row, without a commit.

        - The file: `project`, `release`, `path`, and whether it is `defective`.
        - Whether the change `counts`, and if not, the `cause`.
        - Its `issue`, with `type`, `summary`, the versions that it `affects`, and whether those are
          `estimated`.
        - Its `commit`, with `committed`, `subject`, `changed_path`, `renames` and `methods`.
        - For traced labels: `inducing_commit`, when it was `induced`, `inducing_subject`, the
          faulty `lines`, `why_held`, and the chances `p_bug`, `p_file` and `p_release`.

    Example:
        >>> labeling.explain("Cart.java", "1.0", "defects.db", labels="affected,traced")
    """
    with selection(db, project, [release]) as selected:
        facts, found = only(selected)
        judge = Judge(facts, rules or Rules())
        file = _file(judge, found, path)
        kinds = judge.kinds(labels)
        rows = [row for kind in kinds for row in _rows(judge, kind, found, file)]
    return pd.DataFrame(rows, columns=COLUMNS + (TRACED_COLUMNS if "traced" in kinds else []))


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
    facts, steps = judge.facts, Steps(judge)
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
        yield verdict | steps.of(kind, release, file, seen, cause)
