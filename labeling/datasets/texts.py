"""The columns that `--text` adds: source code, messages and diffs."""

import gc
from collections.abc import Iterator

import pandas as pd

from labeling.facts import Facts
from labeling.judging.judge import Judge
from labeling.selection import selection
from miner.code.inline_tests import inline_test_lines
from miner.code.tokens import read
from miner.common.locations import StrPath
from miner.common.progress import tracked
from miner.lines.hunks import Patches
from miner.lines.printing import content, diff
from miner.versions.releases import Release

_PIECE = 2**22  # characters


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


def with_commit_texts(db: StrPath, rows: pd.DataFrame) -> Iterator[pd.DataFrame]:
    """These rows of commits with their texts, a few megabytes at a time.

    A history's diffs can be larger than the memory, so a writer never needs them all at once.
    """
    gc.collect()  # the facts that labelled the rows refer to themselves, and are large
    if rows.empty:
        yield rows.assign(message="", diff="")
    for key, own in rows.groupby("project", sort=False):
        with selection(db, str(key)) as [(facts, _)]:
            yield from _in_pieces(facts, own)


def _in_pieces(facts: Facts, rows: pd.DataFrame) -> Iterator[pd.DataFrame]:
    patches, texts, size = Patches(facts.db, facts.project.key), [], 0
    hashes = tracked(f"Printing the diffs of {facts.project.key}", rows["commit"].tolist())
    for done, commit in enumerate(map(facts.graph.position.__getitem__, hashes), 1):
        is_merge = len(facts.graph.parents[commit]) > 1
        printed = decoded(
            diff(patches, facts.lines, commit, [] if is_merge else facts.changes(commit))
        )
        texts.append((facts.commits[commit].message, printed))
        size += len(printed)
        if size > _PIECE or done == len(rows):
            piece = rows.iloc[done - len(texts) : done]
            piece = piece.join(pd.DataFrame(texts, piece.index, ["message", "diff"], str))
            texts, size, printed = [], 0, ""  # the table has its own copy
            yield piece


def _blobs(facts: Facts, release: Release) -> dict[str, str]:
    return {file.path: file.blob for file in facts.files(release)}
