"""Growth on simulated projects, and inputs of extreme shape under a memory cap."""

import csv
import resource
import subprocess
import sys
from pathlib import Path

from benchmarks.measure import Cost, command, fetch
from fixtures.simulation import simulate
from fixtures.story import Story, source
from labeling import Rules

_CAP = 2 * 2**30


def run(work: Path) -> list[dict[str, object]]:
    tenth, whole = (_simulated(work / str(parts), parts) for parts in (1, 10))
    rows: list[dict[str, object]] = [
        {
            "job": job,
            "tenth_s": tenth[job].seconds,
            "tenth_mb": round(tenth[job].peak_mb),
            "seconds": whole[job].seconds,
            "peak_mb": round(whole[job].peak_mb),
            "time_ratio": whole[job].seconds / tenth[job].seconds,
            "memory_ratio": whole[job].peak_mb / tenth[job].peak_mb,
            "target": "12 at most",
        }
        for job in whole
    ]
    for job, cost in _extremes(work).items():
        rows.append(
            {
                "job": job,
                "seconds": cost.seconds,
                "peak_mb": round(cost.peak_mb),
                "target": "2 GB cap",
            }
        )
    return rows


def _simulated(folder: Path, tenths: int) -> dict[str, Cost]:
    sizes = {"commits": 15_000, "issues": 5_000, "files": 3_000}
    made = simulate(folder, releases=8, **{name: size * tenths for name, size in sizes.items()})
    db = folder / "defects.db"
    costs = {"miner fetch": fetch("SIM", db, repo=made.repo, issues=made.issues_file)}
    for job in ("labeling build", "labeling diff", "miner status", "labeling export"):
        costs[job] = command(*job.split(), "--db", db)
    exported = csv.DictReader(costs["labeling export"].output.splitlines())
    found = [
        (r["release"], r["path"], int(r["heuristic_bugs"]), int(r["affected_bugs"]))
        for r in exported
    ]
    print(
        f"{len(set(found) ^ set(made.labels()))} of {len(found)} labels differ from those planted"
    )
    return costs


def _extremes(work: Path) -> dict[str, Cost]:
    wide, heavy = Story(work / "wide"), Story(work / "heavy")
    paths = [f"old/p{number // 100}/F{number}.java" for number in range(20_000)]
    wide.commit("Start", add=paths)
    wide.release("1.0")
    wide.issue(1, "1.0")
    moved = {path.replace("old", "new"): source(path, 11) for path in paths}
    wide.commit("Fix P-1 while moving everything", moved, delete=set(paths))
    heavy.commit("Start", {"Huge.java": "int x = 1;\n" * 10_000_000}, add=["A.java"])
    heavy.release("1.0")
    heavy.issue(1, "1.0")
    heavy.commit("Fix P-1", edit=["Huge.java"])
    costs = {}
    for job, story in (("one commit of 20,000 files", wide), ("one 100 MB source file", heavy)):
        story.write()
        costs[job] = fetch("P", story.db, repo=story.repo, issues=story.issues_file)
        story.db.unlink()
        line = ["fetch", "--project", "P", "--repo", story.repo, "--issues", story.issues_file]
        subprocess.run(
            [Path(sys.executable).with_name("miner"), *line, "--db", story.db],
            preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_AS, (_CAP, _CAP)),
            check=True,
        )
        print(f"{job}: {len(story.defective('1.0', rules=Rules(max_files=0)))} defective")
    return costs
