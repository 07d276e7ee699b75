"""One command for many projects, beside a shell loop, and as the corpus grows tenfold."""

from pathlib import Path

from benchmarks import measure
from fixtures.corpus import write_corpus
from fixtures.simulation import simulate

COMMONS = ("COLLECTIONS", "CONFIGURATION", "IO", "LANG", "MATH", "NET")


def run(work: Path) -> list[dict[str, object]]:
    return [against_a_loop(work), *growth(work)]


def against_a_loop(work: Path, metrics: str = "process,code") -> dict[str, object]:
    tables, singles = [], []
    for key in COMMONS:
        repo = measure.repos() / f"commons-{key.lower()}.git"
        issues = measure.data() / "issues" / "commons" / f"{key}.jsonl"
        tables.append(f"[{key}]\nrepo = '{repo}'\nissues = '{issues}'\n")
        options = ("--metrics", metrics)
        singles.append(measure.fetch(key, work / "loop.db", *options, repo=repo, issues=issues))
    (work / "commons.toml").write_text("\n".join(tables), "utf-8")
    cost = _fetch(work / "commons.toml", "--metrics", metrics)
    loop = sum(single.seconds for single in singles)
    busy = sum(single.cpu_seconds for single in singles) / loop
    against = f"shell loop, {busy:.2f} cores busy"
    return _row("six Commons projects, seconds", cost.seconds, against, loop, 0.6)


def growth(work: Path, few: int = 20, many: int = 200) -> list[dict[str, object]]:
    simulation = simulate(work, commits=150, issues=80, files=30, releases=2)
    costs = []
    for count in (few, many):
        (folder := work / str(count)).mkdir()
        costs.append(_fetch(write_corpus(folder, simulation, (f"P{n}" for n in range(count)))))
    (small, large), job, against = costs, f"{many} simulated projects", f"{few} projects"
    return [
        _row(f"{job}, seconds each", large.seconds / many, against, small.seconds / few, 1.5),
        _row(f"{job}, peak MB", large.peak_mb, against, small.peak_mb, 1.5),
    ]


def _fetch(corpus: Path, *options: str) -> measure.Cost:
    db = corpus.with_suffix(".db")
    return measure.command("miner", "fetch", "--corpus", corpus, "--db", db, *options)


def _row(job: str, ours: float, against: str, theirs: float, most: float) -> dict[str, object]:
    return {
        "job": job,
        "ours": round(ours, 2),
        "against": against,
        "theirs": round(theirs, 2),
        "ratio": round(ours / theirs, 2),
        "at_most": most,
    }
