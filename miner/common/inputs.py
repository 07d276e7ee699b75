"""Opening a user's file, packed or not, as bytes or as text."""

import bz2
import gzip
import io
import json
import lzma
import re
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path, PurePosixPath
from typing import Any

from miner.common.errors import InputError

MAX_UNPACKED_BYTES = 2**31
MAX_TEXT_BYTES = 2**25
MAX_MEMBERS = 200_000
PACKED = (".gz", ".bz2", ".xz", ".zip")

_UNPACKERS: dict[bytes, Callable[[Path], Any]] = {
    rb"\x1f\x8b": gzip.open,
    rb"BZh\d1AY&SY": bz2.open,
    rb"\xfd7zXZ\0": lzma.open,
}
_ZIP = rb"PK\x03\x04|PK\x05\x06"
_ARCHIVE = re.compile(b"|".join([*_UNPACKERS, rb"7z\xbc\xaf|Rar!\x1a|.{257}ustar[\0 ]"]), re.DOTALL)
_DAMAGE = (EOFError, zlib.error, lzma.LZMAError, zipfile.BadZipFile, gzip.BadGzipFile)
_CHUNK = 2**20


@dataclass(frozen=True)
class Input:
    """A file, or one member of an archive. It can be opened any number of times."""

    place: str  # for messages: "export.zip/page-1.json"
    name: PurePosixPath  # of what it holds: "issues.json" for issues.json.gz
    size: int  # unpacked
    opener: Callable[[], Any]

    def __str__(self) -> str:
        return self.place

    @contextmanager
    def bytes(self) -> Iterator[io.BufferedReader]:
        """A seekable stream. Damage that shows while it is read becomes an InputError."""
        with _readable(self.place), self.opener() as raw:
            stream = io.BufferedReader(raw, 2**16)
            if _ARCHIVE.match(stream.peek(512)):
                raise InputError(
                    f"{self} is a tar, 7z or rar archive, or is packed twice. Unpack it first."
                )
            yield stream

    @contextmanager
    def text(self) -> Iterator[io.TextIOWrapper]:
        """UTF-8 or UTF-16, with line ends as they are. Any other byte becomes U+FFFD."""
        with self.bytes() as stream:
            yield io.TextIOWrapper(
                stream, json.detect_encoding(stream.peek(4)[:4]), "replace", newline=""
            )


def check_legible(place: object, *words: str | None) -> None:
    """A title can lose a letter, but a word that decides a label cannot."""
    for word in words:
        if word and "\N{REPLACEMENT CHARACTER}" in word:
            raise InputError(
                f"{place}: {word[:80]!r} has a letter that is not in UTF-8. Save the file again "
                "as UTF-8."
            )


def unpacked(path: Path) -> list[Input]:
    """What a file holds: itself, or an archive's members by name. A workbook stays whole."""
    name = PurePosixPath(path.name)
    with _readable(str(path)):
        if not path.is_file():  # a pipe can be read only once
            data = path.read_bytes()
            return [Input(str(path), name, len(data), lambda: io.BytesIO(data))]
        with path.open("rb") as file:
            head = file.read(16)
        for magic, unpack in _UNPACKERS.items():
            if re.match(magic, head):
                name = name.with_suffix("") if name.suffix.lower() in PACKED else name
                return [Input(str(path), name, _size(path, unpack), partial(unpack, path))]
        if re.match(_ZIP, head) and (members := _members(path)) is not None:
            return members
        return [Input(str(path), name, path.stat().st_size, lambda: path.open("rb"))]


def only_input(path: Path) -> Input:
    """The file, or the one member of the archive."""
    found = unpacked(path)
    if len(found) != 1:
        raise InputError(f"{path} holds {len(found)} files, not one. Unpack it, and name one.")
    return found[0]


def read_text(path: Path) -> str:
    """The whole of a small file, such as settings."""
    source = only_input(path)
    check_size(source, source.size, MAX_TEXT_BYTES)
    with source.text() as text:
        return text.read()


def check_size(place: object, size: int, limit: int) -> None:
    if size > limit:
        raise InputError(
            f"{place} holds more than the limit of {limit // 2**20:,} MiB. Split it into smaller "
            "files."
        )


def _size(path: Path, unpack: Callable[[Path], Any]) -> int:
    """These formats state no size that can be trusted, so it is counted before anything is kept."""
    size = 0
    with unpack(path) as stream:
        while chunk := stream.read(_CHUNK):
            size += len(chunk)
            check_size(f"{path}, unpacked,", size, MAX_UNPACKED_BYTES)
    return size


def _members(path: Path) -> list[Input] | None:
    """None for a workbook. `zipfile` never gives more of a member than its stated size."""
    with ExitStack() as unused:
        archive = unused.enter_context(zipfile.ZipFile(path))
        entries = sorted(archive.infolist(), key=lambda entry: entry.filename)
        if {"[Content_Types].xml", "mimetype"} & set(archive.namelist()):
            return None
        check_size(f"{path}, unpacked,", sum(e.file_size for e in entries), MAX_UNPACKED_BYTES)
        if len(entries) > MAX_MEMBERS:
            raise InputError(
                f"{path} holds more than the limit of {MAX_MEMBERS:,} files. Split it."
            )
        if any(entry.flag_bits & 1 for entry in entries):
            raise InputError(f"{path} is locked with a password. Unpack it first.")
        unused.pop_all()  # the members share it, and it closes with the last of them
    return [
        Input(f"{path}/{name}", name, entry.file_size, partial(archive.open, entry))
        for entry in entries
        if (name := PurePosixPath(entry.filename.replace("\\", "/"))).name
        and not entry.is_dir()
        and not any(part.startswith((".", "__MACOSX")) for part in name.parts)
    ]


@contextmanager
def _readable(place: str) -> Iterator[None]:
    try:
        yield
    except (OSError, NotImplementedError, *_DAMAGE) as error:
        if isinstance(error, OSError) and error.strerror:
            raise InputError(f"Cannot read {place}: {error.strerror}. Check the path.") from error
        raise InputError(
            f"{place} is cut short or damaged: {error}. Download, save or pack it again."
        ) from error
