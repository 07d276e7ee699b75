"""Every command and its library call, on a small simulated project and on ActiveMQ.

The yardstick is the time that Python takes to start and import pandas.
"""

import logging
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from statistics import median

import experiments
import labeling
import miner
from benchmarks.measure import command, fetch, sources, timed
from fixtures.simulation import simulate

_TARGETS = {"labeling diff": 3, "labeling explain": 3, "miner status": 3, "labeling build": 6}
Row = dict[str, object]


def run(work: Path) -> list[Row]:
    logging.disable(logging.WARNING)
    yardstick = median(command("python", "-c", "import pandas").seconds for _ in range(7))
    small = simulate(work / "small", seed=7)
    rows: list[Row] = [{"project": "", "job": "import pandas", "command_s": yardstick}]
    for key, places in (
        ("SIM", {"repo": small.repo, "issues": small.issues_file}),
        ("AMQ", sources("AMQ")),
    ):
        (work / key).mkdir()
        for job, seconds, peak, library in _jobs(key, work / key, places):
            rows.append(
                {
                    "project": key,
                    "job": job,
                    "command_s": seconds,
                    "library_s": library,
                    "peak_mb": round(peak),
                    "yardsticks": seconds / yardstick,
                    "target": _TARGETS.get(job, "") if key == "AMQ" else "",
                }
            )
    return rows


def _jobs(
    key: str, work: Path, places: dict[str, Path]
) -> Iterator[tuple[str, float, float, float]]:
    db = work / "defects.db"
    for job in ("miner fetch", "miner fetch, again"):
        cost = fetch(key, db, **places)
        yield (
            job,
            cost.seconds,
            cost.peak_mb,
            timed(partial(miner.fetch, key, work / "library.db", **places)),
        )

    # The file with most bugs has the longest explanation.
    files = labeling.export(db)
    worst = files.loc[files["affected_bugs"].idxmax()]
    dataset, types, page = work / "dataset.csv", work / "types.csv", work / "diff.html"
    files.to_csv(dataset, index=False)
    miner.issue_metrics(db)[["key", "type"]].to_csv(types, index=False)
    jobs = {
        "miner status": ([], partial(miner.status, db)),
        "miner releases": ([], partial(miner.releases, db)),
        "labeling build": ([], partial(labeling.build, db)),
        "labeling diff": ([], partial(labeling.diff, db)),
        "labeling diff --html": ([page], partial(labeling.write_page, page, db=db)),
        "labeling explain": (
            [worst["path"], "--release", worst["release"]],
            partial(labeling.explain, worst["path"], worst["release"], db),
        ),
        "labeling export": ([], partial(labeling.export, db)),
        "labeling estimate": ([], partial(labeling.estimate, db)),
        "labeling sweep": ([], partial(labeling.sweep, db)),
        "labeling audit": ([dataset], partial(labeling.audit, dataset, db)),
        "labeling review export": (
            [],
            partial(labeling.review_sheet, db),
        ),
        "labeling oracle": ([types], partial(labeling.import_oracle, types, db)),
    }
    for job, (arguments, call) in jobs.items():
        costs = [command(*job.split(), *arguments, "--db", db, cwd=work) for _ in range(3)]
        call()  # so that imports are not timed
        yield job, median(c.seconds for c in costs), max(c.peak_mb for c in costs), timed(call)

    one = ["--release", worst["release"], "--db", db]
    cost = command("experiments", "run", "noise-impact", *one, cwd=work)
    call = partial(
        experiments.run, ["noise-impact"], db=db, releases=[worst["release"]], out=work / "library"
    )
    yield "experiments run noise-impact", cost.seconds, cost.peak_mb, timed(call)
    cost = command("experiments", "report", cwd=work)
    yield (
        "experiments report",
        cost.seconds,
        cost.peak_mb,
        timed(partial(experiments.report, work / "library")),
    )
