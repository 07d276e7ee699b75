"""Java code metrics: their speed beside lizard, and their agreement with the published values.

`python -m benchmarks.code_metrics` prints the agreement that docs/metrics.md sums up.
"""

import re
from pathlib import Path
from random import Random

import lizard
import pandas as pd
from joblib import Parallel, cpu_count, delayed

from benchmarks.measure import data, repos, timed
from miner.code import COLUMNS, measure
from miner.git.contents import blob_sizes
from miner.git.repository import Repository, open_repository, text
from miner.metrics.blobs import measuring

DEFINING_RELEASE = "activemq-5.0.0"
OTHER_RELEASES = (
    *("activemq-5.1.0", "activemq-5.2.0", "activemq-5.3.0", "activemq-5.8.0"),
    *("lucene-2.3.0", "lucene-2.9.0", "lucene-3.0.0"),
)
MUST_BE_EQUAL = (
    *("CountLine", "CountLineCode", "CountLineBlank", "CountDeclMethod", "CountDeclClass"),
    *("CountSemicolon", "SumCyclomatic", "MaxCyclomatic"),
)


def run(work: Path) -> list[dict[str, object]]:
    return [speed(repos() / "activemq.git", r"activemq-\d+\.\d+\.0", lizard_share=0.25)]


def speed(repo: Path, tags: str, lizard_share: float) -> dict[str, object]:
    """Ours pays for reading git and starting the workers; lizard is handed its files."""
    with open_repository(str(repo), update=False) as repository:
        releases = [tag.commit for tag in repository.tags() if re.fullmatch(tags, tag.name)]
        files = [file for at in releases for file in _java_files(repository, at).items()]
        files.sort(key=lambda file: file[0].rpartition("/")[::-1])  # a file's versions together
        blobs = list(dict.fromkeys((blob, ".java") for _, blob in files))
        ours = timed(lambda: _measure(repository, blobs))

        sizes = blob_sizes(repository, [blob for blob, _ in blobs])
        sample = Random(0).sample(files, round(len(files) * lizard_share))
        contents = list(repository.blobs(blob for _, blob in sample))
    batches = [contents[start : start + 100] for start in range(0, len(contents), 100)]
    sampled = timed(lambda: Parallel(-1)(map(delayed(_lizard), batches)))
    theirs = sampled * sum(sizes[blob] for _, blob in files) / sum(map(len, contents))
    return {
        "job": f"code metrics: {len(releases)} releases, {len(files)} files, {len(blobs)} blobs",
        "processes": cpu_count(),
        "seconds": round(ours, 1),
        "peer": f"lizard, timed on a seeded {lizard_share:.0%} of the files and scaled by bytes",
        "peer_seconds": round(theirs, 1),
        "ratio": round(theirs / ours, 1),
        "target": 10,
    }


def _measure(repository: Repository, blobs: list[tuple[str, str]]) -> None:
    with measuring(repository, blobs) as finish:
        list(finish())


def _lizard(contents: list[bytes]) -> None:
    for content in contents:
        lizard.analyze_file.analyze_source_code("File.java", content.decode(errors="replace"))


def _java_files(repository: Repository, commit: str) -> dict[str, str]:
    listing = text(repository.run("ls-tree", "-rz", commit)).split("\0")
    entries = (entry.split("\t", 1) for entry in listing if entry.endswith(".java"))
    return {path: about.split()[2] for about, path in entries}


def agreement(release: str, data_folder: Path, repo_folder: Path) -> pd.DataFrame:
    """Per column, over the published Java files: the share that are equal, and Spearman's rho."""
    system = release.partition("-")[0]
    tag = re.sub("[-.]", "_", release) if system == "lucene" else release
    published = pd.read_csv(data_folder / "yatish" / f"{release}.csv", index_col="File")
    published = published[published.index.str.endswith(".java")]
    with open_repository(str(repo_folder / f"{system}.git"), update=False) as repository:
        files = _java_files(repository, f"refs/tags/{tag}")
        contents = repository.blobs(files[path] for path in published.index)
        rows = [measure("File.java", content).values for content in contents]
    ours = pd.DataFrame(rows, index=published.index, columns=list(COLUMNS), dtype=float)
    published = published[list(COLUMNS)]
    return pd.DataFrame(
        {
            "equal": ((ours - published).abs() < 1e-6).mean(),
            "spearman": ours.corrwith(published, method="spearman"),
            "files": len(ours),
            "unparsed": ours.isna().sum(),
        }
    )


def _report() -> None:
    found = {name: agreement(name, data(), repos()) for name in (DEFINING_RELEASE, *OTHER_RELEASES)}
    print("| Release | Files | Unparsed | Least equal of the eight | Spearman ≥ 0.95 |")
    for name, table in found.items():
        equal = table["equal"][list(MUST_BE_EQUAL)]
        print(
            f"| {name} | {table['files'].max():,} | {table['unparsed'].max()} "
            f"| {equal.min():.1%} | {(table['spearman'] >= 0.95).sum()} of {len(table)} |"
        )
    print("\n| Column | Equal, worst release | Spearman, worst release |")
    worst = pd.concat([found[name] for name in OTHER_RELEASES]).groupby(level=0, sort=False).min()
    for column, row in worst.iterrows():
        print(f"| `{column}` | {row['equal']:.1%} | {row['spearman']:.3f} |")


if __name__ == "__main__":
    _report()
