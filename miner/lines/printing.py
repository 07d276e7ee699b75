"""Files and diffs as git prints them, from the stored line history alone."""

import hashlib
from collections.abc import Iterator, Sequence

from miner.code.edits import Hunk
from miner.git.diffs import Change
from miner.lines.texts import NO_TEXT, LineHistory, Text

_NO_NEWLINE = b"\\ No newline at end of file"
_HEADING_BYTES = 80


def content(text: Text, blob: str) -> bytes:
    """A file's bytes."""
    return b"\n".join(text.lines) + (b"\n" if _ends_in_newline(text, blob) else b"")


def diff(lines: LineHistory, commit: int, changes: Sequence[Change]) -> bytes:
    """As `git show --unified=0`, less the lines about modes, blobs and similarity."""
    printed: list[bytes] = []
    for change in sorted(changes, key=lambda change: change.path):
        printed += _of_file(lines, commit, change)
    return b"\n".join([*printed, b""])


def _ends_in_newline(text: Text, blob: str) -> bool:
    """Lines are kept without their ends, but the blob's hash tells."""
    bare = b"\n".join(text.lines)
    hashed = hashlib.sha1 if len(blob) == 40 else hashlib.sha256
    return bool(text.lines) and hashed(b"blob %d\0%b" % (len(bare), bare)).hexdigest() != blob


def _of_file(lines: LineHistory, commit: int, change: Change) -> Iterator[bytes]:
    old_path, path = (change.renamed_from or change.path).encode(), change.path.encode()
    yield b"diff --git a/%b b/%b" % (old_path, path)
    if change.renamed_from:
        yield from (b"rename from " + old_path, b"rename to " + path)
    if change.old_blob == change.blob:
        return
    old = b"a/" + old_path if change.old_blob else b"/dev/null"
    new = b"b/" + path if change.blob else b"/dev/null"
    if change.added is None:
        yield b"Binary files %b and %b differ" % (old, new)
    elif change.added or change.deleted:
        for mark, name in ((b"--- ", old), (b"+++ ", new)):
            yield mark + name + (b"\t" if b" " in name else b"")
        yield from _hunks(lines, commit, change)


def _hunks(lines: LineHistory, commit: int, change: Change) -> Iterator[bytes]:
    before = lines.before(commit, change) if change.old_blob else NO_TEXT
    size = len(before.lines)
    whole = Hunk(range(1, size + 1), range(1, 1), before.lines, [])
    heading, searched = b"", 0
    for hunk in lines.hunks(change) if change.blob else [whole]:
        heading = _heading(before.lines[searched : hunk.old.start - 1]) or heading
        searched = hunk.old.start - 1
        yield b"@@ -%b +%b @@%b" % (_span(hunk.old), _span(hunk.new), heading)
        is_last = hunk.old.stop > size
        yield from (b"-" + line for line in hunk.deleted)
        if is_last and hunk.deleted and not _ends_in_newline(before, change.old_blob):
            yield _NO_NEWLINE
        yield from (b"+" + line for line in hunk.added)
        if is_last and hunk.added:
            is_ended = _ends_in_newline(lines.after(commit, change), change.blob)
            yield from () if is_ended else [_NO_NEWLINE]


def _span(numbers: range) -> bytes:
    if len(numbers) == 1:
        return b"%d" % numbers.start
    return b"%d,%d" % (numbers.start if numbers else numbers.start - 1, len(numbers))


def _heading(above: Sequence[bytes]) -> bytes:
    """Git names a hunk after the nearest line above it that starts like an identifier."""
    for line in reversed(above):
        if line[:1].isalpha() or line.startswith((b"_", b"$")):
            return b" " + line[:_HEADING_BYTES].rstrip()
    return b""
