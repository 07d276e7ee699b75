"""Rating a branch of ActiveMQ straight after a fetch, with an empty cache and then a full one."""

import subprocess
from pathlib import Path
from statistics import median

from benchmarks.measure import command, fetch, sources

_RUNS = 5
_REVERTED = 20  # the branch takes back this many of the latest commits


def run(work: Path) -> list[dict[str, object]]:
    places, clone, db = sources("AMQ"), work / "activemq.git", work / "defects.db"
    subprocess.run(["git", "clone", "--quiet", "--mirror", places["repo"], clone], check=True)
    fetch("AMQ", db, "--metrics", "process", repo=clone, issues=places["issues"])
    git = ["git", "-C", str(clone), "-c", "user.name=A", "-c", "user.email=a@example.org"]
    undo = ["commit-tree", f"HEAD~{_REVERTED}^{{tree}}", "-p", "HEAD", "-m", "Go back"]
    tip = subprocess.check_output([*git, *undo], text=True).strip()
    subprocess.run([*git, "branch", "topic", tip], check=True)

    rating = "experiments", "predict", "--db", db, "--level", "commit", "--changed-by", "topic"
    rows: list[dict[str, object]] = []
    for job in ("first run", "again"):
        caches = [str(work / f"cache-{number}") for number in range(_RUNS)]
        settings = [{"DEFECTLAB_NO_CACHE": "0", "DEFECTLAB_CACHE": cache} for cache in caches]
        costs = [command(*rating, env=env) for env in settings]
        rows.append(
            {
                "job": job,
                "seconds": median(cost.seconds for cost in costs),
                "cpu_seconds": median(cost.cpu_seconds for cost in costs),
                "mb": round(max(cost.peak_mb for cost in costs)),
            }
        )
    return rows
