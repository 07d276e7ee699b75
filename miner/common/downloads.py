"""Public files, pinned by commit and hash, downloaded once."""

import os
from hashlib import file_digest
from pathlib import Path
from urllib.parse import quote

from miner.common.errors import TrackerError
from miner.common.locations import cache_dir
from miner.common.progress import log

_HOST = "https://raw.githubusercontent.com"


def pinned(repository: str, commit: str, path: str, sha256: str) -> Path:
    """A local copy of one file of a GitHub repository, checked against its SHA-256.

    DEFECTLAB_MIRROR replaces GitHub with a folder, searched by file name, or with the URL of a
    server that has the same REPOSITORY/COMMIT/PATH layout.
    """
    name, sha256 = Path(path).name, sha256.lower()
    cached = cache_dir() / "downloads" / sha256[:16] / name
    if _has_hash(cached, sha256):
        return cached
    mirror = os.environ.get("DEFECTLAB_MIRROR") or _HOST
    if not mirror.startswith(("http://", "https://")):
        return _in_folder(Path(mirror).expanduser(), name, sha256)

    import pooch

    address = f"{repository}/{commit}/{quote(path)}"
    log.info("Downloading %s from %s", name, repository)
    pooch.get_logger().setLevel("WARNING")
    url = f"{mirror.rstrip('/')}/{address}"
    files = pooch.create(
        cached.parent, "", registry={name: sha256}, urls={name: url}, retry_if_failed=3
    )
    try:
        files.fetch(name, downloader=pooch.HTTPDownloader(timeout=(15, 180)))
    except (OSError, ValueError) as error:
        wrong_hash = "SHA256" in str(error)
        cause = "its SHA-256 is not the pinned one" if wrong_hash else type(error).__name__
        raise TrackerError(
            f"Cannot download {name}: {cause}. Try again, or save {_HOST}/{address} in a folder "
            "and set DEFECTLAB_MIRROR to that folder."
        ) from None
    return cached


def _in_folder(folder: Path, name: str, sha256: str) -> Path:
    found = sorted(
        Path(parent, name)
        for parent, _, names in os.walk(folder, followlinks=True)
        if name in names
    )
    for candidate in found:
        if _has_hash(candidate, sha256):
            return candidate
    cause = (
        f"{found[0]} has another SHA-256 than {sha256}" if found else f"{name} is not in {folder}"
    )
    raise TrackerError(f"{cause}. Put the published file there, or unset DEFECTLAB_MIRROR.")


def _has_hash(path: Path, sha256: str) -> bool:
    if not path.is_file():
        return False
    with path.open("rb") as file:
        return file_digest(file, "sha256").hexdigest() == sha256
