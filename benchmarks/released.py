"""`python -m benchmarks.released --checkout FOLDER` times this code beside an earlier release and
beside PyDriller: first runs and second runs, commands and library calls, in four languages."""

import csv
import subprocess
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import chain
from pathlib import Path
from shutil import rmtree
from tempfile import TemporaryDirectory
from typing import NamedTuple

import click

from benchmarks import peer
from benchmarks.measure import Cost, command, sources

_HERE = Path(__file__).parents[1]
# Each job's arguments, its library call, and how many times as fast its second run has to be.
_JOBS = {
    "trace": ("trace", "trace(db)", 10),
    "traced diff": ("diff --labels traced", "diff(db, labels='traced')", 7),
    "line export": ("export --level line", "export(db, level='line')", 4),
    "commit export": ("export --level commit", "export(db, level='commit')", 4),
    "diff": ("diff", "diff(db)", 2.5),
    "export": ("export", "export(db)", 2),
    "sweep": ("sweep", "sweep(db)", 2.5),
}
_WITH_SZZ = {"JCR": 20, "AMQ": 55, "CURL": 100}
_CALL = """
import sys, time, pandas, labeling
db = sys.argv[1]
labeling.{name}
start = time.perf_counter()
labeling.{call}
print(time.perf_counter() - start)
"""
_BLOCKS, _BLOCK = 4, 100  # runs of neighbouring fixes, from which a long trace is scaled
_COLUMNS = "{:<9}{:<32}{:>8}{:>8}{:>7}{:>9}{:>8}{:>14}{:>8}  {}"


@dataclass
class Side:
    """One version of the code, with its own database and cache."""

    code: Path
    folder: Path
    key: str
    repo: Path
    env: dict[str, str] = field(init=False)

    def __post_init__(self) -> None:
        self.folder.mkdir(parents=True)
        self.db, self.cache = self.folder / "defects.db", self.folder / "cache"
        self.env = {
            "PYTHONPATH": str(self.code),
            "DEFECTLAB_CACHE": str(self.cache),
            "DEFECTLAB_NO_CACHE": "0",
        }

    def run(self, program: str, *arguments: object, patience: float | None = None) -> Cost:
        return command(program, *arguments, cwd=self.folder, env=self.env, patience=patience)

    def fetch(self, *options: str) -> Cost:
        places = "--repo", self.repo, "--issues", sources(self.key)["issues"], "--db", self.db
        return self.run("miner", "fetch", "--project", self.key, "--format=csv", *places, *options)

    def label(self, arguments: str, *more: object, patience: float | None = None) -> Cost:
        return self.run("labeling", *arguments.split(), *more, "--db", self.db, patience=patience)

    def call(self, call: str) -> Cost:
        """Its seconds are those of the call alone, without the imports."""
        script = _CALL.format(name=call.partition("(")[0], call=call)
        cost = self.run("python", "-c", script, self.db)
        return Cost(float(cost.output), cost.peak_mb, "", cost.cpu_seconds)

    def cold(self) -> "Side":
        rmtree(self.cache, ignore_errors=True)
        return self


class Row(NamedTuple):
    key: str
    job: str
    ours: Cost
    theirs: float  # seconds
    target: object = ""
    note: str = ""

    @property
    def ratio(self) -> float:
        """Of wall-clock seconds."""
        return self.theirs / self.ours.seconds


