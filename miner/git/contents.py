"""Reading many blobs in bounded memory, and the attributes that a commit gives its files."""

from collections.abc import Iterable, Iterator, Mapping, Sequence

from miner.git.repository import Repository, text

_LARGEST_BLOB = 16 * 2**20
_BATCH_BYTES = 16 * 2**20


def read_blobs(repository: Repository, blobs: Iterable[str]) -> Iterator[tuple[str, bytes]]:
    """Each distinct blob with its content, but for those that are absent or very large."""
    if not (distinct := dict.fromkeys(blobs)):
        return
    batches: list[list[str]] = []
    filled = _BATCH_BYTES
    for blob, size in filter(None, repository.describe(distinct)):
        if size <= _LARGEST_BLOB:
            if filled >= _BATCH_BYTES:
                batches.append([])
                filled = 0
            batches[-1].append(blob)
            filled += size
    for batch in batches:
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
