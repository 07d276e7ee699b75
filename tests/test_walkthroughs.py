"""The manual's walk-throughs, run as they are written, on simulated projects."""

import csv
import json
import re
import shlex
import subprocess
from pathlib import Path

import pytest

from fixtures.simulation import KEY, simulate

PAGE = (Path(__file__).parent.parent / "docs/walkthroughs.md").read_text(encoding="utf-8")


@pytest.fixture
def follow(tmp_path, monkeypatch, cli):
    """Write a section's files and give its commands. Gives what each printed, by its line."""
    monkeypatch.chdir(tmp_path)
    for seed, name in enumerate(("shop", "bank")):
        made = simulate(tmp_path / name, seed=seed, commits=400, issues=240, files=90, releases=2)
        made.repo.rename(f"{name}.git")
        issues = made.issues_file.read_text().replace(f'"{KEY}', f'"{name.upper()}')
        Path(f"{name}.jsonl").write_text(issues)

    def run(title):
        printed, [section] = {}, [part for part in PAGE.split("\n## ") if part.startswith(title)]
        for kind, block in re.findall(r"(?s)```(\w+)\n(.*?)```", section):
            if kind != "sh":
                # Simulated commits cite their issues under one key, whatever the project's.
                shared = f"key_patterns = ['{KEY}-(\\d+)']\n" if kind == "toml" else ""
                Path(block.split()[1]).write_text(shared + block)
            for line in block.splitlines() if kind == "sh" else ():
                done = cli(*shlex.split(line))
                assert done.exit_code == 0, f"{line}: {done.stderr}"
                printed[line] = done.stdout
        return printed

    return run


def test_researcher(follow, cli):
    follow("A researcher")
    datasets = sorted(Path("datasets").glob("*.csv"))
    assert {path.name.partition("-")[0] for path in datasets} == {"shop", "bank"}
    assert any(
        int(row["traced_bugs"]) for row in csv.DictReader(datasets[0].read_text().splitlines())
    )
    summary = csv.DictReader(Path("results/noise-impact/summary.csv").read_text().splitlines())
    assert {"trees", "LR", "NB"} <= {row["classifier"] for row in summary}
    assert "trees" in Path("results/report.html").read_text()
    package = json.loads(Path("datasets/datapackage.json").read_bytes())
    for export in package["provenance"]:
        cli(*shlex.split(export["command"]), "--db", "datasets/shared.db", "--out", "again")
    for path in [*datasets, Path("datasets/datapackage.json")]:
        assert Path("again", path.name).read_bytes() == path.read_bytes()


def test_team(follow, story):
    story.repo = Path("shop.git").resolve()
    path = next(p for p in story.git("ls-tree", "-r", "--name-only", "HEAD").split() if "main" in p)
    tip = story.git("rev-parse", "HEAD").strip()
    branch = f"""commit refs/heads/my-branch
committer Ann <ann@example.org> 1900000000 +0000
data 4
Edit
from {tip}
M 100644 inline {path}
data 7
int a;
"""
    subprocess.run(["git", "--git-dir=shop.git", "fast-import", "--quiet"], input=branch.encode())
    printed = follow("A team")
    [changed] = csv.DictReader(printed[next(p for p in printed if "my-branch" in p)].splitlines())
    assert changed["path"] == path
    assert 0 < float(changed["risk"]) < 1
    assert path.rpartition("/")[2] in Path("risk.html").read_text()
    assert len(printed["labeling trace"].splitlines()) > 10
