"""Files and diffs as git prints them, from the stored line history alone."""

import hashlib
from collections.abc import Iterator, Sequence

from miner.git.diffs import Change
from miner.lines.hunks import Patches
from miner.lines.texts import LineHistory, Text


def content(text: Text, blob: str) -> bytes:
    """A file's bytes. Lines are kept without their ends, but the hash tells if the last had one."""
    bare = b"\n".join(text.lines)
    hashed = hashlib.sha1 if len(blob) == 40 else hashlib.sha256
    is_whole = not text.lines or hashed(b"blob %d\0%b" % (len(bare), bare)).hexdigest() == blob
    return bare if is_whole else bare + b"\n"


def diff(patches: Patches, lines: LineHistory, commit: int, changes: Sequence[Change]) -> bytes:
    """As `git show --unified=0`, less the lines about modes, blobs and similarity."""
    printed: list[bytes] = []
    for change in sorted(changes, key=lambda change: change.path):
        printed += _header(change)
        if change.added or change.deleted:
            printed.append(_hunks(patches, lines, commit, change))
    return b"\n".join([*printed, b""])


def _header(change: Change) -> Iterator[bytes]:
    old_path, path = (change.renamed_from or change.path).encode(), change.path.encode()
    yield b"diff --git a/%b b/%b" % (old_path, path)
    if change.renamed_from:
        yield from (b"rename from " + old_path, b"rename to " + path)
    old = b"a/" + old_path if change.old_blob else b"/dev/null"
    new = b"b/" + path if change.blob else b"/dev/null"
    if change.added is None and change.old_blob != change.blob:
        yield b"Binary files %b and %b differ" % (old, new)
    elif change.added or change.deleted:
        for mark, name in ((b"--- ", old), (b"+++ ", new)):
            yield mark + name + (b"\t" if b" " in name else b"")


def _hunks(patches: Patches, lines: LineHistory, commit: int, change: Change) -> bytes:
    if not change.blob:
        deleted = content(lines.before(commit, change), change.old_blob)
        return _whole_file(b"@@ -%b +0,0 @@", b"-", deleted)
    body, is_content = patches.body(change.old_blob, change.blob) or (b"", False)
    return _whole_file(b"@@ -0,0 +%b @@", b"+", body) if is_content else body.removeprefix(b"\n")


def _whole_file(header: bytes, sign: bytes, file: bytes) -> bytes:
    lines = file.removesuffix(b"\n").split(b"\n")
    span = b"1,%d" % len(lines) if len(lines) > 1 else b"1"
    ending = b"" if file.endswith(b"\n") else b"\n\\ No newline at end of file"
    return (b"\n" + sign).join([header % span, *lines]) + ending
