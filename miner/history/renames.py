"""Correcting git's renames by the files' code. Git compares bytes, comments and all."""

from collections import defaultdict
from collections.abc import Iterator
from posixpath import basename, splitext

from miner.code import MAX_BYTES
from miner.code.imports import import_lines
from miner.code.languages import ending_of, source_endings
from miner.code.likeness import words
from miner.code.tokens import Source
from miner.git.contents import blob_sizes, read_blobs
from miner.git.diffs import Change, Changes
from miner.git.repository import Repository

_SMALL = 8192  # bytes; comments alone do not make a larger file look like a stranger
_STRANGERS = 0.25  # the share of their words under which two files of other names are not one
_CONVERTED = 0.4  # the share from which two files of one name, in two languages, are one


def with_true_renames(repository: Repository, changes: Changes) -> Changes:
    """Files that share only a licence are parted, and a file stays itself in a new language."""
    doubted = [(commit, c) for commit, own in changes.items() for c in own if _has_new_name(c)]
    sizes = blob_sizes(repository, {blob for _, c in doubted for blob in (c.old_blob, c.blob)})
    doubted = [(commit, c) for commit, c in doubted if 0 < sizes.get(c.blob, 0) <= _SMALL]
    proposed = [(commit, c) for commit, own in changes.items() for c in _conversions(own)]
    shared = _shared_words(repository, [change for _, change in (*doubted, *proposed)])

    corrected = {commit: set(changes[commit]) for commit, _ in (*doubted, *proposed)}
    for commit, rename in doubted:
        if shared.get(rename, 1) < _STRANGERS:
            corrected[commit] ^= {rename, *_halves(rename)}
    for commit, rename in proposed:
        if shared.get(rename, 0) >= _CONVERTED:
            corrected[commit] ^= {rename, *_halves(rename)}
    return changes | {
        commit: sorted(own, key=lambda c: c.path) for commit, own in corrected.items()
    }


def _has_new_name(change: Change) -> bool:
    if not (change.renamed_from and change.edited and _is_program(change.path)):
        return False
    return _stem(change.renamed_from) != _stem(change.path)


def _conversions(changes: list[Change]) -> Iterator[Change]:
    """A rename for each name that one deleted and one added file have, with different endings."""
    if not {"A", "D"} <= {change.kind for change in changes}:
        return
    added: defaultdict[str, list[Change]] = defaultdict(list)
    deleted: defaultdict[str, list[Change]] = defaultdict(list)
    for change in changes:
        if change.kind in "AD" and (change.blob or change.old_blob) and _is_program(change.path):
            (added if change.kind == "A" else deleted)[_stem(change.path)].append(change)
    for stem in added.keys() & deleted.keys():
        for new in added[stem]:
            beside = [
                old for old in deleted[stem] if splitext(old.path)[0] == splitext(new.path)[0]
            ]
            is_alone = sum(splitext(c.path)[0] == splitext(new.path)[0] for c in added[stem]) == 1
            olds = deleted[stem] if len(added[stem]) == 1 and not beside else beside
            if is_alone and len(olds) == 1 and ending_of(olds[0].path) != ending_of(new.path):
                yield new._replace(kind="R", old_path=olds[0].path, old_blob=olds[0].old_blob)


def _halves(rename: Change) -> tuple[Change, Change]:
    added = rename._replace(kind="A", old_path=None, old_blob="")
    return added, added._replace(
        kind="D", path=rename.old_path or "", old_blob=rename.old_blob, blob=""
    )


def _shared_words(repository: Repository, renames: list[Change]) -> dict[Change, float]:
    """The share of the words of both versions' code that each has. Without code, there is none."""
    endings = {rename.blob: ending_of(rename.path) for rename in renames}
    endings |= {rename.old_blob: ending_of(rename.old_path or "") for rename in renames}
    found = {
        blob: _code_words(content, endings[blob])
        for blob, content in read_blobs(repository, endings)
        if len(content) <= MAX_BYTES
    }
    shares = {}
    for rename in renames:
        old, new = found.get(rename.old_blob), found.get(rename.blob)
        if old is not None and new is not None and (old or new):
            shares[rename] = len(old & new) / len(old | new)
    return shares


def _code_words(content: bytes, ending: str) -> frozenset[bytes]:
    source = Source(content.split(b"\n"), ending)
    imports = import_lines(source)
    code = (line for n, line in enumerate(source.uncommented(), 1) if n not in imports)
    return words(b"\n".join(code))


def _is_program(path: str) -> bool:
    return ending_of(path) in source_endings()


def _stem(path: str) -> str:
    return splitext(basename(path))[0]
