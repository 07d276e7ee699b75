"""Reading many blobs in bounded memory, and the attributes that a commit gives its files."""

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from typing import TypeVar

from miner.git.repository import Repository, text

T = TypeVar("T")

_LARGEST_BLOB = 16 * 2**20
BATCH_BYTES = 16 * 2**20


def blob_sizes(repository: Repository, hashes: Collection[str]) -> dict[str, int]:
    """Of those that are there."""
    return dict(filter(None, repository.describe(hashes))) if hashes else {}


def batched(items: Iterable[T], size: Callable[[T], int], enough: int) -> Iterator[list[T]]:
    """Each batch ends with the item that brings it to `enough` bytes."""
    batch: list[T] = []
    filled = 0
    for item in items:
        batch.append(item)
        filled += size(item)
        if filled >= enough:
            yield batch
            batch, filled = [], 0
    if batch:
        yield batch


def read_blobs(repository: Repository, blobs: Iterable[str]) -> Iterator[tuple[str, bytes]]:
    """Each distinct blob with its content, but for those that are absent or very large."""
    sizes = blob_sizes(repository, dict.fromkeys(blobs))
    readable = (blob for blob in sizes if sizes[blob] <= _LARGEST_BLOB)
    for batch in batched(readable, sizes.__getitem__, BATCH_BYTES):
        yield from zip(batch, repository.blobs(batch), strict=True)


def read_attributes(
    repository: Repository, files: Mapping[str, str], names: Sequence[str], paths: Sequence[str]
) -> Iterator[tuple[str, str, bool]]:
    """Each path and attribute that is set or unset by `files`: .gitattributes, with their blobs."""
    # Git before 2.40 reads a bare repository's attributes from an index alone.
    repository.run("read-tree", "--empty")
    entries = (f"100644 {blob}\t{path}" for path, blob in files.items() if _is_plain(path))
    repository.run("update-index", "--index-info", lines=entries)
    output = repository.run(
        "check-attr", "--cached", "-z", "--stdin", *names, lines=["\0".join([*paths, ""])]
    )
    fields = iter(text(output).split("\0"))
    for path, name, value in zip(fields, fields, fields, strict=False):
        if value != "unspecified":
            yield path, name, value not in ("unset", "false")


def _is_plain(path: str) -> bool:
    """Whether git takes the path as it stands on a line."""
    return "\n" not in path and not path.startswith('"')
