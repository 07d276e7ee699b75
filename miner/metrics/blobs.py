"""Code metrics straight from git objects: once for each distinct blob, on all cores."""

from collections.abc import Sequence

from miner.code import COLUMNS, MAX_BYTES, measure
from miner.common.progress import progress
from miner.git.contents import batched, blob_sizes
from miner.git.repository import Repository

Blob = tuple[str, str]  # its hash, and the extension that says what language it is in
Row = tuple[str | float | None, ...]  # a Blob, its problem, then the values of COLUMNS

_BATCH_BYTES = 2 * 2**20
_WORTH_PROCESSES = 4  # batches; fewer are done before worker processes would have started


def measure_blobs(repository: Repository, blobs: Sequence[Blob]) -> list[Row]:
    """A row for each blob. One that is absent or too large is not read, and has no values."""
    from joblib import Parallel, delayed

    sizes = blob_sizes(repository, (blob for blob, _ in blobs))
    rows: list[Row] = []
    readable = []
    for blob in blobs:
        if blob[0] not in sizes:
            rows.append((*blob, "missing from the repository", *[None] * len(COLUMNS)))
        elif sizes[blob[0]] > MAX_BYTES:
            rows.append((*blob, f"larger than {MAX_BYTES // 2**20} MiB", *[None] * len(COLUMNS)))
        else:
            readable.append(blob)
    batches = list(batched(readable, lambda blob: sizes[blob[0]], _BATCH_BYTES))
    parallel = Parallel(-1 if len(batches) >= _WORTH_PROCESSES else 1, return_as="generator")
    with progress("Measuring code", len(readable)) as advance:
        for measured in parallel(delayed(_measure)(repository, batch) for batch in batches):
            rows += measured
            advance(len(measured))
    return rows


def _measure(repository: Repository, batch: list[Blob]) -> list[Row]:
    contents = repository.blobs(blob for blob, _ in batch)
    results = (measure(f"file{blob[1]}", c) for blob, c in zip(batch, contents, strict=True))
    return [(*blob, r.problem, *r.values) for blob, r in zip(batch, results, strict=True)]