def _line(runs: Sequence[Row]) -> str:
    """The run with the median ratio, and the lowest and highest ratio."""
    runs = sorted(runs, key=lambda row: row.ratio)
    key, job, ours, theirs, target, note = middle = runs[(len(runs) - 1) // 2]
    figures = f"{ours.seconds:.1f}", f"{ours.cpu_seconds:.1f}", round(ours.peak_mb), f"{theirs:.1f}"
    ratios = f"{middle.ratio:.2f}", f"{runs[0].ratio:.2f}-{runs[-1].ratio:.2f}"
    return _COLUMNS.format(key, job, *figures, *ratios, str(target), note).rstrip()


def _beside_pydriller(side: Side, fetched: Cost, traced: Cost) -> Iterator[Row]:
    [summary] = csv.DictReader(fetched.output.splitlines())
    commits, reading = peer.reading(side.repo)
    reading *= int(summary["commits"]) / commits
    note = f"PyDriller, scaled to {summary['commits']} commits"
    yield Row(side.key, "process fetch, beside PyDriller", fetched, reading, 15, note)
    fixes = _fixes(traced)
    both = Cost(
        fetched.seconds + traced.seconds,
        max(fetched.peak_mb, traced.peak_mb),
        "",
        fetched.cpu_seconds + traced.cpu_seconds,
    )
    theirs, note = reading + peer.blaming(side.repo, fixes), f"with its SZZ, {len(fixes)} fixes"
    yield Row(
        side.key, "that fetch and a first trace", both, theirs, _WITH_SZZ.get(side.key, ""), note
    )


def _fixes(traced: Cost) -> list[str]:
    rows = csv.DictReader(traced.output.splitlines())
    return list(dict.fromkeys(row["fix_commit"] for row in rows))


def commands(new: Side, old: Side) -> Iterator[Row]:
    """Every job on a project with a tracker, and a day's work after it."""
    key, source = new.key, new.repo
    new.repo = old.repo = new.folder / "repo.git"
    git = ["git", "--git-dir", str(new.repo)]
    subprocess.run(["git", "clone", "-q", "--mirror", "--shared", source, new.repo], check=True)
    tip = subprocess.check_output([*git, "rev-parse", "HEAD"], text=True).strip()
    subprocess.run([*git, "update-ref", "HEAD", f"{tip}~10"], check=True)
    first = new.fetch()
    yield Row(key, "fetch", first, old.fetch().seconds, 1.25)
    for job, (arguments, call, target) in _JOBS.items():
        theirs = old.label(arguments).seconds
        yield Row(key, f"{job}, first", new.cold().label(arguments), theirs, 1)
        yield Row(key, f"{job}, second", new.label(arguments), theirs, target)
        yield Row(key, f"{job}, second, library", new.call(call), theirs)
        if job == "traced diff":
            kept, before = new.cache.rename(new.folder / "kept"), theirs
    kept.rename(new.cold().cache)
    subprocess.run([*git, "update-ref", "HEAD", tip], check=True)
    yield Row(key, "fetch of ten commits", new.fetch(), first.seconds, 5, "our first fetch")
    yield Row(key, "traced diff after it", new.label(_JOBS["traced diff"][0]), before, 5)


def pydriller(new: Side, _: Side) -> Iterator[Row]:
    yield from _beside_pydriller(new, new.fetch("--metrics=process"), new.label("trace"))


def large(new: Side, old: Side) -> Iterator[Row]:
    """A long history with no tracker. Both sides take the same commits for fixes."""
    trace = "trace --fixes-by keywords"
    fetched, traced = new.fetch("--metrics=process"), new.label(trace)
    yield Row(
        new.key, "fetch --metrics process", fetched, old.fetch("--metrics=process").seconds, 1
    )
    fixes = _fixes(traced)
    middles = [len(fixes) * (2 * block + 1) // (2 * _BLOCKS) for block in range(_BLOCKS)]
    blocks = (fixes[max(middle - _BLOCK // 2, 0) : middle + _BLOCK // 2] for middle in middles)
    sample = list(dict.fromkeys(fix for block in blocks for fix in block))
    start, sampled = (_trace_some(old, some) for some in (fixes[:1], sample))
    theirs = start + (sampled - start) * len(fixes) / len(sample)
    note = f"scaled from {len(sample)} fixes; {theirs / traced.cpu_seconds:.1f}x in CPU seconds"
    yield Row(new.key, "trace, first", traced, theirs, 5, note)
    yield Row(new.key, "trace, second", new.label(trace), theirs)
    yield from _beside_pydriller(new, fetched, traced)


def _trace_some(side: Side, fixes: list[str]) -> float:
    listing = side.folder / "fixes.csv"
    listing.write_text("\n".join(["fix_commit", *fixes]))
    return side.label("trace --fixes", listing).seconds


def languages(new: Side, old: Side) -> Iterator[Row]:
    """With no tracker, and each side's own choice of fixes. A slow release is not waited for."""
    key = new.key
    yield Row(key, "fetch", new.fetch(), old.fetch().seconds, 1)
    first = new.label("trace")
    patience = first.seconds + 10
    theirs = old.label("trace", patience=patience).seconds
    note = "the release was stopped" if theirs >= patience else ""
    yield Row(key, "trace, first", first, theirs, 1, note)
    yield Row(key, "trace, second", new.label("trace"), theirs, "", note)
    yield Row(key, "trace, second, library", new.call("trace(db)"), theirs, "", note)
    if patience < 20:
        yield Row(key, "trace, first, library", new.cold().call("trace(db)"), theirs, "", note)


_PARTS = {
    "commands": (commands, ["AMQ"]),
    "pydriller": (pydriller, ["JCR", "AMQ"]),
    "large": (large, ["CURL"]),
    "languages": (languages, ["IPROUTE2", "ISORT", "VITE"]),
}


@click.command()
@click.argument("parts", metavar="[PART]...", nargs=-1, type=click.Choice(list(_PARTS)))
@click.option(
    "--checkout",
    required=True,
    type=click.Path(exists=True, file_okay=False, resolve_path=True, path_type=Path),
    help="A checkout of the release to compare with. Its libraries must be installed.",
)
@click.option("--project", "keys", multiple=True, help="Use this project instead of a part's own.")
@click.option("--runs", default=3, type=click.IntRange(1), help="How often each part is run.")
def main(parts: tuple[str, ...], checkout: Path, keys: tuple[str, ...], runs: int) -> None:
    """Run each PART, or all: commands, pydriller, large and languages. Use a quiet machine."""
    heads = "project", "job", "seconds", "cpu", "MB", "against", "ratio", "range", "target", "note"
    click.echo(_COLUMNS.format(*heads))
    for name in parts or _PARTS:
        part, own = _PARTS[name]
        for key in keys or own:
            found = [_run(part, key, checkout) for _ in range(runs)]
            by_job = defaultdict(list)
            for row in chain.from_iterable(found):
                by_job[row.job].append(row)
            for rows in by_job.values():
                click.echo(_line(rows))


def _run(part: Callable[[Side, Side], Iterator[Row]], key: str, checkout: Path) -> list[Row]:
    with TemporaryDirectory() as work:
        repo = sources(key)["repo"]
        new = Side(_HERE, Path(work, "new"), key, repo)
        return list(part(new, Side(checkout, Path(work, "old"), key, repo)))


if __name__ == "__main__":
    main()
