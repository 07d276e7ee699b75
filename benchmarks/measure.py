"""How every benchmark measures, and where it finds real data."""

import os
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import psutil


@dataclass(frozen=True)
class Cost:
    seconds: float
    peak_mb: float
    output: str
    cpu_seconds: float


def timed(call: Callable[[], object]) -> float:
    """Wall-clock seconds of one call in this process."""
    start = time.perf_counter()
    call()
    return time.perf_counter() - start


def command(
    program: str,
    *arguments: object,
    cwd: Path | None = None,
    env: Mapping[str, str] | None = None,
    patience: float | None = None,
) -> Cost:
    """Run a program of this environment. Memory is the peak sum over all its processes.

    `env` adds to the environment. After `patience` seconds, the program is stopped.
    """
    line = [str(Path(sys.executable).with_name(program)), *map(str, arguments)]
    peak, ended = 0, threading.Event()

    def watch(root: psutil.Process) -> None:
        nonlocal peak
        earlier: set[psutil.Process] = set()
        while not ended.wait(0.05):
            with suppress(psutil.Error):
                # Until it has started its program, a child shows its parent's memory as its own.
                # One that is still a copy at the next look is a forked worker.
                children = set(root.children(recursive=True))
                others = [c for c in children if c in earlier or c.cmdline() != root.cmdline()]
                earlier = children
                peak = max(peak, sum(member.memory_info().rss for member in (root, *others)))

    with tempfile.TemporaryFile("w+") as out, tempfile.TemporaryFile("w+") as err:
        start, spent = time.perf_counter(), _spent()
        added = {**os.environ, **(env or {})}
        process = subprocess.Popen(line, stdout=out, stderr=err, cwd=cwd, env=added)
        threading.Thread(target=watch, args=[psutil.Process(process.pid)], daemon=True).start()
        try:
            failed = process.wait(patience)
        except subprocess.TimeoutExpired:
            process.kill()
            process.wait()
            failed = 0
        seconds = time.perf_counter() - start
        ended.set()
        out.seek(0)
        err.seek(0)
        if failed:
            raise SystemExit(f"{' '.join(line)} failed:\n{err.read()}")
        return Cost(seconds, peak / 2**20, out.read(), _spent() - spent)


def _spent() -> float:
    """The processor time of all children that have ended."""
    return sum(os.times()[2:4])


def data() -> Path:
    """The folder of published issues, oracles and datasets."""
    return _folder("DEFECTLAB_DATA")


def repos() -> Path:
    """The folder holding lucene.git, activemq.git and jackrabbit.git."""
    return _folder("DEFECTLAB_REPOS")


def _folder(variable: str) -> Path:
    if not os.environ.get(variable):
        raise SystemExit(f"Set {variable}; docs/speed.md says what it holds.")
    return Path(os.environ[variable]).resolve()


def sources(key: str) -> dict[str, Path]:
    """The local history and issues of a real project, as arguments of `miner.fetch`.

    A project that has no issues here is mined from git alone.
    """
    repo, issues = {
        "LUCENE": ("lucene.git", "LUCENE.xml"),
        "AMQ": ("activemq.git", "AMQ.jsonl"),
        "JCR": ("jackrabbit.git", "JCR.jsonl"),
    }.get(key, (f"commons-{key.lower()}.git", f"commons/{key}.jsonl"))
    if not (repos() / repo).exists():
        return {"repo": repos() / f"{key.lower()}.git", "issues": Path("none")}
    return {"repo": repos() / repo, "issues": data() / "issues" / issues}


def fetch(key: str, db: Path, *options: object, repo: Path, issues: Path) -> Cost:
    places = "--db", db, "--repo", repo, "--issues", issues
    return command("miner", "fetch", "--project", key, "--format", "csv", *places, *options)
