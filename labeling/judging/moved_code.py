"""The files that may have taken over some of a release's file, so that a fix there can label it."""

from collections.abc import Iterable

from labeling.facts import Facts
from miner.code.tokens import read
from miner.history.snapshots import File
from miner.lines.edited import bare_code
from miner.versions.releases import Release

_LEAST_MOVED = 20  # characters: well under what the line history takes for a move


def heirs(facts: Facts, release: Release, file: File) -> set[int]:
    """Those to which a later commit added lines of it that the same commit deleted, and so on."""
    lines = facts.lines
    text = lines.at(facts.graph.position[release.commit], file.path, file.blob)
    # Imports and comments move with any change, and are no bug's lines.
    code = bare_code(read(text.lines, text.ending))
    wanted = {*code.values()} | _bare(text.lines[number - 1] for number in code)
    found, stack = {file.file_id}, [file.file_id]
    while stack:
        for commit, change in lines.edits(stack.pop()):
            if not change.deleted or facts.ancestor_of[commit] & release.bit:
                continue
            deleted = (line for hunk in lines.hunks(change) for line in hunk.deleted)
            gone = wanted & _bare(deleted if change.blob else lines.before(commit, change).lines)
            for other in lines.changes(commit) if gone else ():
                if other.added and other.file_id not in found:
                    added = _bare(line for hunk in lines.hunks(other) for line in hunk.added)
                    if sum(map(len, gone & added)) >= _LEAST_MOVED:
                        found.add(other.file_id)
                        stack.append(other.file_id)
    return found - {file.file_id}


def _bare(lines: Iterable[bytes]) -> set[bytes]:
    return {b"".join(line.split()) for line in lines}
