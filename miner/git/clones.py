"""Repositories that are named by a URL, and their clones in the cache."""

import hashlib
import re
from pathlib import Path

from miner.common.locations import cache_dir
from miner.common.progress import log
from miner.git.process import as_user, ask, text

_REMEDY = "Check the address and your access, or give a local clone with --repo"


def is_url(location: str) -> bool:
    return bool(re.match(r"\w[\w+.-]*://|[\w.-]+@[\w.-]+:", location))


def clone_of(url: str) -> Path:
    return cache_dir() / "repositories" / f"{hashlib.sha256(url.encode()).hexdigest()[:16]}.git"


def origin_of(folder: Path) -> str:
    return text(as_user(folder, "config", "remote.origin.url").stdout).strip()


def update_clone(url: str) -> None:
    from filelock import FileLock

    log.info("Fetching %s", url)
    folder = clone_of(url)
    folder.mkdir(parents=True, exist_ok=True)
    with FileLock(f"{folder}.lock"):
        # Nobody else uses the clone now, so these were left by a fetch that was killed.
        for left in [*folder.rglob("*.lock"), *folder.glob("objects/pack/tmp_*")]:
            left.unlink()
        advertised = ask(folder, "ls-remote", "--symref", "--", url, remedy=_REMEDY)
        if not (folder / "objects").is_dir():
            hashes = "sha256" if re.search(r"(?m)^[0-9a-f]{64}\t", advertised) else "sha1"
            ask(folder, "init", "--quiet", "--bare", "--template=", f"--object-format={hashes}")
        # --prune and "+" make the clone follow deleted refs and rewritten history.
        kinds = [f"+refs/{kind}/*:refs/{kind}/*" for kind in ("heads", "tags", "replace")]
        flags = ("--quiet", "--prune", "--update-shallow")
        ask(folder, "fetch", *flags, "--", url, *kinds, remedy=_REMEDY)
        if named := re.match(r"ref: (refs/heads/\S+)\tHEAD", advertised):
            ask(folder, "symbolic-ref", "HEAD", named[1])
