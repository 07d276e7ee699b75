"""Every command and its library call, on a small project and on a large one."""

import logging
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from statistics import median

import experiments
import labeling
import miner
from benchmarks.measure import command, fetch, sources, timed

_PROJECTS = ("IO", "AMQ")


def run(work: Path) -> list[dict[str, object]]:
    logging.disable(logging.WARNING)
    start = median(command("python", "-c", "import pandas").seconds for _ in range(5))
    rows: dict[str, dict[str, object]] = {"import pandas": {"IO_command": start}}
    for key in _PROJECTS:
        (work / key).mkdir()
        for job, seconds, peak, library in _jobs(key, work / key, sources(key)):
            costs = {"command": seconds, "library": library, "mb": round(peak)}
            rows.setdefault(job, {}).update({f"{key}_{name}": costs[name] for name in costs})
    return [{"job": job, **costs} for job, costs in rows.items()]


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
    answers, known = work / "answers.csv", files[files["release"] == worst["release"]]
    known = known.assign(defective=known["affected_bugs"].clip(upper=1))
    known[["project", "release", "path", "defective"]].to_csv(answers, index=False)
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
        **{
            f"labeling export --level {level}": ([], partial(labeling.export, db, level=level))
            for level in ("line", "commit")
        },
        "labeling export --level method": (
            ["--release", worst["release"]],
            partial(labeling.export, db, releases=[worst["release"]], level="method"),
        ),
        "labeling trace": ([], partial(labeling.trace, db)),
        "labeling diff --labels traced": ([], partial(labeling.diff, db, labels="traced")),
        "labeling validate": ([answers], partial(labeling.validate, answers, db)),
        "labeling types": ([], partial(labeling.types, db)),
        "experiments predict": ([], partial(experiments.predict, db)),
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
        cost = command(*job.split(), *arguments, "--db", db, cwd=work)
        if key == _PROJECTS[0]:
            call()  # so that imports are not timed
        yield job, cost.seconds, cost.peak_mb, timed(call)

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
