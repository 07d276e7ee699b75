"""What a merge changes of its own: the files that it takes from no parent as they were."""

from collections.abc import Sequence
from posixpath import split

from miner.common.threads import in_threads, shards
from miner.git.diffs import DIFF_TREE, NO_BLOB, Change, Changes
from miner.git.log import Commit
from miner.git.repository import Repository, text

_COMBINED = (*DIFF_TREE, "-c", "--combined-all-paths")
_FEW_DELETED = 50
_MOST_PATHS = 200  # on a command line


def read_merge_changes(repository: Repository, merges: Sequence[Commit]) -> Changes:
    """For each such file, a change from each parent in turn."""

    def read(shard: Sequence[Commit]) -> bytes:
        return repository.run(*_COMBINED, "--no-renames", lines=(merge.hash for merge in shard))

    found = _parse_combined(b"".join(in_threads(read, shards(merges, 500))))
    adding = [merge for merge in merges if any(c.kind == "A" for c in found[merge.hash])]

    def with_renames(merge: Commit) -> list[Change]:
        return _with_renames(repository, merge, found[merge.hash])

    return found | dict(
        zip((m.hash for m in adding), in_threads(with_renames, adding), strict=True)
    )


def _with_renames(repository: Repository, merge: Commit, changes: list[Change]) -> list[Change]:
    """Long-lived branches differ by thousands of files, which git would compare at every merge.

    So where many are deleted, it is shown only those with an added file's name or folder.
    """
    added = {change.path for change in changes if change.kind == "A"}
    sides = (f"{merge.hash} {parent}" for parent in merge.parents)
    flags = (
        "--stdin",
        "-r",
        "-z",
        "--no-commit-id",
        "--no-renames",
        "--name-only",
        "--diff-filter=D",
    )
    deleted = set(text(repository.run("diff-tree", *flags, lines=sides)).split("\0")[:-1])
    if len(deleted) > _FEW_DELETED:
        folders, names = map(set, zip(*map(split, added), strict=True))
        deleted = {p for p in deleted if (parts := split(p))[0] in folders or parts[1] in names}
    if not deleted:
        return changes
    only = sorted(added | deleted) if len(added | deleted) <= _MOST_PATHS else []
    output = repository.run(*_COMBINED, "--find-renames", "--", *only, lines=[merge.hash])
    paired = [change for change in _parse_combined(output)[merge.hash] if change.path in added]
    again = {change.path for change in paired}
    return sorted([*paired, *(c for c in changes if c.path not in again)], key=lambda c: c.path)


def _parse_combined(output: bytes) -> Changes:
    found: Changes = {}
    tokens = iter(text(output).split("\0")[:-1])
    for token in tokens:
        if token[0] != ":":
            changes = found[token] = []
            continue
        *fields, statuses = token.lstrip(":").split(" ")
        modes, names = fields[: len(statuses) + 1], fields[len(statuses) + 1 :]
        *befores, blob = ("" if m in NO_BLOB else n for m, n in zip(modes, names, strict=True))
        *olds, path = (next(tokens) for _ in modes)
        for status, old, before in zip(statuses, olds, befores, strict=True) if blob else ():
            kind, moved = "M" if status == "T" else status, old if status == "R" else None
            changes.append(Change(path, moved, kind, 0, 0, before != blob, 0, False, before, blob))
    for changes in found.values():
        changes.sort(key=lambda change: change.path)
    return found
