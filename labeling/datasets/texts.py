"""The columns that `--text` adds: source code, messages and diffs."""

import pandas as pd

from labeling.facts import Facts
from labeling.judging.judge import Judge
from miner.code.inline_tests import inline_test_lines
from miner.code.tokens import read
from miner.common.progress import tracked
from miner.lines.printing import content, diff
from miner.versions.releases import Release


def decoded(data: bytes) -> str:
    return data.decode(errors="replace")


def with_file_text(facts: Facts, release: Release, rows: pd.DataFrame) -> pd.DataFrame:
    commit, blobs = facts.graph.position[release.commit], _blobs(facts, release)
    texts = [
        decoded(content(facts.lines.at(commit, path, blobs[path]), blobs[path]))
        for path in rows["path"].tolist()
    ]
    return rows.assign(text=pd.Series(texts, rows.index, str))


def with_method_text(facts: Facts, release: Release, rows: pd.DataFrame) -> pd.DataFrame:
    """A method's text is its whole lines, without the last one's end."""
    commit, blobs = facts.graph.position[release.commit], _blobs(facts, release)
    texts = [
        decoded(b"\n".join(facts.lines.at(commit, path, blobs[path]).lines[first - 1 : last]))
        for path, first, last in rows[["path", "first_line", "last_line"]].to_numpy().tolist()
    ]
    return rows.assign(text=pd.Series(texts, rows.index, str))


def every_line(judge: Judge, release: Release, kind: str, defective: pd.DataFrame) -> pd.DataFrame:
    """One row for each line of code in the labelled files, and for any other defective line."""
    facts, bugs = judge.facts, _bugs_by_line(defective)
    commit, rows = facts.graph.position[release.commit], []
    for file in judge.files(release):
        text, own = facts.lines.at(commit, file.path, file.blob), bugs.get(file.path, {})
        code = read(text.lines, text.ending).uncommented()
        tests = () if judge.rules.keep_tests else inline_test_lines(text.lines, text.ending)
        for number, line in enumerate(text.lines, 1):
            if number in own or (code[number - 1] and number not in tests):
                keys = own.get(number, ())
                rows.append((file.path, number, " ".join(keys), len(keys), decoded(line)))
    types = {"path": str, "line": int, "issue": str, f"{kind}_bugs": int, "text": str}
    lines = pd.DataFrame(rows, columns=list(types)).astype(types)
    return lines.assign(project=facts.project.key, release=release.name)


def _bugs_by_line(defective: pd.DataFrame) -> dict[str, dict[int, list[str]]]:
    found: dict[str, dict[int, list[str]]] = {}
    for path, line, issue in defective[["path", "line", "issue"]].to_numpy().tolist():
        found.setdefault(path, {}).setdefault(line, []).append(issue)
    return found


def with_commit_text(facts: Facts, rows: pd.DataFrame) -> pd.DataFrame:
    """`rows` are indexed by commit. A merge changes nothing of its own."""
    commits, diffs = rows.index.tolist(), []
    for commit in tracked(f"Printing the diffs of {facts.project.key}", commits):
        changes = facts.changes(commit) if len(facts.graph.parents[commit]) < 2 else []
        diffs.append(decoded(diff(facts.lines, commit, changes)))
    return rows.assign(
        message=pd.Series([facts.commits[commit].message for commit in commits], rows.index, str),
        diff=pd.Series(diffs, rows.index, str),
    )


def _blobs(facts: Facts, release: Release) -> dict[str, str]:
    return {file.path: file.blob for file in facts.files(release)}
